"""What is known at an origin about a span of its horizon, as named groups of numbers."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import pairwise
from typing import NamedTuple, Self

import numpy as np

from forecasting.core.arrays import Array, Indices
from forecasting.data.view import View
from forecasting.methods.auto.days import YEAR, calendar_inputs
from forecasting.methods.auto.habits import familiar
from forecasting.methods.auto.layout import Layout, factor_values
from forecasting.methods.auto.means import Means

Groups = dict[str, Array]  # each of shape (origins, spans, inputs)

LAG_DAYS = 21
LAGS = np.arange(LAG_DAYS)
FADING = [0.5 ** (LAGS / days) / (0.5 ** (LAGS / days)).sum() for days in (3, 7)]
# For a day of another kind, and then for the first, second and further days of the same.
LIKE_FADING = np.array([[0, *0.5 ** ((LAGS + 1) / days)] for days in (2, 3)]) + 1e-6
SOAK_HOURS = 10  # over which buildings store heat
DEGREES = 5.0  # the unit of temperature
MOST_DEVIATIONS = 6.0  # of any other factor
LEAST_SPREAD = 0.1  # a group that has barely moved is not magnified


@dataclass(frozen=True, eq=False)
class InputTable:
    inputs: Array  # (origins, spans, inputs)
    special: Array  # (origins, spans)
    groups: list[str]  # the group of each input
    measured: list[str]  # the groups that are not calendar

    def standards(self) -> tuple[Array, Array]:
        """Centres, and divisors that give each measured group a total variance of one in a span."""
        variance, groups = self.inputs.var(axis=0), np.array(self.groups)
        scales = np.ones_like(variance)
        for name in self.measured:
            spread = np.sqrt(variance[:, groups == name].sum(axis=1, keepdims=True))
            scales[:, groups == name] = np.maximum(spread, LEAST_SPREAD)
        return self.inputs.mean(axis=0), scales


class History:
    """The series of a view that some origins can draw on, ready to be averaged over spans."""

    def __init__(self, layout: Layout, view: View, origins: Indices) -> None:
        self.layout, self.view, self.at = layout, view, origins[:, None]
        self.calendar = calendar_inputs(view, layout.holidays)
        start = max(origins[0] - (LAG_DAYS + 9) * view.slots, 0)
        self.load = Means(layout.scaled(familiar(view, layout.habit, start)), start)
        self.last, self.level, self.shapes = self._lately()
        self.factors = {}
        for name, (mean, deviation) in layout.factors.items():
            values = (factor_values(view, name, slice(start, None)) - mean) / deviation
            self.factors[name] = Means(values.clip(-MOST_DEVIATIONS, MOST_DEVIATIONS), start)
        if layout.comfort and view.temperature is not None:
            heat, (cool, warm) = view.temperature[start:], layout.comfort
            raw, now = Means(heat), np.arange(1, len(heat) + 1)
            felt = (raw(now - self.steps(2), now) + raw(now - self.steps(6), now)) / 2
            self.heat = Means((heat - cool) / DEGREES, start)
            self.discomfort = [
                Means(np.maximum(excess, 0) / DEGREES, start)
                for excess in (felt - warm, cool - felt)
            ]

    def steps(self, hours: float) -> int:
        return round(hours * self.view.slots / 24)

    def curve(self, series: Means, start: Indices, bins: int) -> Array:
        """A day of a series in bins, along a new last axis."""
        edges = start[..., None] + _bin_edges(self.view.slots, bins)
        return series(edges[..., :-1], edges[..., 1:])

    def _lately(self) -> tuple[Array, Array, Groups]:
        """The last reading, the last day's mean, and recent shapes less that reading."""
        slots = self.view.slots
        spans, groups = _recent_spans(slots)
        spans = self.at + spans[:, None]
        if self.at[0, 0] < 7 * slots:  # the first day of the data stands in
            spans[..., groups["week before"]] += np.maximum(7 - self.at // slots, 0) * slots
        load = self.load(*spans)
        changes = (load - load[:, :1])[:, None]
        return load[:, :1], load[:, 1:2], {name: changes[..., at] for name, at in groups.items()}


@cache
def _bin_edges(slots: int, bins: int) -> Indices:
    return np.arange(min(bins, slots) + 1) * slots // min(bins, slots)


@cache
def _recent_spans(slots: int) -> tuple[Indices, dict[str, slice]]:
    """Starts and stops from the origin: of the last step, the last day, and then of each group."""
    hour, spans, groups = max(round(slots / 24), 1), [(-1, 0), (-slots, 0)], {}
    shapes = {"latest": [(-2, -1), (-3, -2), *((-(k + 1) * hour, -k * hour) for k in range(3))]}
    for name, days, bins in (("last day", 1, 12), ("day before", 2, 4), ("week before", 7, 4)):
        shapes[name] = list(pairwise((_bin_edges(slots, bins) - days * slots).tolist()))
    for name, own in shapes.items():
        groups[name] = slice(len(spans), len(spans) + len(own))
        spans += own
    return np.transpose(spans), groups


class Earlier(NamedTuple):
    """Each span on the days before it, less the last reading."""

    yesterday: Array  # on the latest day that shows it
    day_before: Array
    around: Array  # yesterday, with an hour either side
    recent: Array
    long_run: Array
    moved: Array  # this and the rest are changes from the origin's time on those days
    last_week: Array
    like_days: Array  # of the same kind
    more_like_days: Array

    @classmethod
    def stacked(cls, history: History, starts: Indices, stops: Indices) -> Array:
        """The fields along the first axis."""
        slots, at, load, hour = history.view.slots, history.at, history.load, history.steps(1)
        back = -(-stops // slots)
        starts, stops, shift = at + starts, at + stops, back * slots
        # The first day of the data stands in for older ones.
        lags = np.minimum(back[:, None] + LAGS, starts[..., None] // slots)
        shifts = lags * slots
        earlier = load(starts[..., None] - shifts, stops[..., None] - shifts)
        origins = at - np.arange(back.max() + LAG_DAYS) * slots
        then = load(origins - 1, origins)
        changes = earlier - then.take(lags + np.arange(0, then.size, then.shape[1])[:, None, None])
        days, kinds = (starts + stops - 1) // 2 // slots, history.calendar.kinds
        alike = kinds[days[..., None] - lags] == kinds[days][..., None]
        weights = LIKE_FADING.take(alike.cumsum(axis=-1) * alike, axis=1)
        found = np.empty((len(cls._fields), *days.shape))
        found[0], found[1] = earlier[..., 0], earlier[..., 1]
        found[2] = load(starts - shift - hour, np.minimum(stops - shift + hour, at))
        found[3], found[4] = (earlier @ fading for fading in FADING)
        found[:5] -= history.last
        found[5], found[6] = changes[..., 0], changes[:, np.arange(len(back)), -back % 7]
        found[7:] = np.vecdot(weights, changes) / (weights @ np.ones(LAG_DAYS))
        return found


class SpanInputs:
    """Inputs for spans of the horizon, given in steps from the origin and at most a day long."""

    def __init__(self, history: History, starts: Indices, stops: Indices, earlier: Earlier) -> None:
        self.history, self.slots, self._earlier = history, history.view.slots, earlier
        self.starts, self.stops = history.at + starts, history.at + stops
        self._back = -(-stops // self.slots)  # days to the latest observed span like each

    @classmethod
    def of(cls, history: History, *spans: tuple[Indices, Indices]) -> Iterator[Self]:
        """For several sets of spans, which cost little more than one."""
        earlier, done = Earlier.stacked(history, *np.concatenate(spans, axis=1)), 0
        for starts, stops in spans:
            yield cls(history, starts, stops, Earlier(*earlier[..., done : done + len(starts)]))
            done += len(starts)

    @cached_property
    def days(self) -> Indices:
        return (self.starts + self.stops - 1) // 2 // self.slots

    def mean(self, series: Means, days_back: int | Indices = 0) -> Array:
        shift = days_back * self.slots
        return series(self.starts - shift, self.stops - shift)

    @property
    def yesterday(self) -> Array:
        """The load in the same span on the latest day that shows it."""
        return self._earlier.yesterday + self.history.last

    def table(self) -> InputTable:
        """Everything that describes the day and the span."""
        history = self.history
        calendar = history.calendar
        fixed = {"time": self._stack([self.starts / (self.slots * YEAR)])}
        if history.view.stride < self.slots:
            angle = 2 * np.pi * self.starts / self.slots
            fixed["hour"] = self._stack(f(k * angle) for k in (1, 2) for f in (np.sin, np.cos))
        measured = self._load_groups() | self._factor_groups()
        if history.layout.comfort:
            measured |= self._temperature_groups()
        groups = fixed | measured
        names = calendar.groups + [name for name, g in groups.items() for _ in range(g.shape[-1])]
        inputs, filled = np.empty((*self.days.shape, len(names))), 0
        for block in (calendar.inputs[self.days], *groups.values()):
            inputs[..., filled : filled + block.shape[-1]] = block
            filled += block.shape[-1]
        return InputTable(inputs, calendar.special[self.days], names, list(measured))

    def own(self, *, from_yesterday: bool = False) -> Array:
        """The few inputs that act in proportion on the span's own load.

        Loads are changes from the last reading. With `from_yesterday`, all but yesterday's are set
        against yesterday's, so that each is a change that may come again.
        """
        history, past = self.history, self._earlier
        inputs = [past.yesterday, past.day_before, past.around, past.recent]
        inputs += [past.more_like_days, past.last_week]
        if from_yesterday:
            inputs[1:] = [change - inputs[0] for change in inputs[1:]]
        known = [series for name, series in history.factors.items() if name in history.view.known]
        reach, shift = history.steps(2), self._back * self.slots
        for series in known:
            now = self.mean(series)
            around = series(self.starts - reach, self.stops + reach)
            inputs += [now, self.mean(series, self._back), around - now]
        if history.layout.comfort:
            soaked = self.starts - history.steps(SOAK_HOURS)
            for series in history.discomfort:
                inputs += [self.mean(series), self.mean(series, self._back)]
                inputs += [series(soaked, self.stops) - series(soaked - shift, self.stops - shift)]
            inputs += [self.mean(history.heat) - self.mean(history.heat, self._back)]
        return self._stack(inputs)

    def _load_groups(self) -> Groups:
        past = self._earlier
        same_span = (past.yesterday, past.long_run, past.moved, past.last_week, past.like_days)
        level = {"level": self.history.last[..., None]}
        return level | self.history.shapes | {"same span": self._stack(same_span)}

    def _temperature_groups(self) -> Groups:
        history, slots, starts, stops = self.history, self.slots, self.starts, self.stops
        heat, at, steps, shift = history.heat, history.at, history.steps, self._back * self.slots
        before = [heat(at - 1, at), heat(at - 2 * slots, at - slots), heat(at - 8 * slots, at)]
        lead_up = [heat(starts - steps(hours), stops - steps(hours) // 4) for hours in (0, 5, 20)]
        changes = [
            self.mean(series) - earlier
            for series in history.discomfort
            for earlier in (self.mean(series, self._back), series(at - 1, at))
        ]
        return {
            "temperature": history.curve(heat, self.days * slots, 8),
            "temperature before": np.dstack([history.curve(heat, at - slots, 4), *before]),
            "span temperature": self._stack(
                [*lead_up, heat(starts, starts + 1), heat(stops - 1, stops)]
            ),
            "span temperature before": self._stack(
                heat(starts - shift - steps(hours), stops - shift) for hours in (0, 8)
            ),
            "discomfort": self._stack(changes),
        }

    def _factor_groups(self) -> Groups:
        at, midnight, groups = self.history.at, self.days * self.slots, {}
        known, reach = self.history.view.known, max(self.history.steps(3), 1)
        for name, series in self.history.factors.items():
            lately = [series(at - steps, at) for steps in (reach, self.slots)]
            groups[f"earlier {name}"] = self._stack([self.mean(series, self._back), *lately])
            if name in known:
                around = series(self.starts - reach, self.stops + reach)
                day = series(midnight, midnight + self.slots)
                role = "driver" if known[name].kind in ("solar", "wind") else "factor"
                groups[f"{role} {name}"] = self._stack([self.mean(series), around, day])
        return groups

    def _stack(self, inputs: Iterable[Array]) -> Array:
        listed = list(inputs)
        stacked = np.empty((*self.starts.shape, len(listed)))
        for column, values in enumerate(listed):  # several times quicker than broadcast_arrays
            stacked[..., column] = values
        return stacked
