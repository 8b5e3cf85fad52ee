"""What is known at an origin about a span of its horizon, as named groups of numbers."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from forecasting.core.arrays import Array, Indices, Mask
from forecasting.data.view import View
from forecasting.methods.auto.days import YEAR, calendar_inputs
from forecasting.methods.auto.habits import familiar
from forecasting.methods.auto.layout import Layout, Means, factor_values

Groups = dict[str, Array]  # each of shape (origins, spans, inputs)

LAG_DAYS = 21
DEGREES = 5.0  # the unit of temperature
MOST_DEVIATIONS = 6.0  # of any other factor
LEAST_SPREAD = 0.1  # a group that has barely moved is not magnified


@dataclass(frozen=True, eq=False)
class InputTable:
    inputs: Array  # (origins, spans, inputs)
    special: Array  # (origins, spans)
    groups: list[str]  # the group of each input
    measured: list[str]  # the groups that are not calendar

    def scales(self) -> Array:
        """Divisors that give each measured group a total variance of one, in each span."""
        variance, groups = self.inputs.var(axis=0), np.array(self.groups)
        scales = np.ones_like(variance)
        for name in self.measured:
            spread = np.sqrt(variance[:, groups == name].sum(axis=1, keepdims=True))
            scales[:, groups == name] = np.maximum(spread, LEAST_SPREAD)
        return scales


class History:
    """The series of a view that some origins can draw on, ready to be averaged over spans."""

    def __init__(self, layout: Layout, view: View, origins: Indices) -> None:
        self.layout, self.view, self.at = layout, view, origins[:, None]
        self.calendar = calendar_inputs(view, layout.holidays)
        start = max(origins[0] - (LAG_DAYS + 9) * view.slots, 0)
        self.load = Means(layout.scaled(familiar(view, layout.habit, start)), start)
        self.trusted = Means(view.trusted[start:], start)
        self.last = self.load(self.at - 1, self.at)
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
        bins = min(bins, self.view.slots)
        edges = start[..., None] + np.arange(bins + 1) * self.view.slots // bins
        return series(edges[..., :-1], edges[..., 1:])


class SpanInputs:
    """Inputs for spans of the horizon, given in steps from the origin and at most a day long."""

    def __init__(self, history: History, starts: Indices, stops: Indices) -> None:
        self.history, self.slots = history, history.view.slots
        self.starts, self.stops = history.at + starts, history.at + stops
        self.days = (self.starts + self.stops - 1) // 2 // self.slots
        self._back = -(-stops // self.slots)  # days to the latest observed span like each

    def mean(self, series: Means, days_back: int | Indices = 0) -> Array:
        shift = days_back * self.slots
        return series(self.starts - shift, self.stops - shift)

    @property
    def yesterday(self) -> Array:
        """The load in the same span on the latest day that shows it."""
        return self._earlier[..., 0]

    def table(self) -> InputTable:
        """Everything that describes the day and the span."""
        history = self.history
        calendar, fixed = (
            history.calendar,
            {"time": self._stack([self.starts / (self.slots * YEAR)])},
        )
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
        history, shift = self.history, self._back * self.slots
        hour = history.steps(1)
        wide = history.load(self.starts - shift - hour, self._seen(self.stops - shift + hour))
        levels = (self.yesterday, self._earlier[..., 1], wide, self._recent(3))
        inputs = [level - history.last for level in levels] + [self._typical(3), self._last_week]
        if from_yesterday:
            inputs[1:] = [change - inputs[0] for change in inputs[1:]]
        known = [series for name, series in history.factors.items() if name in history.view.known]
        for series in known + (history.discomfort if history.layout.comfort else []):
            inputs += [self.mean(series), self.mean(series, self._back)]
        return self._stack(inputs)

    def _load_groups(self) -> Groups:
        history, slots = self.history, self.slots
        load, at, last = history.load, history.at, history.last
        hour = max(history.steps(1), 1)
        ends, lengths = np.array([1, 2, 0, hour, 2 * hour]), np.array([1, 1, hour, hour, hour])
        latest = load(at[..., None] - ends - lengths, at[..., None] - ends)
        week_ago = np.maximum(at - 7 * slots, at % slots)
        same_span = [self.yesterday - last, self._recent(7) - last, self._changes[..., 0]]
        return {
            "level": last[..., None],
            "latest": latest - last[..., None],
            "last day": history.curve(load, at - slots, 12) - last[..., None],
            "day before": history.curve(load, at - 2 * slots, 4) - last[..., None],
            "week before": history.curve(load, week_ago, 4) - last[..., None],
            "same span": self._stack([*same_span, self._last_week, self._typical(2)]),
        }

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
        for name, series in self.history.factors.items():
            inputs = [self.mean(series, self._back), series(at - 1, at)]
            if name in self.history.view.known:
                inputs += [self.mean(series), series(midnight, midnight + self.slots)]
            groups[f"factor {name}"] = self._stack(inputs)
        return groups

    @cached_property
    def _lags(self) -> Indices:
        """Days back to each earlier span; the first day of the data stands in for older ones."""
        lags = self._back[:, None] + np.arange(LAG_DAYS)
        return np.minimum(lags, self.starts[..., None] // self.slots)

    @cached_property
    def _earlier(self) -> Array:
        shifts = self._lags * self.slots
        return self.history.load(self.starts[..., None] - shifts, self.stops[..., None] - shifts)

    @cached_property
    def _changes(self) -> Array:
        """How the load moved from the origin to the span, on each earlier day."""
        origins = self.history.at[..., None] - self._lags * self.slots
        return self._earlier - self.history.load(origins - 1, origins)

    @cached_property
    def _last_week(self) -> Array:
        return self._changes[:, np.arange(len(self._back)), -self._back % 7]

    @cached_property
    def _alike(self) -> Mask:
        kinds = self.history.calendar.kinds
        return kinds[self.days[..., None] - self._lags] == kinds[self.days][..., None]

    def _recent(self, half_life: float) -> Array:
        weights = 0.5 ** (np.arange(LAG_DAYS) / half_life)
        return self._earlier @ (weights / weights.sum())

    def _typical(self, half_life: float) -> Array:
        """The change on recent days of the same kind."""
        fading = 0.5 ** (np.arange(LAG_DAYS + 1) / half_life)
        weights = self._alike * fading[self._alike.cumsum(axis=-1)] + 1e-6
        return (weights * self._changes).sum(axis=-1) / weights.sum(axis=-1)

    def _seen(self, positions: Indices) -> Indices:
        return np.minimum(positions, self.history.at)

    def _stack(self, inputs: Iterable[Array]) -> Array:
        listed = list(inputs)
        stacked = np.empty((*self.starts.shape, len(listed)))
        for column, values in enumerate(listed):  # several times quicker than broadcast_arrays
            stacked[..., column] = values
        return stacked
