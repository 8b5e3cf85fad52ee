"""What reading has to say, on standard error and before any result."""

import sys

from forecasting.core.text import printable
from forecasting.data.reading import Note


def tell(*notes: Note) -> None:
    for note in notes:
        print(printable(f"Note: {note}"), file=sys.stderr, flush=True)
