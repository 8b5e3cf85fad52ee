"""What a method may see: a Dataset cut at one origin."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from datetime import date, timedelta
from functools import cached_property
from math import ceil
from typing import Self

import numpy as np
import pandas as pd

from forecasting.core.arrays import Array, Indices, Mask, mean_of, read_only
from forecasting.data.calendar import Calendar, Dates, Days, days_from
from forecasting.data.cleaning import Cleaned, clean_factor, clean_load, doubted_level
from forecasting.data.dataset import DAY, INDICATOR, Dataset, Factor
from forecasting.data.foresight import Foresight, foresight, published_at

CALENDAR_MARGIN = 14  # days past the horizon, so that a method can see a holiday coming
CALENDAR_BLOCK = 128  # days
CONTEXT_DAYS = 60  # history against which an unfinished day is cleaned


@dataclass(frozen=True, eq=False)
class View:
    """Read-only, numeric and free of NaN. Position 0 is midnight on `first_day`.

    The load and past-only factors stop at the origin. Known-ahead factors run to the end of the
    horizon's last day. Positions mean the same in every view of a Dataset; a later view only
    appends to the whole days of an earlier one, and may have more factors, never fewer.
    Where a factor's forecasts are kept, its future is what had been issued by then, so a later
    view has other values there.
    """

    first_day: date
    step: timedelta
    load: Array
    trusted: Mask  # false where the load was filled in
    factors: Mapping[str, Factor]
    calendar: Calendar
    horizon: int  # steps to forecast
    stride: int  # steps between origins: a day, or a divisor of it for short horizons
    doubted_level: float = 1.0  # the latest readings over their filling, while they may be real
    published: Mapping[str, Array] = field(default_factory=dict)  # others' forecasts; may hold NaN

    @property
    def origin(self) -> int:
        """The position of the first step to forecast."""
        return len(self.load)

    @cached_property
    def slots(self) -> int:
        return DAY // self.step

    @property
    def time(self) -> pd.Timestamp:
        return pd.Timestamp(self.first_day) + self.origin * self.step

    @property
    def known(self) -> dict[str, Factor]:
        return {name: factor for name, factor in self.factors.items() if factor.known_ahead}

    @property
    def ahead(self) -> dict[str, Array]:
        """Known-ahead factors over the horizon."""
        span = slice(self.origin, self.origin + self.horizon)
        return {name: factor.values[span] for name, factor in self.known.items()}

    @cached_property
    def temperature(self) -> Array | None:
        """The mean of the known-ahead temperature columns in °C, past and ahead."""
        columns = [f.celsius for f in self.known.values() if f.kind == "temperature"]
        return mean_of(columns) if columns else None

    @cached_property
    def days(self) -> Days:
        """The calendar to well past the horizon, so that many views share one."""
        blocks = ceil(self._day_count / CALENDAR_BLOCK)
        return days_from(self.calendar, self.first_day, blocks * CALENDAR_BLOCK)

    @property
    def dates(self) -> Dates:
        """One entry a day, as in the arrays below: index them with `position // slots`."""
        return self.days.dates[: self._day_count]

    @property
    def weekday(self) -> Indices:
        return self.days.weekday[: self._day_count]

    @property
    def holiday(self) -> Mask:
        return self.days.holiday[: self._day_count]

    @property
    def day_off(self) -> Mask:
        return self.days.off[: self._day_count]

    @cached_property
    def _day_count(self) -> int:
        return (self.origin + self.horizon) // self.slots + CALENDAR_MARGIN

    def past_origins(self, lookback: int, limit: int | None = None) -> Indices:
        """Earlier origins to learn from, oldest first and at most the latest `limit`.

        Each has `lookback` steps before it, and its whole horizon before this origin.
        """
        latest = self.origin - ceil(self.horizon / self.stride) * self.stride
        return np.arange(latest, lookback - 1, -self.stride)[:limit][::-1]

    def with_ahead(self, changes: Mapping[str, Array]) -> Self:
        """The same past with other factor values from the origin on: a what-if."""
        factors = dict(self.factors)
        for name, ahead in changes.items():
            values = factors[name].values.copy()
            values[self.origin : self.origin + len(ahead)] = ahead
            factors[name] = replace(factors[name], values=values)
        return replace(self, factors=factors)


def view_at(
    data: Dataset, origin: int, horizon: int, stride: int | None = None, late: int = 0
) -> View:
    """Cut a Dataset just before position `origin`, for a forecast that is made `late` steps on."""
    slots = data.slots
    days = ceil((origin + horizon) / slots)
    if days > data.days:
        data = data.between(0, days)
    midnight = origin - origin % slots
    load, trusted = data.cleaned.values[:origin], data.trusted[:origin]
    flags = data.cleaned.flags[:origin]
    if midnight < origin:
        today = clean_load(_unfinished(data.admitted, origin, slots), slots)
        load = _with_today(load, today.values, slots)
        trusted = _with_today(trusted, today.trusted, slots)
        flags = _with_today(flags, today.flags, slots)
    factors = {
        name: numeric
        for column in data.factors
        for name, numeric in _numeric_factors(data, column, origin, days * slots, late)
    }
    stride, doubted = stride or slots, doubted_level(data.admitted[:origin], load, flags, slots)
    published = {name: published_at(data, name, origin, horizon, late) for name in data.rivals}
    return View(
        data.first_day, data.step, load, trusted, factors, data.calendar, horizon, stride, doubted,
        published,
    )  # fmt: skip


def _numeric_factors(
    data: Dataset, name: str, origin: int, stop: int, late: int
) -> Iterator[tuple[str, Factor]]:
    """A column as a method sees it. It appears once a finished day has shown it."""
    factor, slots = data.factors[name], data.slots
    midnight = origin - origin % slots
    stop = stop if factor.known_ahead else origin
    if factor.categories:
        codes = factor.values[:stop]
        seen = pd.unique(codes[:midnight])
        for code in seen[~np.isnan(seen)]:
            indicator = replace(
                factor, values=(codes == code).astype(float), unit=INDICATOR, categories=()
            )
            yield f"{name}={factor.categories[int(code)]}", indicator
        return
    cleaned: Cleaned = data.cleaned_factors[name]
    if not cleaned.trusted[:midnight].any():
        return
    values = cleaned.values[:stop]
    if factor.known_ahead and name in data.archives:
        values = _as_forecast(data, name, foresight(data, name, origin, stop, late))
    elif stop % slots:
        recent = _unfinished(factor.values, origin, slots)
        today = clean_factor(recent, slots, factor.kind, factor.unit)
        values = _with_today(values, today.values, slots)
    yield name, replace(factor, values=values)


def _as_forecast(data: Dataset, name: str, known: Foresight) -> Array:
    """The observed past and then the forecast. Days that nothing covers repeat the one before."""
    factor, slots = data.factors[name], data.slots
    midnight = known.start - known.start % slots
    first = max(midnight - CONTEXT_DAYS * slots, 0)
    past = data.cleaned_factors[name].values[:midnight]
    recent = np.concatenate([past[first:], factor.values[midnight : known.start], known.values])
    ahead = clean_factor(recent, slots, factor.kind, factor.unit).values[midnight - first :]
    return read_only(np.concatenate([past, ahead]))


def _unfinished(raw: Array, origin: int, slots: int) -> Array:
    """Recent days with today blank from the origin on, to be cleaned without its future."""
    start = max(origin // slots - CONTEXT_DAYS, 0) * slots
    if np.isnan(raw[start:origin]).all():
        start = 0
    return np.pad(raw[start:origin], (0, -origin % slots), constant_values=np.nan)


def _with_today(past: np.ndarray, recent: np.ndarray, slots: int) -> np.ndarray:
    elapsed = len(past) % slots
    return read_only(np.concatenate([past[:-elapsed], recent[-slots:][:elapsed]]))
