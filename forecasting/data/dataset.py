"""Load and its factors on a regular grid of whole local days."""

import hashlib
from collections.abc import Mapping
from dataclasses import dataclass, field, fields, replace
from datetime import date, datetime, timedelta
from functools import cached_property
from typing import Any, Literal, NamedTuple, Self

import numpy as np
import pandas as pd

from forecasting.core.arrays import Array, Mask, read_only
from forecasting.core.displayable import Displayable
from forecasting.core.errors import DataError
from forecasting.data.archive import Archive
from forecasting.data.calendar import Calendar, Dates
from forecasting.data.cleaning import Cleaned, clean_factor, clean_load
from forecasting.data.read_options import ReadOptions

DAY = timedelta(days=1)
WEEK = 7
UNMETERED_SHARE = 0.02  # of the days; a time of day with no more readings has no meter
INDICATOR = "0 or 1"  # the unit of a column that stands for one category of another

FactorKind = Literal[
    "temperature", "dew_point", "humidity", "wind", "solar", "rain", "weather",
    "calendar", "price", "economy", "other",
]  # fmt: skip
TEMPERATURES = ("temperature", "dew_point")
CONTINUOUS_WEATHER = (*TEMPERATURES, "humidity", "wind", "solar")  # it can be interpolated
WEATHER_KINDS = (*CONTINUOUS_WEATHER, "rain", "weather")


class MeterReading(NamedTuple):
    time: datetime
    value: float


@dataclass(frozen=True, eq=False)
class Factor:
    """A column beside the load, in the file's unit. NaN where it was not observed."""

    values: Array
    known_ahead: bool = False
    kind: FactorKind = "other"
    unit: str = ""  # temperatures are in "°C" or "°F"
    categories: tuple[str, ...] = ()  # if any, the values are positions in this tuple
    pace: int = 1  # steps between the readings that the values were interpolated or held from
    stations: Mapping[str, float] = field(default_factory=dict)  # the columns it is a mix of

    def __post_init__(self) -> None:
        read_only(self.values)

    @property
    def is_known_weather(self) -> bool:
        """Numeric weather that is known ahead."""
        return self.known_ahead and self.kind in WEATHER_KINDS and not self.categories

    @property
    def celsius(self) -> Array:
        return (self.values - 32) / 1.8 if self.unit == "°F" else self.values


@dataclass(frozen=True, eq=False, repr=False)
class Dataset(Displayable):
    """Immutable. Every array starts at midnight on `first_day` and covers whole days.

    The grid is the wall clock, with the same slots every day; a stamp is the start of its
    interval. `load` keeps the original values, with NaN where none was observed, as in the
    trailing slots that hold only a weather forecast.

    A factor or a published forecast may have an archive of issues. Where nothing was observed,
    its own values are the last that were issued.
    """

    first_day: date
    step: timedelta
    load: Array
    factors: Mapping[str, Factor] = field(default_factory=dict)
    calendar: Calendar = field(default_factory=Calendar)
    rivals: Mapping[str, Array] = field(default_factory=dict)  # a publisher's own forecasts
    excluded: tuple[tuple[datetime, datetime], ...] = ()  # [start, stop) spans to distrust
    name: str = "load"
    unit: str = ""
    timezone: str | None = None
    synthetic: bool = False
    options: ReadOptions = field(default_factory=ReadOptions)  # how rows that follow are read
    meter_reading: MeterReading | None = None  # a running meter's last, where the next gain starts
    archives: Mapping[str, Archive] = field(default_factory=dict)  # by column

    def __post_init__(self) -> None:
        if DAY % self.step:
            raise DataError(f"A step of {self.step} does not divide the day.")
        columns = [factor.values for factor in self.factors.values()] + [*self.rivals.values()]
        if len(self.load) % self.slots or any(len(c) != len(self.load) for c in columns):
            raise ValueError("Every column must cover the same whole days.")
        if np.isnan(self.load).all():
            raise DataError("The load column holds no numbers.")
        read_only(self.load)

    def __getstate__(self) -> dict[str, Any]:
        """Leave derived arrays behind when sent to a worker."""
        return {item.name: getattr(self, item.name) for item in fields(self)}

    @property
    def slots(self) -> int:
        """Steps in a day."""
        return DAY // self.step

    @property
    def step_seconds(self) -> int:
        return int(self.step.total_seconds())

    @property
    def days(self) -> int:
        return len(self.load) // self.slots

    @cached_property
    def start(self) -> int:
        """The position of the first observed load."""
        return int(np.argmin(np.isnan(self.load)))

    @cached_property
    def end(self) -> int:
        """The position just after the last observed load."""
        return int(np.flatnonzero(~np.isnan(self.load))[-1]) + 1

    @property
    def dates(self) -> Dates:
        return np.datetime64(self.first_day) + np.arange(self.days)

    @cached_property
    def timestamps(self) -> pd.DatetimeIndex:
        return self.times(0, len(self.load))

    def time(self, position: int) -> pd.Timestamp:
        return pd.Timestamp(self.first_day) + int(position) * self.step

    def times(self, start: int, stop: int) -> pd.DatetimeIndex:
        """Stamps for a range of positions, which may run past the data."""
        return pd.date_range(self.time(start), periods=stop - start, freq=self.step)

    def position(self, moment: date | datetime) -> int:
        return int((pd.Timestamp(moment) - pd.Timestamp(self.first_day)) // self.step)

    @cached_property
    def admitted(self) -> Array:
        """The load without the spans that the user excluded."""
        load = self.load.copy()
        for start, stop in self.excluded:
            load[max(self.position(start), 0) : max(self.position(stop), 0)] = np.nan
        return read_only(load)

    @cached_property
    def cleaned(self) -> Cleaned:
        """The load with faults flagged and filled; no day depends on a later one."""
        return clean_load(self.admitted, self.slots)

    @cached_property
    def cleaned_factors(self) -> Mapping[str, Cleaned]:
        return {
            name: clean_factor(factor.values, self.slots, factor.kind, factor.unit)
            for name, factor in self.factors.items()
            if not factor.categories
        }

    @cached_property
    def metered(self) -> Mask:
        """For each time of day, whether it has readings at all. A shop's nights may have none."""
        seen = ~np.isnan(self.load).reshape(-1, self.slots)
        days = int(seen.any(axis=1).sum())
        return read_only((seen.sum(axis=0) > UNMETERED_SHARE * days) | (days < WEEK))

    @property
    def trusted(self) -> Mask:
        return self.cleaned.trusted

    @cached_property
    def actual(self) -> Array:
        """What forecasts are scored against: NaN wherever the load is missing or flagged."""
        return read_only(np.where(self.trusted, self.load, np.nan))

    def trusted_values(self, factor: str) -> Array:
        """As `actual`, for a numeric factor."""
        return np.where(self.cleaned_factors[factor].trusted, self.factors[factor].values, np.nan)

    @cached_property
    def digest(self) -> str:
        """Identifies the whole content, for caches and reports."""
        calendar = self.calendar
        described = (
            (self.first_day, self.step, self.excluded, self.unit, self.timezone, list(self.rivals)),
            (
                sorted(calendar.holidays.items()),
                sorted(calendar.workdays),
                sorted(calendar.weekend),
            ),
            [(n, f.known_ahead, f.kind, f.unit, f.categories) for n, f in self.factors.items()],
        )
        digest = hashlib.sha256(repr(described).encode())
        for values in (
            self.load,
            *(f.values for f in self.factors.values()),
            *self.rivals.values(),
        ):
            digest.update(np.ascontiguousarray(values, dtype=float).data)
        for name, archive in self.archives.items():
            for issue in archive:
                digest.update(repr((name, issue.at, issue.start, issue.is_stated)).encode())
                digest.update(np.ascontiguousarray(issue.values, dtype=float).data)
        return digest.hexdigest()[:16]

    def with_factors(self, factors: Mapping[str, Factor]) -> Self:
        """A copy in which these factors are replaced or added."""
        return replace(self, factors={**self.factors, **factors})

    def cleaned_as(self, other: Dataset) -> Self:
        """Itself, spared the cleaning of its load if the other has the same."""
        if self.step == other.step and np.array_equal(
            self.admitted, other.admitted, equal_nan=True
        ):
            vars(self).setdefault("cleaned", other.cleaned)
        return self

    def between(self, start_day: int, stop_day: int) -> Self:
        """A range of days, by number. Days before the start or past the end are added, empty."""

        def cut(values: Array) -> Array:
            kept = values[max(start_day, 0) * self.slots : stop_day * self.slots]
            before = max(-start_day, 0) * self.slots
            after = (stop_day - start_day) * self.slots - before - len(kept)
            return np.pad(kept, (before, after), constant_values=np.nan)

        return replace(
            self,
            first_day=self.first_day + start_day * DAY,
            load=cut(self.load),
            factors={n: replace(f, values=cut(f.values)) for n, f in self.factors.items()},
            rivals={name: cut(values) for name, values in self.rivals.items()},
        )
