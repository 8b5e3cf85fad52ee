import subprocess
import sys

from forecasting.core.files import APP_ROOT


def test_the_server_can_answer_before_the_numerical_libraries_are_loaded():
    code = "import sys, app; print(*sorted({'pandas', 'pyarrow', 'scipy'} & sys.modules.keys()))"
    done = subprocess.run(
        [sys.executable, "-c", code], cwd=APP_ROOT, capture_output=True, text=True, check=True
    )
    assert done.stdout.split() == []
