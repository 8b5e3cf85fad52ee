"""Where the app's files lie, and writing a file so that a failure never costs the earlier one."""

import os
import sys
import time
from pathlib import Path

from forecasting.core.errors import LoadscopeError

PAUSES = (0.01, 0.03, 0.1, 0.2, 0.4, 0.8, 1.5)  # seconds between tries at a file that is in use
_PACKAGE = Path(__file__).resolve().parents[1]
# The folder with app.py, pages/ and sample_data/: inside a wheel's package, or the checkout.
APP_ROOT = _PACKAGE / "_app" if (_PACKAGE / "_app").is_dir() else _PACKAGE.parent


def write_atomically(path: str | Path, content: str | bytes, mode: int | None = None) -> None:
    """A file that is replaced keeps its permissions, unless a `mode` is given."""
    target = Path(path)
    data = content.encode() if isinstance(content, str) else content
    try:
        if target.exists() and not target.is_file():  # a pipe or a device cannot be replaced
            target.write_bytes(data)
            return
        target = target.resolve()
        draft = target.with_name(f".{target.name}.{os.getpid()}.part")
        try:
            with draft.open("wb") as file:
                if mode or target.exists():
                    draft.chmod(mode or target.stat().st_mode)
                file.write(data)
                file.flush()
                os.fsync(file.fileno())
            _replace(draft, target)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        held = isinstance(error, PermissionError) and sys.platform == "win32"
        advice = " Close it in any other program, such as Excel." if held else ""
        raise LoadscopeError(f"Cannot write {path}: {error.strerror}.{advice}") from None


def _replace(draft: Path, target: Path) -> None:
    """Windows refuses while any program has the target open, if only to glance at it."""
    for pause in PAUSES:
        try:
            draft.replace(target)
            return
        except PermissionError:
            time.sleep(pause)
    draft.replace(target)
