"""The calendar as inputs: what kind of day it is, and what kinds lie around it."""

from dataclasses import dataclass
from datetime import UTC, date, datetime, time
from functools import cache, lru_cache

import numpy as np

from forecasting.core.arrays import Array, Indices, Mask
from forecasting.data.calendar import ONE_DAY, Calendar, Days, days_from
from forecasting.data.clock import zone_named
from forecasting.data.view import View
from forecasting.methods.auto.layout import holiday_name

YEAR = 365.25
SATURDAY = 5
WORKED, FREE_SATURDAY, REST = range(3)
# People follow summer time even where the meter does not. Tuning finds which rule matters.
SUMMER_TIME_RULES = ("Europe/London", "America/New_York", "Australia/Melbourne")


@dataclass(frozen=True, eq=False)
class CalendarInputs:
    """A row for each day of the data."""

    inputs: Array
    groups: list[str]  # the group of each input
    special: Array  # 1 on a holiday, fading over the days around it
    kinds: Indices


def calendar_inputs(view: View, holidays: list[str]) -> CalendarInputs:
    """With an input for each of the named holidays."""
    return _calendar_inputs(view.calendar, view.first_day, len(view.days.dates), tuple(holidays))


@lru_cache(maxsize=16)  # every origin, member and series of one calendar asks for the same
def _calendar_inputs(
    calendar: Calendar, first_day: date, count: int, names: tuple[str, ...]
) -> CalendarInputs:
    days = days_from(calendar, first_day, count)
    kinds = np.where((days.weekday == SATURDAY) & ~days.holiday, FREE_SATURDAY, REST) * days.off
    groups = _kind_groups(calendar, days, kinds == REST) | _season_groups(days)
    called = [holiday_name(calendar.holidays.get(day, "")) for day in days.dates.tolist()]
    groups["holiday name"] = [np.equal(called, name) for name in names]
    (special,) = groups.pop("special")
    inputs = np.array([each for group in groups.values() for each in group], float).T
    named = [name for name, group in groups.items() for _ in group]
    return CalendarInputs(np.ascontiguousarray(inputs), named, special, kinds)


def _kind_groups(calendar: Calendar, days: Days, rest: Mask) -> dict[str, list[np.ndarray]]:
    off, holiday = days.off, days.holiday
    weekend = np.isin(days.weekday, list(calendar.weekend))
    lost, made_up = holiday & ~weekend, weekend & ~off
    to_new_year = ((days.dates + 180 * ONE_DAY).astype("datetime64[Y]") - days.dates).astype(int)
    year_end = (to_new_year >= 0) & (to_new_year <= 8)
    bridge = ~off & _ago(off, 1) & _ago(off, -1)
    around = [holiday, 0.6 * _ago(holiday, 1), 0.4 * _ago(holiday, 2), 0.4 * _ago(holiday, -1)]
    around += [0.6 * ((to_new_year >= -2) & (to_new_year <= 10)), 0.5 * made_up]
    return {
        "weekday": [days.weekday == weekday for weekday in range(7)],
        "day off": [off, rest],
        "day off before": [_ago(off, 1), _ago(rest, 1)],
        "holiday": [holiday, lost, _ago(lost, 1), _ago(holiday, 1), _ago(holiday, -1)],
        "near holiday": [
            *(_ago(lost, 2), _ago(lost, 7), made_up, _ago(made_up, 1), _ago(off, -1), bridge),
        ],
        "year end": [
            *(year_end, year_end & ~off, (to_new_year >= -1) & (to_new_year <= 7) & ~_ago(off, 1)),
            *(to_new_year == 7, np.isin(to_new_year, (1, 8))),
        ],
        "special": [np.max(around, axis=0)],
    }


def _season_groups(days: Days) -> dict[str, list[np.ndarray]]:
    angle = 2 * np.pi * days.dates.astype(int) / YEAR
    today, yesterday, last_week = (
        np.array([_summer_time(day) for day in (days.dates - lag * ONE_DAY).tolist()]).T
        for lag in (0, 1, 7)
    )
    return {
        "season": [np.sin(angle), np.cos(angle)],
        "half season": [np.sin(2 * angle), np.cos(2 * angle)],
        "summer time": list(today),
        "clock change": list(today - yesterday),
        "recent clock change": list(today - last_week),
    }


def _ago(flags: Mask, days: int) -> Mask:
    return flags.take(np.arange(len(flags)) - days, mode="clip")


@cache
def _summer_time(day: date) -> tuple[float, ...]:
    noon = datetime.combine(day, time(12), UTC)
    return tuple(float(bool(noon.astimezone(zone_named(zone)).dst())) for zone in SUMMER_TIME_RULES)
