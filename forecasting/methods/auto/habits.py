"""Load that breaks with habit: a night of overtime, a new shift, a new level or a shutdown.

A model has learnt nothing about such load. It would scale the whole next day by a late evening,
and pull a new level back to the old. So it is shown the nearest load that it knows in place of a
few odd hours, and a change that has lasted is forecast from the days that show it.
"""

from functools import cached_property, lru_cache

import numpy as np

from forecasting.core.arrays import Array, Mask
from forecasting.data.view import View

Habit = list[list[float]]  # the lowest and the highest habitual load at each time of day

HABIT_DAYS = 3  # on which a load must have been reached, at its time of day
LEARNING_DAYS = 14
LEAST_BREAK = 0.3  # of the habitual load
RECENT_DAYS = 9  # enough to hold two days of either kind, worked or off


def habitual(view: View, days: int) -> Habit:
    """The latest days are left out: a model needs more than a few to learn a new habit."""
    today = view.origin // view.slots
    stop = max(today - min(LEARNING_DAYS, today // 6 + 1), 1)
    past = view.load[max(stop - days, 0) * view.slots : stop * view.slots]
    ranked, rank = np.sort(past.reshape(-1, view.slots), axis=0), min(HABIT_DAYS, stop // 7 + 1)
    return [ranked[rank - 1].tolist(), ranked[-rank].tolist()]


def familiar(view: View, habit: Habit, start: int) -> Array:
    """The load from `start` on, with odd hours replaced by the nearest habitual load."""
    past = _Days(view, habit, start // view.slots)
    if not past.is_ever_away:
        return view.load[start:]
    shown = np.where(past.odd_hours, past.load.clip(*past.habit), past.load)
    return shown.ravel()[start % view.slots :][: view.origin - start]


def with_new_habits(view: View, habit: Habit, forecast: Array) -> Array:
    """Expect again a standstill, a new level, and hours that were odd on two like days running."""
    slots, last_day = view.slots, view.load[-view.slots :]
    recent = _Days(view, habit, max(view.origin // slots - RECENT_DAYS, 0))
    if not last_day.any() and (recent.habit[0] > 0).any():
        return np.zeros_like(forecast)
    if not (recent.is_ever_away and (recent.has_new_level or recent.odd_hours.any())):
        return forecast
    forecast, is_off = forecast.copy(), view.day_off[recent.first :]
    week_before = np.abs(view.load[-8 * slots :][:slots]).sum()
    for step in range(view.horizon):
        day, slot = divmod(view.origin + step - recent.first * slots, slots)
        load = recent.load[:, slot]
        alike = np.flatnonzero((is_off[: len(load)] == is_off[day]) & ~np.isnan(load))[-2:]
        if recent.has_new_level and len(alike):
            if recent.away[alike[-1]].mean() > 0.5 or recent.away[alike[-1], slot]:
                forecast[step] = load[alike[-1]]
            elif week_before:
                forecast[step] = load[alike[-1]] * np.abs(last_day).sum() / week_before
            else:  # it has started from nothing, so older days give no shape
                forecast[step] = last_day[step % slots]
        elif recent.odd_hours[alike, slot].sum() == 2:
            forecast[step] = load[alike].mean()
    return forecast


@lru_cache(maxsize=8)  # each member asks twice at every origin
def _with_margin(lowest: tuple[float, ...], highest: tuple[float, ...]) -> tuple[Array, Array]:
    """The habit, and how far load may pass it."""
    habit = np.array([lowest, highest])
    size = np.abs(habit).max(axis=0)
    # Load that varies widely at every hour, as behind a wind park, has little habit to break.
    varying = np.min(habit[1] - habit[0])
    return habit, np.maximum(LEAST_BREAK * np.maximum(size, size.mean() / 10), varying)


class _Days:
    """A view's load from its day `first` on, one day a row, against the habit."""

    def __init__(self, view: View, habit: Habit, first: int) -> None:
        self.view, self.first = view, first
        self.habit, self._margin = _with_margin(*map(tuple, habit))
        load = view.load[first * view.slots :]
        if unfinished := -len(load) % view.slots:
            load = np.append(load, np.full(unfinished, np.nan))
        self.load = load.reshape(-1, view.slots)
        self._excess = self.load - self.load.clip(self.habit[0], self.habit[1])
        self.away: Mask = np.abs(self._excess) > self._margin
        self.is_ever_away = self.away.any()

    @cached_property
    def odd_hours(self) -> Mask:
        """Far from habit, for a part of the day that began or ended with a jump."""
        margin = np.maximum(self._margin, self.habit[1] - self.habit[0])
        far = np.abs(self._excess) > margin
        # A model that is issued all through the day knows every load as the latest.
        if self.view.stride < self.view.slots or not far.any():
            return np.zeros_like(far)
        return far & (self._jumps(margin) & (far.mean(axis=1) <= 0.5))[:, None]

    @cached_property
    def has_new_level(self) -> bool:
        """Whether most of the last day is away from habit, after a jump."""
        last_day = self.away[~np.isnan(self.load)][-self.view.slots :]
        is_away = last_day.mean() > 0.5 and self.view.horizon >= self.view.slots >= 12
        return bool(is_away and self._jumps(self._margin).any())

    def _jumps(self, margin: Array) -> Mask:
        """Days with an abrupt change. Weather builds up smoothly, and is the models' to follow."""
        steps = np.diff(self._excess.ravel(), prepend=self._excess[0, 0])
        return np.any(np.abs(steps).reshape(self.load.shape) > margin, axis=1)
