"""What can be told of a study's file at once, without the imports that reading it needs."""

import json
from contextlib import suppress
from pathlib import Path

from forecasting.core.errors import LoadscopeError
from forecasting.data.read_options import ALL_SERIES
from forecasting.study import store

CHOICES, JSON = "choices", "json"  # a part, and the piece that holds a part's text


def holds_fleet(path: str | Path) -> bool:
    """False also for a file that is no study or is damaged: reading it will say so."""
    path = Path(path).expanduser()
    with suppress(LoadscopeError, OSError, LookupError, TypeError, ValueError, RecursionError):
        if path.is_file() and store.kind_of(path) == "study":  # a pipe can be read only once
            with store.on_disk(path) as opened:
                return json.loads(opened.read(CHOICES)[JSON])["options"]["series"] == ALL_SERIES
    return False
