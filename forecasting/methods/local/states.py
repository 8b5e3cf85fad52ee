"""The everyday state: delay coordinates of the load's changes, with the calendar and weather."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from forecasting.analysis.phase_space.embedding import Shape, lags
from forecasting.analysis.phase_space.neighbours import tracked_neighbours
from forecasting.core.arrays import Array, Indices
from forecasting.data.view import View
from forecasting.learners.base import Examples, Inputs

HOPS_A_DAY = 8  # each fit shrinks its forecast a little, and many small hops would add that up
WEEKLY_FROM = 35  # days of history; with fewer, looking a week back would cost too many rows
FARTHEST = 4.0  # standard deviations, so that one odd coordinate cannot decide a distance
MOST_KEPT = 0.9  # of the library: however short the history, the worst matches are dropped
FEWEST_NEIGHBOURS = 2  # one to leave out, one to learn from
FEWEST_ROWS = 5  # observed ones; with fewer, filled values are learnt from too

Group = tuple[float, list[np.ndarray]]  # a weight, and the coordinates that share it


@dataclass(frozen=True, eq=False)
class Library:
    """One time of day on earlier days, oldest first, and on the day in question."""

    ends: Indices  # the position of each earlier state's last load
    tracks: Array  # (days, trace + 1, coordinates), about one unit apart
    changes: Array  # (days, steps): how the load went on from each
    query: Array  # (1, trace + 1, coordinates)

    @cached_property
    def unit(self) -> float:
        """The usual size of a change, in which the learner is given them."""
        return float(self.changes[:, -1].std()) or 1.0

    def neighbours(self, count: int) -> Indices:
        kept = max(min(count, int(MOST_KEPT * len(self.ends))), FEWEST_NEIGHBOURS)
        return tracked_neighbours(self.tracks, self.query, count=kept)[0]

    def examples(self, rows: Indices) -> Examples:
        return Examples(Inputs.of(self.tracks[rows, 0]), self.changes[rows] / self.unit)


class Trajectory:
    """The latest days of a view, with room to append a forecast. Position 0 is a midnight."""

    def __init__(self, view: View, days: int) -> None:
        self.slots = view.slots
        self.first_day = max(view.origin // view.slots - days, 0)
        start = self.first_day * view.slots
        self.origin = view.origin - start
        self.load = np.pad(view.load[start:], (0, view.horizon))
        self.hop = min(max(view.slots // HOPS_A_DAY, 1), view.horizon)  # steps in one fit
        self._trusted = view.trusted[start:]
        self._day_off = view.day_off[self.first_day :]
        self._weekday = view.weekday[self.first_day :]
        self._year = 2 * np.pi / 365.25 * view.dates[self.first_day :].astype(int)
        self._temperature = None if view.temperature is None else view.temperature[start:]
        self._others = [f.values[start:] for f in view.known.values() if f.kind != "temperature"]
        self._week = 7 * view.slots if self.origin >= WEEKLY_FROM * view.slots else 0

    def library(self, end: int, steps: int, shape: Shape) -> Library:
        """What followed this time of day on earlier days, for the `steps` after position `end`."""
        shape = shape.within(self.origin)
        back = lags(delay=shape.delay, dimension=shape.dimension)[:-1]
        traced = self.hop * np.arange(min(shape.trace, self.origin // self.hop // 6) + 1)
        first = max([self.slots, self._week, *back]) + traced[-1]
        ends = np.arange(end - self.slots, first - 1, -self.slots)[::-1]
        ends = ends[ends + steps < self.origin]
        futures = ends[:, None] + np.arange(steps + 1)
        observed = self._trusted[futures].all(axis=1)
        if observed.sum() >= FEWEST_ROWS:
            ends, futures = ends[observed], futures[observed]
        tracks = self._tracks(np.append(ends, end) - traced[:, None], steps, back)
        changes = self.load[futures[:, 1:]] - self.load[ends, None]
        return Library(ends, tracks[:-1], changes, tracks[-1:])

    def _tracks(self, now: Indices, steps: int, back: Indices) -> Array:
        """Coordinates standardised over the earlier days, each group sharing its weight."""
        groups = [group for group in self._groups(now, now + steps, back) if group[1]]
        shares = np.array([weight**2 / len(group) for weight, group in groups for _ in group])
        values = np.array([column for _, group in groups for column in group], float)
        earlier = values[:, :1, :-1]
        centre, spread = earlier.mean(axis=2, keepdims=True), earlier.std(axis=2, keepdims=True)
        # A coordinate that has only varied by rounding says nothing.
        spread[spread <= 1e-9 * np.abs(earlier).max(axis=2, keepdims=True)] = np.inf
        standard = np.clip((values - centre) / spread, -FARTHEST, FARTHEST)
        return standard.T * np.sqrt(shares / shares.sum() / 2)

    def _groups(self, now: Indices, then: Indices, back: Indices) -> list[Group]:
        """The state at `now`, about to move on to `then`."""
        load, slots, day = self.load, self.slots, then // self.slots
        level, weekday, day_off = load[now], self._weekday[day], self._day_off

        def against(lag: int) -> list[np.ndarray]:
            """How far the load is from that long ago, and where it went next that time."""
            return [level - load[now - lag], load[then - lag] - load[now - lag]]

        groups: list[Group] = [
            (1.5, [level - load[now - lag] for lag in (self.hop, *back)]),
            (1.0, [level]),
            (0.8, against(slots)),
            (1.5, [day_off[day]]),
            (0.7, [weekday == number for number in (4, 5, 6)]),
            (0.5, [day_off[day - 1]]),
            (1.0, [np.sin(self._year)[day], np.cos(self._year)[day]]),
            (0.4, [values[then] for values in self._others]),
        ]
        if self._week:
            groups += [(0.8, against(self._week)), (0.5, [day_off[day - 7]])]
        if (heat := self._temperature) is not None:
            groups += [
                (1.3, [heat[then], heat[then - slots // 4], heat[then - slots]]),
                (0.6, [heat[then] - heat[now], heat[then] - heat[then - slots]]),
            ]
        return groups
