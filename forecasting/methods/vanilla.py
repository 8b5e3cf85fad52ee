"""Hong's vanilla benchmark, the regression against which the GEFCom competitions scored entries.

    load = trend + month + weekday x hour + (month + hour) x (T + T² + T³)

Hong, Pinson and Fan, Global Energy Forecasting Competition 2012. It uses no recent load and no
holidays. A light penalty lets a month that has not been seen fall back on the common terms.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np

from forecasting.core.arrays import Array, Indices
from forecasting.core.settings import setting
from forecasting.data.view import View
from forecasting.methods.contract import Context, Method, Model

MOST_TIMES = 48  # classes of the time of day
REFIT_DAYS = 7
PENALTY = 0.1


class Vanilla(Method):
    window: int = setting(1095, "Days to learn from.", low=14, high=1830, unit="days", log=True)

    def days_needed(self) -> int:
        return 8

    def window_days(self) -> int:
        return self.window

    def fit(self, view: View, context: Context) -> VanillaModel:
        start = max(view.origin - self.window * view.slots, 0)
        steps = np.arange(start, view.origin, max(view.slots // MOST_TIMES, 1))
        steps = steps[view.trusted[steps]] if view.trusted[steps].any() else steps
        design, mean = _design(view, steps, view.origin), float(view.load[steps].mean())
        gram = (design.T @ design).toarray() + PENALTY * np.eye(design.shape[1])
        slopes = np.linalg.solve(gram, design.T @ (view.load[steps] - mean))
        return VanillaModel(self, view.origin, view.temperature is not None, mean, slopes)


@dataclass(frozen=True, eq=False)
class VanillaModel(Model):
    method: Vanilla
    fitted_at: int
    has_temperature: bool
    mean: float
    slopes: Array

    def predict(self, view: View) -> Array:
        steps = view.origin + np.arange(view.horizon)
        return self.mean + _design(view, steps, self.fitted_at) @ self.slopes

    def update(self, view: View, context: Context) -> VanillaModel:
        stale = view.origin - self.fitted_at >= REFIT_DAYS * view.slots
        if stale or self.has_temperature != (view.temperature is not None):
            return self.method.fit(view, context)
        return self


def _design(view: View, steps: Indices, now: int) -> Any:
    """A sparse matrix with a block for each term: a value in the column of the step's class."""
    from scipy import sparse

    days, times = steps // view.slots, min(view.slots, MOST_TIMES)
    everything = (np.zeros_like(steps), 1)
    month = (view.dates[days].astype("datetime64[M]").astype(int) % 12, 12)
    hour = (steps % view.slots * times // view.slots, times)
    week_hour = (view.weekday[days] * times + hour[0], 7 * times)
    terms = [((steps - now) / (365 * view.slots), everything)]
    terms += [(np.ones(len(steps)), classes) for classes in (everything, month, hour, week_hour)]
    if view.temperature is not None:
        heat = (view.temperature[steps] - 15) / 10
        terms += [(heat**k, classes) for k in (1, 2, 3) for classes in (everything, month, hour)]
    rows = np.arange(len(steps) + 1)
    return sparse.hstack(
        [sparse.csr_array((x, at, rows), (len(steps), count)) for x, (at, count) in terms]
    )
