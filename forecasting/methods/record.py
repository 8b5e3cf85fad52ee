"""What a run has issued, and which of its errors can speak for the next forecast."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from forecasting.core.arrays import Array, Indices, Mask, median
from forecasting.data.view import View

KEPT_FORECASTS = 400
USED_DAYS = 200
UNLIKE, FEWEST_ALIKE = 4.0, 6  # times the errors of the other kind of day; forecasts of each
STANDSTILL = 5e-4  # of the current forecast's peak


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


def past_errors(record: Record, view: View) -> tuple[Indices, Array, Array, Array]:
    """Origins, errors, difficulties, and where errors were observed; they are zero elsewhere."""
    issued = record.issued[:-1][-USED_DAYS * view.slots // view.stride :]
    origins = np.array([item.origin for item in issued], dtype=int)
    steps = origins[:, None] + np.arange(view.horizon)
    seen = view.trusted.take(steps, mode="clip") & (steps < view.origin)
    forecasts = np.reshape([item.forecast for item in issued], steps.shape)
    difficulties = np.reshape([item.difficulty for item in issued], steps.shape)
    errors = seen * (view.load.take(steps, mode="clip") - forecasts)
    useful = seen.any(axis=1)
    # Days at a standstill are forecast exactly, and say nothing of days that are not.
    still = STANDSTILL * np.abs(record.issued[-1].forecast).max()
    running = useful & (np.abs(forecasts) > still).any(axis=1)
    useful = running if running.any() else useful
    useful &= _on_like_days(view, origins, np.abs(errors).sum(axis=1), useful)
    return origins[useful], errors[useful], difficulties[useful], seen[useful]


def _on_like_days(view: View, origins: Indices, sizes: Array, useful: Mask) -> Mask:
    """Where days off are forecast far better than workdays, or worse, each kind keeps its own."""
    last_days = (np.append(origins, view.origin) + view.horizon - 1) // view.slots
    alike = view.day_off[last_days[:-1]] == view.day_off[last_days[-1]]
    kinds = sizes[useful & alike], sizes[useful & ~alike]
    if view.horizon >= 2 * view.slots or min(map(len, kinds)) < FEWEST_ALIKE:
        return useful
    small, large = sorted(map(median, kinds))
    return alike if large > UNLIKE * small else useful
