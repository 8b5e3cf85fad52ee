"""Errors that last: part of them is expected again."""

from typing import NamedTuple, Self

import numpy as np

from forecasting.core.arrays import Array, Mask
from forecasting.data.view import View
from forecasting.methods.auto.means import moving_mean

RECENT_DAYS, RECENT_SHARE = 3, 0.25  # the half-life of the recent error, and how much comes again
LARGEST = 2.0  # expected errors; more than that is taken as a one-off
LEAN_DAYS, LEAN_SHARE = 10, 0.45  # likewise for the errors' sign
LEAN_HOURS = 2  # either side of a step
LONGEST_DAYS = 2  # beyond such a horizon, the latest scored error is stale


class Drift(NamedTuple):
    """For each step of the horizon."""

    recent: Array
    lean: Array  # the mean sign, which moves a forecast from the mean to the median
    size: Array

    def after(self, miss: Array, seen: Mask, difficulty: Array) -> Self:
        limit = LARGEST * difficulty * seen
        miss = miss.clip(-limit, limit)
        recent = miss + (self.recent - miss) * 0.5 ** (1 / RECENT_DAYS)
        lean = np.sign(miss) + (self.lean - np.sign(miss)) * 0.5 ** (1 / LEAN_DAYS)
        size = np.abs(miss) + (self.size > 0) * (self.size - np.abs(miss)) * 0.5 ** (1 / LEAN_DAYS)
        return type(self)(recent, lean, np.where(seen, size, self.size))

    def expected(self, view: View) -> Array | float:
        # When forecasts are issued all through the day, the last error was another hour's.
        if view.stride < view.slots or view.horizon > LONGEST_DAYS * view.slots:
            return 0.0
        lean = moving_mean(self.lean, LEAN_HOURS * view.slots // 24)
        return RECENT_SHARE * self.recent + LEAN_SHARE * lean * self.size
