"""Notices as Python warnings, which point at the user's own line."""

import warnings
from collections.abc import Iterable
from pathlib import Path

PACKAGE = str(Path(__file__).parents[1])


def warn(texts: Iterable[str]) -> None:
    for text in texts:
        warnings.warn(text, skip_file_prefixes=(PACKAGE,))
