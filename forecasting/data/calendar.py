"""Holidays and make-up workdays. The calendar is always known ahead."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from datetime import date, datetime, timedelta
from functools import cached_property, lru_cache
from typing import Self

import numpy as np
from numpy.typing import NDArray

from forecasting.core.arrays import Indices, Mask, read_only

Dates = NDArray[np.datetime64]
ONE_DAY = np.timedelta64(1, "D")
WEEKDAYS = ("Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun")


def date_from_number(days_since_1970: int) -> date:
    return date(1970, 1, 1) + timedelta(int(days_since_1970))


def datetime_from_seconds(seconds_since_1970: int) -> datetime:
    """To the minute."""
    return datetime(1970, 1, 1) + timedelta(minutes=int(seconds_since_1970) // 60)


def weekdays(dates: Dates) -> Indices:
    """Monday is 0."""
    return (_numbers(dates) + 3) % 7  # 1970 began on a Thursday


def months(dates: Dates) -> Indices:
    """January is 1."""
    return dates.astype("datetime64[M]").astype(np.int64) % 12 + 1


@dataclass(frozen=True)
class Calendar:
    holidays: Mapping[date, str] = field(default_factory=dict)  # the name may be empty
    workdays: frozenset[date] = frozenset()  # weekend days that are worked
    weekend: frozenset[int] = frozenset({5, 6})
    country: str | None = None

    def __hash__(self) -> int:
        return hash((len(self.holidays), self.workdays, self.weekend, self.country))

    def edited(self, holidays: Iterable[date] = (), workdays: Iterable[date] = ()) -> Self:
        """A copy in which the given days are holidays, or are worked."""
        off, worked = set(holidays), set(workdays)
        names = dict.fromkeys(off, "") | dict(self.holidays)
        worked_weekends = {day for day in worked if day.weekday() in self.weekend}
        return type(self)(
            {day: name for day, name in names.items() if day not in worked},
            (self.workdays - off) | worked_weekends,
            self.weekend,
            self.country,
        )

    def is_holiday(self, dates: Dates) -> Mask:
        return np.isin(_numbers(dates), self._holiday_numbers)

    def is_make_up_workday(self, dates: Dates) -> Mask:
        return np.isin(_numbers(dates), _numbers([*self.workdays]))

    def is_day_off(self, dates: Dates) -> Mask:
        weekend = np.isin(weekdays(dates), list(self.weekend))
        return (weekend | self.is_holiday(dates)) & ~self.is_make_up_workday(dates)

    @cached_property
    def _holiday_numbers(self) -> Indices:
        return _numbers([*self.holidays])


@dataclass(frozen=True, eq=False)
class Days:
    """A calendar over a run of days, with one entry a day in each array."""

    dates: Dates
    weekday: Indices
    holiday: Mask
    off: Mask


@lru_cache(maxsize=16)
def days_from(calendar: Calendar, first_day: date, count: int) -> Days:
    dates = np.datetime64(first_day) + np.arange(count)
    holiday, off = read_only(calendar.is_holiday(dates)), read_only(calendar.is_day_off(dates))
    return Days(read_only(dates), read_only(weekdays(dates)), holiday, off)


def _numbers(days: Dates | list[date]) -> Indices:
    """Days since 1970."""
    return np.asarray(days, dtype="datetime64[D]").astype(np.int64)
