"""How a horizon is cut into columns, and the scales on which load and weather are learnt."""

from dataclasses import dataclass
from functools import cache
from typing import Self

import numpy as np

from forecasting.core.arrays import Array, Indices, median, read_only
from forecasting.data.view import View
from forecasting.methods.auto.habits import Habit, habitual, with_new_habits
from forecasting.methods.auto.means import Means, moving_mean

WINDOW_DAYS = 1120  # three of every holiday
LEAST_DAYS = 10
LOOKBACK_DAYS = 2  # before the first origin that is learnt from
MOST_COLUMNS = 192  # longer horizons are learnt in blocks of steps
MOST_FACTORS = 10
MOST_HOLIDAYS = 24
USUAL_DAYS = 21
SMOOTH_HOURS, SMOOTH_SHARE = 1.4, 0.35  # either side of a step; of the way to that mean
LARGEST_SWING = 3.0  # usual swings; more is a real edge, such as a shift that has moved
LEAST_TRUSTED = 0.5  # share of a horizon that must be observed for it to be learnt from


@dataclass(frozen=True)
class Layout:
    """What is settled once for a fitted model. Plain data, so that a study can keep it."""

    knee: float  # load is learnt as asinh(load / knee) / unit
    unit: float  # a typical change from one day to the next
    comfort: list[float]  # °C: heating starts below the first, cooling above the second
    factors: dict[str, list[float]]  # the mean and deviation of each factor that is used
    holidays: list[str]
    habit: Habit

    @classmethod
    def of(cls, view: View) -> Self:
        window = slice(max(view.origin - WINDOW_DAYS * view.slots, 0), view.origin)
        load = view.load[window]
        size = float(np.abs(load).mean()) or 1.0
        # Nearly a logarithm for load that stays clear of zero, and nearly linear otherwise.
        knee = size * (0.2 if np.quantile(load, 0.001) > 0.1 * size else 5)
        change = _daily_change(np.arcsinh(load / knee), view.slots)
        heat = view.temperature
        comfort = [] if heat is None else np.quantile(heat[window], [0.35, 0.7]).tolist()
        unit = max(float(change.std()), 1e-4)
        factors = _useful_factors(view, window, change)
        return cls(knee, unit, comfort, factors, _holidays(view), habitual(view, WINDOW_DAYS))

    def scaled(self, load: Array) -> Array:
        return np.arcsinh(load / self.knee) / self.unit

    def targets(self, view: View, origins: Indices) -> Array:
        """The scaled load in each column, one origin a row."""
        load = Means(self.scaled(view.load[origins[0] :]), origins[0])
        starts, stops = columns(view)
        return load(origins[:, None] + starts, origins[:, None] + stops)

    def restored(self, view: View, scaled: Array) -> Array:
        """Load at each step, from scaled load in each column."""
        curve, usual = at_steps(view, scaled), self._usual(view)
        if len(scaled) < view.horizon:
            curve = curve + usual - at_steps(view, Means(usual)(*columns(view)))
        curve = usual + _smoothed(view, curve - usual)
        # Far outside the load that was seen, the exponential would only magnify a mistake.
        load = self.knee * np.sinh(np.clip(curve * self.unit, -5, 5))
        return with_new_habits(view, self.habit, load)

    def _usual(self, view: View) -> Array:
        """The mean scaled load at each step ahead, on recent days that are worked or off alike."""
        slots, today = view.slots, view.origin // view.slots
        first, steps = max(today - USUAL_DAYS, 0), view.origin + np.arange(view.horizon)
        past = self.scaled(view.load[first * slots : today * slots]).reshape(-1, slots)
        off = view.day_off
        weights = (off[first:today] == np.array([[False], [True]])) + 1e-6
        by_kind = weights @ past / weights.sum(axis=1, keepdims=True)
        return by_kind[off[steps // slots].astype(int), steps % slots]


def _smoothed(view: View, departure: Array) -> Array:
    """Quick swings away from the usual shape are partly noise, except just after the origin."""
    reach, steps = round(SMOOTH_HOURS * view.slots / 24), np.arange(len(departure))
    swings = departure - moving_mean(departure, reach)
    noise = LARGEST_SWING * median(np.abs(swings))
    share = SMOOTH_SHARE * np.minimum(steps / (2 * reach + 1), 1)
    return departure - share * swings.clip(-noise, noise)


def columns(view: View) -> tuple[Indices, Indices]:
    """Where each column starts and stops, in steps from the origin."""
    return _columns(view.horizon)


@cache
def _columns(horizon: int) -> tuple[Indices, Indices]:
    starts = np.arange(0, horizon, -(-horizon // MOST_COLUMNS))
    return read_only(starts), read_only(np.append(starts[1:], horizon))


def at_steps(view: View, values: Array) -> Array:
    if len(values) == view.horizon:
        return values
    starts, stops = columns(view)
    return np.interp(np.arange(view.horizon), (starts + stops - 1) / 2, values)


def training_origins(view: View, limit: int) -> Indices:
    """The latest origins whose horizons were mostly observed."""
    origins = view.past_origins(LOOKBACK_DAYS * view.slots)
    observed = origins[Means(view.trusted)(origins, origins + view.horizon) >= LEAST_TRUSTED]
    return (observed if len(observed) > 1 else origins)[-limit:]


def next_fit(view: View, rows: int, most_days: int) -> int:
    """The origin at which to fit again: when the rows have grown by a fifth, if not sooner."""
    return view.origin + min(max(rows // 5, 1) * view.stride, most_days * view.slots)


def holiday_name(name: str) -> str:
    """Without remarks such as `(observed)`."""
    return name.partition("(")[0].strip()


def _holidays(view: View) -> list[str]:
    """The names of past holidays, latest first."""
    today = view.time.date()
    past = sorted(item for item in view.calendar.holidays.items() if item[0] < today)
    names = dict.fromkeys(holiday_name(name) for day, name in past[::-1] if day >= view.first_day)
    return [name for name in names if name][:MOST_HOLIDAYS]


def _useful_factors(view: View, window: slice, load_change: Array) -> dict[str, list[float]]:
    """Those whose changes go most with the load's. A lone temperature has inputs of its own."""
    relevance, scales = {}, {}
    for name in view.factors:
        values = factor_values(view, name, window)
        change = _daily_change(values, view.slots)
        if change.std() > 1e-9:
            relevance[name] = abs(np.mean(change * load_change)) / change.std()
            scales[name] = [float(values.mean()), float(values.std())]
    ranked = sorted(relevance, key=relevance.__getitem__, reverse=True)
    return {name: scales[name] for name in ranked[:MOST_FACTORS]}


def factor_values(view: View, name: str, span: slice) -> Array:
    """A factor as it is learnt: a temperature as its departure from the mean of them all."""
    factor = view.factors[name]
    if factor.kind == "temperature" and factor.known_ahead and view.temperature is not None:
        return factor.celsius[span] - view.temperature[span]
    values = factor.values[span]
    return np.arcsinh(values) if factor.kind == "rain" else values


def _daily_change(values: Array, slots: int) -> Array:
    return values[slots:] - values[:-slots]
