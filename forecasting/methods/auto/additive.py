"""An additive model with a row for each step, for when days are few or the weather rules.

One regression finds the load's response to the clock and the weather. A second finds how much of
what that left unexplained lately comes again, by the time ahead. Both suit a noisy meter.
"""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from forecasting.core.arrays import Array, Indices
from forecasting.core.settings import setting
from forecasting.data.view import View
from forecasting.methods.auto.habits import familiar
from forecasting.methods.auto.layout import LEAST_DAYS, Layout, columns, next_fit, training_origins
from forecasting.methods.auto.means import Means
from forecasting.methods.auto.response import Curves
from forecasting.methods.contract import Context, Method, Model

WINDOW_DAYS = 112
REFIT_DAYS = 21
LAG_DAYS = 14
MOST_ROWS_A_DAY = 48
MOST_CELLS = 4000  # origins times columns, for the second regression
HOURLY_MEMORY = 0.45  # of an error, left an hour later; taking it out makes the rows independent
FADE_HOURS = (1.5, 6.0)
LAG_PENALTY = 100.0
NOISE_POWER = 0.6


class Additive(Method):
    kind: Literal["additive"] = "additive"
    penalty: float = setting(2.0, "Shrinkage of the curves.", low=0.1, high=100, log=True)
    half_life: int = setting(
        25, "Age at which a day counts for half.", low=7, high=365, unit="days", log=True
    )

    def days_needed(self) -> int:
        return LEAST_DAYS

    def window_days(self) -> int:
        return WINDOW_DAYS

    def fit(self, view: View, context: Context) -> AdditiveModel:
        context.progress(0, "Fitting the additive model")
        layout, start = Layout.of(view), _start(view, WINDOW_DAYS)
        response = self._response(layout, view, start)
        residual = layout.scaled(view.load[start:]) - response(view, start)[: view.origin - start]
        origins = training_origins(view, max(MOST_CELLS // len(columns(view)[0]), 2))
        origins = origins[origins > start]
        starts, stops = (origins[:, None] + edge for edge in columns(view))
        size = float(np.median(np.abs(residual[view.slots :] - residual[: -view.slots]))) + 1e-6
        means = Means(residual, start)
        level, lags = _lags(view, means, origins, size)
        targets = means(starts, stops) - level
        weights = (Means(view.trusted)(starts, stops) + 1e-3) * 24 / view.slots
        slopes = robust_slopes(
            lags.reshape(targets.size, -1),
            targets.ravel(),
            weights.ravel(),
            LAG_PENALTY * size**2,
            0.5,
        )
        # It is quick, and leads where days are few, so it refits four times as soon as the kernel.
        due = next_fit(view, view.origin // view.stride // 4, REFIT_DAYS)
        return AdditiveModel(self, response, slopes, size, due)

    def _response(self, layout: Layout, view: View, start: int) -> Response:
        known = [name for name in view.known if name in layout.factors]
        heat = [name for name, factor in view.known.items() if factor.kind == "temperature"]
        curves = Curves.of(view, list(dict.fromkeys(heat[:1] + known)), slice(start, view.origin))
        steps = np.arange(start, view.origin, _thinning(view))
        terms, load = curves.terms(view, steps), layout.scaled(view.load[steps])
        rows_a_day, mean = view.slots / _thinning(view), float(load.mean())
        hour = max(round(rows_a_day / 24), 1)
        weights = 0.5 ** ((view.origin - steps) / view.slots / self.half_life)
        weights *= (view.trusted[steps] + 1e-3) * 24 / rows_a_day
        terms, load = (x[hour:] - HOURLY_MEMORY * x[:-hour] for x in (terms, load - mean))
        hours = steps[hour:] % view.slots * 24 // view.slots
        slopes = robust_slopes(terms, load, weights[hour:], self.penalty, 2.0, hours)
        return Response(layout, curves, slopes, mean)


@dataclass(frozen=True, eq=False)
class Response:
    layout: Layout
    curves: Curves
    slopes: Array
    mean: float

    def __call__(self, view: View, start: int) -> Array:
        """The scaled load that the clock and the weather explain, from `start` to the horizon."""
        stop = view.origin + view.horizon
        steps = np.unique(np.append(np.arange(start, stop, _thinning(view)), stop - 1))
        explained = self.mean + self.curves.terms(view, steps) @ self.slopes
        return np.interp(np.arange(start, stop), steps, explained)


@dataclass(frozen=True, eq=False)
class AdditiveModel(Model):
    method: Additive
    response: Response
    slopes: Array  # on the lags of what the response leaves
    size: float  # of that, from one day to the next
    due: int

    def predict(self, view: View) -> Array:
        layout = self.response.layout
        start = _start(view, LAG_DAYS + 2 + view.horizon // view.slots)
        explained = self.response(view, start)
        load = layout.scaled(familiar(view, layout.habit, start))
        residual = Means(load - explained[: len(load)], start)
        level, lags = _lags(view, residual, np.array([view.origin]), self.size)
        ahead = Means(explained[len(load) :])(*columns(view))
        return layout.restored(view, ahead + level[0] + lags[0] @ self.slopes)

    def update(self, view: View, context: Context) -> AdditiveModel:
        return self.method.fit(view, context) if view.origin >= self.due else self


def robust_slopes(
    inputs: Array,
    targets: Array,
    weights: Array,
    penalty: float,
    huber: float,
    hours: Indices | None = None,
) -> Array:
    """Ridge regression in which a row counts for less beyond `huber` times the median error.

    Given each row's hour of the day, so does one at a noisy hour, as noon is behind a solar park.
    """
    shrinkage, robust = penalty * np.eye(inputs.shape[1]), weights
    for _ in range(4):
        weighted = inputs.T * robust
        slopes = np.linalg.solve(weighted @ inputs + shrinkage, weighted @ targets)
        errors = np.abs(targets - inputs @ slopes) + 1e-12
        worth = weights if hours is None else weights / _noise(hours, errors, weights)
        robust = worth * np.minimum(huber * np.median(errors) / errors, 1)
        robust *= worth.sum() / robust.sum()
    return slopes


def _noise(hours: Indices, errors: Array, weights: Array) -> Array:
    by_hour = np.bincount(hours, weights * errors) / (np.bincount(hours, weights) + 1e-12)
    return np.maximum(by_hour[hours] / by_hour[hours].mean(), 0.1) ** NOISE_POWER


def _lags(view: View, residual: Means, origins: Indices, size: float) -> tuple[Array, Array]:
    """The last week's level of what is left; and departures from it, by origin and column."""
    slots, hour, at = view.slots, view.slots // 24, origins[:, None]
    starts, stops = columns(view)
    level = residual(at - 7 * slots, at)
    days = (at + starts) // slots
    back = np.minimum(-(-stops // slots)[:, None] + np.arange(LAG_DAYS), days[..., None])
    first, last = (at[..., None] + edge[:, None] - back * slots for edge in (starts, stops))
    earlier = residual(first - hour, np.minimum(last + hour, at[..., None])) - level[..., None]
    alike = view.day_off[days[..., None] - back] == view.day_off[days][..., None]
    weights = alike * 0.5 ** (alike.cumsum(axis=-1) / 4) + 1e-6
    usual = (earlier * weights).sum(axis=-1) / weights.sum(axis=-1)
    fades = [np.exp(-starts * 24 / slots / hours) for hours in (np.inf, *FADE_HOURS)]
    lately = [residual(at - steps, at) - level for steps in (1, max(2 * hour, 2), slots)]
    lags = [recent * fade for recent in lately for fade in fades]
    lags += [usual, usual * fades[-1], earlier[..., 0], np.median(earlier, axis=-1)]
    lags += [(residual(at - 3 * slots, at) - level) * fades[0], np.full_like(usual, size)]
    return level, np.stack(lags, axis=-1)


def _start(view: View, days: int) -> int:
    return max(view.origin // view.slots - days, 0) * view.slots


def _thinning(view: View) -> int:
    return -(-view.slots // MOST_ROWS_A_DAY)
