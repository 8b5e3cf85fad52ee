"""`python -m forecasting`, for machines on which pip's commands are not on the PATH."""

import sys

from forecasting.cli import main

if __name__ == "__main__":
    sys.exit(main())
