"""Means over many spans of one series."""

import numpy as np

from forecasting.core.arrays import Array, Indices, Mask


class Means:
    """Means of a series over any spans, from one running sum. Spans are pulled inside it."""

    def __init__(self, values: Array | Mask, start: int = 0) -> None:
        self._start = start
        self._sums = np.zeros(len(values) + 1)
        np.add.accumulate(values, dtype=float, out=self._sums[1:])

    def __call__(self, starts: Indices, stops: Indices) -> Array:
        size = len(self._sums) - 1
        starts = np.minimum(np.maximum(starts - self._start, 0), size - 1)
        stops = np.minimum(np.maximum(stops - self._start, starts + 1), size)
        return (self._sums.take(stops) - self._sums.take(starts)) / (stops - starts)


def moving_mean(values: Array, reach: int) -> Array:
    """Of each value with `reach` more on either side, where there are so many."""
    steps = np.arange(len(values))
    return Means(values)(steps - reach, steps + reach + 1)
