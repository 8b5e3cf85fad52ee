"""Hours in which the load breaks with habit, as on a night of overtime.

A model has learnt nothing about such load, and would scale the whole next day by it. So it is
shown the nearest load that it knows, and the new load is forecast only where it has come again.
"""

import numpy as np

from forecasting.core.arrays import Array, Mask
from forecasting.data.view import View

HABIT_DAYS = 3  # on which a load must have been reached, at its time of day
LEAST_BREAK = 0.3  # of the habitual load
RECENT_DAYS = 9  # enough to hold two days of either kind, worked or off


def habitual(view: View, days: int) -> list[list[float]]:
    """The lowest and the highest habitual load at each time of day.

    The last day is left out, as no model has yet seen what follows it.
    """
    stop = max(view.origin // view.slots - 1, 1)
    past = view.load[max(stop - days, 0) * view.slots : stop * view.slots]
    ranked, rank = np.sort(past.reshape(-1, view.slots), axis=0), min(HABIT_DAYS, stop // 7 + 1)
    return [ranked[rank - 1].tolist(), ranked[-rank].tolist()]


def familiar(view: View, habit: list[list[float]], start: int) -> Array:
    """The load from `start` on, with each break replaced by the nearest habitual load."""
    days, broken = _breaks(view, habit, start // view.slots)
    shown = np.where(broken, days.clip(*np.array(habit)), days)
    return shown.ravel()[start % view.slots :][: view.origin - start]


def with_new_habits(view: View, habit: list[list[float]], forecast: Array) -> Array:
    """A break on both of the last two days of a kind is expected again, as is a standstill."""
    last_day, (low, _) = view.load[-view.slots :], np.array(habit)
    if not last_day.any() and (low > 0).any():
        return np.zeros_like(forecast)
    first = max(view.origin // view.slots - RECENT_DAYS, 0)
    days, broken = _breaks(view, habit, first)
    if not broken.any():
        return forecast
    forecast, is_off = forecast.copy(), view.day_off[first:]
    for step, position in enumerate(view.origin + np.arange(view.horizon)):
        day, slot = divmod(position - first * view.slots, view.slots)
        alike = (is_off[: len(days)] == is_off[day]) & ~np.isnan(days[:, slot])
        latest = np.flatnonzero(alike)[-2:]
        if broken[latest, slot].sum() == 2:
            forecast[step] = days[latest, slot].mean()
    return forecast


def _breaks(view: View, habit: list[list[float]], first: int) -> tuple[Array, Mask]:
    """The load from a day on, one day a row, and where it breaks with habit."""
    load, (low, high) = view.load[first * view.slots :], np.array(habit)
    days = np.pad(load, (0, -len(load) % view.slots), constant_values=np.nan)
    days = days.reshape(-1, view.slots)
    size = np.maximum(np.abs([low, high]).max(axis=0), np.abs(high).mean() / 10)
    margin = np.maximum(high - low, LEAST_BREAK * size)
    beyond = (days > high + margin) | (days < low - margin)
    # Models issued all through the day know every load as the latest.
    if view.stride < view.slots or not beyond.any():
        return days, np.zeros_like(beyond)
    # Weather builds up smoothly, and a new level lasts all day: the models follow both.
    excess = (days - days.clip(low, high)).ravel()
    jumps = np.abs(np.diff(excess, prepend=excess[0])).reshape(days.shape) > margin
    is_partial = beyond.sum(axis=1) <= view.slots / 2
    return days, beyond & (jumps.any(axis=1) & is_partial)[:, None]
