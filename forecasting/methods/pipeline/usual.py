"""What a series usually does around an origin, judged by similar recent days."""

from dataclasses import dataclass
from math import ceil
from typing import Self

import numpy as np

from forecasting.core.arrays import Array, Indices
from forecasting.data.view import View

EARLIER_DAYS = 14
HALF_LIFE_DAYS = 3
OTHER_TYPE = 0.02  # how much a workday says about a day off, or the reverse
OTHER_EVE = 0.2  # the same, where only the days before them differ
OTHER_WEEKDAY = 0.5
SUNDAY = 6


@dataclass(frozen=True, eq=False)
class Spans:
    """Stretches of time [start, stop), in steps from an origin."""

    starts: Indices
    stops: Indices

    @classmethod
    def even(cls, start: int, stop: int, count: int) -> Self:
        edges = start + np.arange(count + 1) * (stop - start) // count
        return cls(edges[:-1], edges[1:])

    @classmethod
    def receding(cls, length: int, count: int) -> Self:
        """The `length` steps before the origin, oldest first, ever finer towards it."""
        ages = np.maximum(np.geomspace(1, length, count).round(), np.arange(1, count + 1))
        edges = -np.append(ages[::-1], 0).astype(int)
        return cls(edges[:-1], edges[1:])

    def means(self, curves: Array, origin: int) -> Array:
        """Of rows that end where the last span does, with their origin at a column."""
        return np.add.reduceat(curves, origin + self.starts, axis=1) / (self.stops - self.starts)


class SimilarDays:
    """For each origin, and each 24 hours ahead of it, weights on the two weeks before.

    An earlier day counts for more if it is recent, of the same type, follows the same type of
    day and falls on the same weekday. Nothing from the origin on gets any weight.
    """

    def __init__(self, view: View, origins: Indices) -> None:
        self.origins, self.slots = origins, view.slots
        ahead = np.arange(ceil(view.horizon / view.slots))[:, None]
        starts = origins[:, None, None] + ahead * view.slots  # (origins, days ahead, 1)
        ends = np.minimum(starts + view.slots, origins[:, None, None] + view.horizon) - 1
        self._lags = ahead + np.arange(1, EARLIER_DAYS + 1)
        weekday = np.where(view.holiday, SUNDAY, view.weekday)

        def likeness(kinds: np.ndarray, positions: Indices, otherwise: float) -> Array:
            day = positions // view.slots
            return np.where(kinds[day] == kinds[_wrapped(day - self._lags, 7)], 1, otherwise)

        weights = 0.5 ** (self._lags / HALF_LIFE_DAYS)
        weights = weights * likeness(view.day_off, starts - view.slots, OTHER_EVE)
        for edge in (starts, ends):  # 24 hours may lie across two days
            weights *= likeness(view.day_off, edge, OTHER_TYPE**0.5)
            weights *= likeness(weekday, edge, OTHER_WEEKDAY**0.5)
        self._weights = weights / weights.sum(axis=2, keepdims=True)
        self._days = _wrapped(starts // view.slots - self._lags, 7)

    def share(self, flags: np.ndarray) -> Array:
        """How much of the weight is on flagged days: (origins, days ahead)."""
        return (self._weights * flags[self._days]).sum(axis=2)

    def means(self, values: Array, spans: Spans, days_back: int = 0) -> Array:
        """The series over each span, or over the same hours some days earlier."""
        starts = self.origins[:, None] + spans.starts - days_back * self.slots
        widths = spans.stops - spans.starts
        return _Totals(values, starts.min(), (starts + widths).max(), self.slots).means(
            starts, widths
        )

    def usual(self, values: Array, spans: Spans) -> Array:
        """The weighted mean of the series over the same hours of the earlier days."""
        ahead = np.maximum(spans.stops - 1, 0) // self.slots
        starts, widths = self.origins[:, None] + spans.starts, spans.stops - spans.starts
        lags = self._lags[ahead] * self.slots
        stop = (starts + widths - lags[:, 0]).max()
        totals = _Totals(values, starts.min() - lags.max(), stop, self.slots)
        usual = np.zeros(starts.shape)
        for day in range(EARLIER_DAYS):
            usual += self._weights[:, ahead, day] * totals.means(starts - lags[:, day], widths)
        return usual

    def departures(self, values: Array, spans: Spans) -> Array:
        """The series less its usual value: exactly zero if it repeats, not rounding error."""
        means = self.means(values, spans)
        departures = means - self.usual(values, spans)
        return np.where(np.abs(departures) > 1e-9 * np.abs(means).max(), departures, 0)


class _Totals:
    """Running totals over part of a series, from which any span's mean is one subtraction."""

    def __init__(self, values: Array, start: int, stop: int, slots: int) -> None:
        part = values[_wrapped(np.arange(start, stop), 7 * slots)]
        self._start, self._level = start, part[0]
        self._totals = np.append(0, (part - self._level).cumsum())

    def means(self, starts: Indices, widths: Indices) -> Array:
        starts = starts - self._start
        return self._level + (self._totals[starts + widths] - self._totals[starts]) / widths


def _wrapped(positions: Indices, week: int) -> Indices:
    """The first week stands in for the time before the data begin."""
    return np.where(positions < 0, positions % week, positions)
