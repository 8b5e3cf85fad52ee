"""One row for each origin: what was known then, and how the load went on to change."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from math import ceil

import numpy as np

from forecasting.analysis.columns import standardised
from forecasting.core.arrays import Array, Indices, mean_of
from forecasting.core.errors import HistoryError
from forecasting.data.view import View
from forecasting.learners.base import Inputs
from forecasting.methods.pipeline.usual import SimilarDays, Spans

KIND_OF_DAY = ("usual load", "temperature")
DAY_OFF_COLUMN = 8  # of the calendar: after the seven weekdays, and whether yesterday was off
STEPS = 8  # along every factor's time axis
MOST_ROWS = 1100
FEWEST_ROWS = 4
MOST_FACTORS = 12  # of the file's columns, temperatures aside
HEATING_BELOW, COOLING_ABOVE = 16.0, 19.0  # °C
PRIOR_ROWS = 10  # the weight of the first guess at how a departure fades
ROUNDING = 10  # decimals kept, so that a constant load has no changes at all


def training_origins(view: View, window_days: int) -> Indices:
    """Earlier origins with a mostly observed outcome; of too many, the older are thinned."""
    origins = view.past_origins(7 * view.slots, window_days * view.slots // view.stride)
    if len(origins) < FEWEST_ROWS:
        raise HistoryError("There are too few days to learn from.")
    start = origins[0]
    seen = np.append(0, view.trusted[start:].cumsum())
    observed = seen[origins - start + view.horizon] - seen[origins - start] >= 0.8 * view.horizon
    if observed.sum() >= FEWEST_ROWS:
        origins = origins[observed]
    count = min(len(origins), MOST_ROWS)
    ages = np.arange(count) + (len(origins) - count) * np.linspace(0, 1, count) ** 3
    return origins[::-1][ages.astype(int)][::-1]


@dataclass(frozen=True, eq=False)
class Baseline:
    """The curve of similar days, moved by the part of the latest departure that tends to last.

    Learners forecast the change from it, as a share of the past week's level.
    """

    carry: Array  # (2, horizon): what is left of the last step's departure and the last day's
    least_level: float
    whole_year: bool  # with less history, the time of year is only a trend to overfit

    @classmethod
    def fit(cls, view: View, origins: Indices) -> Baseline:
        fading = np.exp(-4 * np.arange(view.horizon) / max(view.slots, 4))
        guess = np.stack([fading, (1 - fading) / 2])
        level = np.abs(view.load[origins[0] :]).mean()
        whole_year = view.origin - origins[0] >= 365 * view.slots
        rows = OriginRows(view, origins, cls(guess, 0.2 * level or 1.0, whole_year), ())
        latest = rows.latest(view.load) / rows.level
        # Rows count for less the further they depart, so that no faulty day decides.
        size = np.abs(latest).sum(axis=1, keepdims=True)
        weighted = latest / (size + np.median(size) + 1e-9)
        gram = weighted.T @ latest
        ridge = (np.trace(gram) * PRIOR_ROWS / len(origins) / 2 + 1e-9) * np.eye(2)
        carry = guess + np.linalg.solve(gram + ridge, weighted.T @ rows.changes)
        return replace(rows.baseline, carry=carry)


@dataclass(frozen=True, eq=False)
class OriginRows:
    view: View
    origins: Indices
    baseline: Baseline
    factors: Sequence[str]  # the columns to use

    @cached_property
    def similar(self) -> SimilarDays:
        return SimilarDays(self.view, self.origins)

    @cached_property
    def level(self) -> Array:
        week = Spans.even(-7 * self.view.slots, 0, 1)
        level = self.similar.means(np.abs(self.view.load), week)
        return np.maximum(level, self.baseline.least_level)

    @cached_property
    def anchor(self) -> Array:
        """The baseline's forecast, in the load's unit."""
        load = self.view.load
        return self.similar.usual(load, self._horizon) + self.latest(load) @ self.baseline.carry

    @cached_property
    def changes(self) -> Array:
        """The targets, (rows, horizon). Only earlier origins have them."""
        return self._relative(self.similar.means(self.view.load, self._horizon) - self.anchor)

    def departures(self, spans: Spans) -> Array:
        """The load less its usual value, as a share of the level."""
        return self._relative(self.similar.departures(self.view.load, spans))

    def latest(self, values: Array) -> Array:
        """How far the last step and the last day were from the usual: (rows, 2)."""
        spans = Spans(np.array([-1, -self.view.slots]), np.zeros(2, int))
        return self.similar.departures(values, spans)

    @cached_property
    def recent(self) -> Spans:
        return Spans.receding(max(self.view.slots, STEPS), STEPS)

    @cached_property
    def inputs(self) -> Inputs:
        series: dict[str, Array] = {}
        for name, values in (*self._loads(), *self._temperatures(), *self._others()):
            while name in series:
                name += " (column)"
            series[name] = values
        return Inputs(np.stack([*series.values()], axis=1), tuple(series), self._calendar())

    def telling_factors(self) -> list[str]:
        """The temperatures, and the other columns whose changes go most with the load's."""
        others = [name for name in self.factors if name not in self._thermometers]
        if len(others) > MOST_FACTORS:
            target = standardised(self.changes.mean(axis=1))
            relevance = [np.abs(target @ standardised(s)).max() for _, s in self._others()]
            others = [others[i] for i in np.sort(np.argsort(relevance)[-MOST_FACTORS:])]
        return self._thermometers + others

    @cached_property
    def _horizon(self) -> Spans:
        return Spans.even(0, self.view.horizon, self.view.horizon)

    @cached_property
    def _ahead(self) -> Spans:
        """The horizon in a few spans; a very short one is joined by the steps before it."""
        return Spans.even(min(self.view.horizon - STEPS, 0), self.view.horizon, STEPS)

    @cached_property
    def _thermometers(self) -> list[str]:
        known = self.view.known
        return [n for n in self.factors if n in known and known[n].kind == "temperature"]

    def _relative(self, load: Array) -> Array:
        return (load / self.level).round(ROUNDING)

    def _change(self, values: Array) -> Array:
        """A known-ahead series' departure from the usual, less what the baseline carries over."""
        carry = self.baseline.carry[:, np.maximum(self._ahead.stops - 1, 0)]
        return self.similar.departures(values, self._ahead) - self.latest(values) @ carry

    def _loads(self) -> Iterator[tuple[str, Array]]:
        load, means = self.view.load, self.similar.means
        usual, days = (
            self.similar.usual(load, self._ahead),
            ceil(self.view.horizon / self.view.slots),
        )
        yield "load", self.departures(self.recent)
        yield "usual load", self._relative(usual - load[self.origins - 1, None])
        if days < 7:
            yield "load a day before", self._relative(means(load, self._ahead, days) - usual)
        yield "load a week before", self._relative(means(load, self._ahead, max(days, 7)) - usual)

    def _temperatures(self) -> Iterator[tuple[str, Array]]:
        if self._thermometers:
            celsius = mean_of([self.view.factors[name].celsius for name in self._thermometers])
            yield "temperature", self.similar.means(celsius, self._ahead)
            yield "heating degrees", self._change(np.maximum(HEATING_BELOW - celsius, 0))
            yield "cooling degrees", self._change(np.maximum(celsius - COOLING_ABOVE, 0))

    def _others(self) -> Iterator[tuple[str, Array]]:
        for name in self.factors:
            factor = self.view.factors[name]
            if not factor.known_ahead:
                yield name, self.similar.departures(factor.values, self.recent)
            elif name not in self._thermometers:
                yield name, self._change(factor.values)

    def _calendar(self) -> Array:
        view, today = self.view, self.origins[:, None] // self.view.slots
        around = today + np.arange(-1, ceil(view.horizon / view.slots) + 1)
        year = 2 * np.pi * view.dates[today].astype(int) / 365.2425 * [1, 2]
        year *= self.baseline.whole_year
        day = 2 * np.pi * (self.origins[:, None] % view.slots) / view.slots * [1, 2]
        turns = np.hstack([year, day]) if view.stride < view.slots else year
        shifted = view.dates + np.timedelta64(8, "D")
        since_new_year = (shifted - shifted.astype("datetime64[Y]")).astype(int)
        christmas = since_new_year < 10  # 24 December to 2 January
        return np.hstack(
            [
                view.weekday[today] == np.arange(7),
                view.day_off[around],
                view.holiday[around],
                christmas[today],
                self.similar.share(view.holiday),
                self.similar.share(christmas)[:, :1],
                np.sin(turns),
                np.cos(turns),
            ]
        )
