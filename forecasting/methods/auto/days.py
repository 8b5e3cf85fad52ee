"""The calendar as inputs: what kind of day it is, and what kinds lie around it."""

from datetime import UTC, date, datetime, time
from functools import cache

import numpy as np

from forecasting.core.arrays import Array, Indices, Mask
from forecasting.data.clock import zone_named
from forecasting.data.view import View
from forecasting.methods.auto.layout import holiday_name

YEAR = 365.25
SATURDAY, SUNDAY = 5, 6
# People follow summer time even where the meter does not. Tuning finds which rule matters.
SUMMER_TIME_RULES = ("Europe/London", "America/New_York", "Australia/Melbourne")


def day_kinds(view: View) -> Indices:
    """For each day of the view: 0 if worked, 1 for a free Saturday, 2 for other days off."""
    return view.day_off * (2 - ((view.weekday == SATURDAY) & ~view.holiday))


def calendar_inputs(view: View, days: Indices, names: list[str]) -> dict[str, Array]:
    """Groups of inputs for each of some days, given by number; inputs run along the last axis.

    `special` is 1 on a holiday and fades over the days around it.
    """
    days, back = np.unique(days, return_inverse=True)

    def on(flags: Mask | Indices, lag: int = 0) -> Array:
        return flags[np.maximum(days - lag, 0)].astype(float)

    dates, off, holiday = view.dates[days], view.day_off, view.holiday
    rest = day_kinds(view) == 2
    weekend = np.isin(view.weekday, list(view.calendar.weekend))
    lost, made_up = holiday & ~weekend, weekend & ~off
    to_new_year = ((dates + 180).astype("datetime64[Y]") - dates).astype(int)
    year_end = (to_new_year >= 0) & (to_new_year <= 8)
    angle = 2 * np.pi * dates.astype(int) / YEAR
    summer = [np.array([_summer_time(day) for day in (dates - lag).tolist()]) for lag in (0, 1, 7)]
    called = [holiday_name(view.calendar.holidays.get(day, "")) for day in dates.tolist()]
    around = [on(holiday), 0.6 * on(holiday, 1), 0.4 * on(holiday, 2), 0.4 * on(holiday, -1)]
    around += [0.6 * ((to_new_year >= -2) & (to_new_year <= 10)), 0.5 * on(made_up)]
    groups = {
        "weekday": [on(view.weekday) == weekday for weekday in range(7)],
        "day off": [on(off), on(rest)],
        "day off before": [on(off, 1), on(rest, 1)],
        "holiday": [on(holiday), on(lost), on(lost, 1), on(holiday, 1), on(holiday, -1)],
        "near holiday": [
            *(on(lost, 2), on(lost, 7), on(made_up), on(made_up, 1), on(off, -1)),
            on(~off) * on(off, 1) * on(off, -1),
        ],
        "year end": [
            *(
                year_end,
                year_end * on(~off),
                (to_new_year >= -1) * (to_new_year <= 7) * on(~off, 1),
            ),
            *(to_new_year == 7, np.isin(to_new_year, (1, 8))),
        ],
        "season": [np.sin(angle), np.cos(angle)],
        "half season": [np.sin(2 * angle), np.cos(2 * angle)],
        "summer time": list(summer[0].T),
        "clock change": list((summer[0] - summer[1]).T),
        "recent clock change": list((summer[0] - summer[2]).T),
        "holiday name": [np.equal(called, name) for name in names],
        "special": [np.max(around, axis=0)],
    }
    return {name: np.array(group, float).T[back] for name, group in groups.items() if group}


@cache
def _summer_time(day: date) -> tuple[float, ...]:
    noon = datetime.combine(day, time(12), UTC)
    return tuple(float(bool(noon.astimezone(zone_named(zone)).dst())) for zone in SUMMER_TIME_RULES)
