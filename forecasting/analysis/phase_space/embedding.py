"""Delay coordinates: a series as a path through a space of states."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from forecasting.core.arrays import Array, Indices

HALF_HOURS = 48


@dataclass(frozen=True)
class Shape:
    """How a series is rebuilt as states, and which of them a forecast learns from."""

    delay: int  # steps between a state's coordinates
    dimension: int
    neighbours: int = 30
    trace: int = 2  # earlier states over which a neighbour is tracked

    def within(self, points: int) -> Self:
        """Shortened, if need be, so that a state spans at most a third of a series."""
        span = max(points // 3, 1)
        dimension = min(self.dimension, span + 1)
        delay = min(self.delay, span // max(dimension - 1, 1))
        return replace(self, delay=delay, dimension=dimension)


def lags(*, delay: int, dimension: int) -> Indices:
    """How far back each coordinate of a state lies, oldest first and ending at 0."""
    return delay * np.arange(dimension)[::-1]


def embed(series: Array, *, delay: int, dimension: int) -> Array:
    """One state a row: X_i = (x[i - (m-1) tau], ..., x[i - tau], x[i]).

    Row 0 is the state at i = (m-1) tau, the first that has all its coordinates.
    """
    back = lags(delay=delay, dimension=dimension)
    return series[np.arange(back[0], len(series))[:, None] - back]


def tracks(series: Array, ends: Indices, *, delay: int, dimension: int, trace: int) -> Array:
    """The state at each of `ends`, then the `trace` states before it: (ends, trace + 1, m)."""
    back = np.arange(trace + 1)[:, None] + lags(delay=delay, dimension=dimension)
    return series[ends[:, None, None] - back]


def half_hour(slots: int) -> int:
    """The most steps that divide the day and last no more than the paper's half hour, or one."""
    return max(size for size in range(1, max(slots // HALF_HOURS, 1) + 1) if slots % size == 0)


def block_means(series: Array, size: int) -> Array:
    """The series at a coarser step. The last block ends with the series."""
    return series[len(series) % size :].reshape(-1, size).mean(axis=1)
