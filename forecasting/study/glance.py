"""What can be told of a study's file at once, without the imports that reading it needs."""

import json
from contextlib import suppress
from pathlib import Path

from forecasting.core.errors import LoadscopeError, SettingError
from forecasting.data.read_options import ALL_SERIES
from forecasting.study import store

CHOICES, JSON = "choices", "json"  # a part, and the piece that holds a part's text


def asks_for_all(path: str | Path | None, series: str | None, total: str | None) -> bool:
    """A study of many series is worked on whole, unless one of them is named."""
    is_whole = series == ALL_SERIES or bool(path and not series and _holds_fleet(path))
    if total is not None and not is_whole:
        raise SettingError("A total is that of many series. Give --series all with --total.")
    return is_whole


def _holds_fleet(path: str | Path) -> bool:
    """False also for a file that is no study or is damaged: reading it will say so."""
    path = Path(path).expanduser()
    with suppress(LoadscopeError, OSError, LookupError, TypeError, ValueError, RecursionError):
        if path.is_file() and store.kind_of(path) == "study":  # a pipe can be read only once
            with store.on_disk(path) as opened:
                return json.loads(opened.read(CHOICES)[JSON])["options"]["series"] == ALL_SERIES
    return False
