"""Bands and error paths, made from a method's own out-of-sample errors."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from forecasting.core.arrays import Array
from forecasting.data.view import View

LEVELS = (0.1, 0.9)
KEPT_FORECASTS = 400


@dataclass(frozen=True, eq=False)
class Issued:
    origin: int
    forecast: Array
    difficulty: Array


@dataclass(frozen=True)
class Record:
    """What a run has issued, oldest first. The last entry is the current forecast."""

    issued: tuple[Issued, ...] = ()

    def add(self, latest: Issued) -> Self:
        return type(self)((*self.issued[-KEPT_FORECASTS:], latest))


def error_paths(record: Record, view: View) -> Array:
    """Equally likely errors (actual minus forecast) of the current forecast, one path a row."""
    past = [item for item in record.issued if item.origin + view.horizon <= view.origin][-60:]
    errors = np.array(
        [(view.load[i.origin : i.origin + view.horizon] - i.forecast) / i.difficulty for i in past]
    )
    return np.concatenate([errors, -errors]) * record.issued[-1].difficulty


def quantiles(record: Record, view: View, levels: tuple[float, ...] = LEVELS) -> Array:
    """The current forecast's quantiles, one level a row."""
    return record.issued[-1].forecast + np.quantile(error_paths(record, view), levels, axis=0)
