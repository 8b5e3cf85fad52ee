"""Someone else's load forecast, taken as it stood at each of a backtest's origins."""

import re

import numpy as np

from forecasting.core.arrays import Array
from forecasting.data.dataset import Dataset
from forecasting.data.foresight import published_at
from forecasting.data.reading.vocabulary import words

_QUANTILE = re.compile(r"\b(?:[pq]|quantile|percentile) (?:0 )?(\d\d?)\b")


def published_forecasts(data: Dataset) -> list[str]:
    """The columns to rank. One that is a quantile of another is that one's band."""
    return [name for name in data.rivals if _level(name) in (None, 50)]


def at_origins(data: Dataset, column: str, origins: range, horizon: int) -> Array:
    """The forecast, q10 and q90, each with a row for each origin. NaN where there was none."""

    def curves(name: str | None) -> Array:
        if name is None:
            return np.full((len(origins), horizon), np.nan)
        return np.array([published_at(data, name, origin, horizon) for origin in origins])

    return np.stack(
        [curves(name) for name in (column, *(_band(data, column, n) for n in (10, 90)))]
    )


def _band(data: Dataset, column: str, level: int) -> str | None:
    found = [name for name in data.rivals if _level(name) == level]
    if len(published_forecasts(data)) > 1:
        found = [name for name in found if _stem(name) == _stem(column)]
    return found[0] if len(found) == 1 else None


def _level(name: str) -> int | None:
    found = _QUANTILE.search(_plain(name))
    if not found:
        return None
    digits = found[1]
    return int(digits) * (10 if len(digits) == 1 and " 0 " in found[0] else 1)


def _stem(name: str) -> list[str]:
    return [word for word in _QUANTILE.sub("", _plain(name)).split() if word != "forecast"]


def _plain(name: str) -> str:
    return words(re.sub(r"(\d+) ?%", r" p\1", name))
