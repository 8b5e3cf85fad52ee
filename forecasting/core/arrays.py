"""Names for the array types that the package passes around."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]
Indices = NDArray[np.integer[Any]]
Mask = NDArray[np.bool_]


def read_only[Values: NDArray[Any]](values: Values) -> Values:
    """Lock an array against writes, so that it can be shared without copies."""
    values.setflags(write=False)
    return values


def values_at(values: Array, positions: Indices) -> Array:
    """NaN at a position that lies outside the values."""
    inside = (positions >= 0) & (positions < len(values))
    return np.where(inside, values.take(positions, mode="clip"), np.nan)


def runs_of(mask: Mask) -> Indices:
    """A row for each run of true values: its start, and the position just after it."""
    return np.flatnonzero(np.diff(mask, prepend=False, append=False)).reshape(-1, 2)


def latest_true(mask: Mask) -> Indices:
    """For each position, the latest one up to it that is true, or else 0."""
    return np.maximum.accumulate(np.where(mask, np.arange(len(mask)), 0))


def mean_of(columns: list[Array]) -> Array:
    """A lone column is not copied, as it may hold decades and be asked for at every origin."""
    return read_only(columns[0] if len(columns) == 1 else np.mean(columns, axis=0))


def median(values: Array) -> float:
    """Of values without NaN. On a few hundred, NumPy's takes many times as long."""
    ranked = np.sort(values, axis=None)
    return float(ranked[(values.size - 1) // 2] + ranked[values.size // 2]) / 2
