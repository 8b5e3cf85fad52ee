"""Which days to ask for, given what has been fetched before."""

from collections.abc import Iterator, Sequence
from datetime import date, timedelta
from typing import NamedTuple

import numpy as np

from forecasting.data.dataset import DAY, Dataset
from forecasting.data.feeds.fetched import FetchedWeather
from forecasting.data.feeds.locations import Location
from forecasting.data.feeds.open_meteo import (
    FIRST_HISTORY,
    FIRST_PAST_FORECAST,
    FORECAST_DAYS,
    Kind,
    names_for,
)

LATE_DAYS = 7  # a gap in history that is younger than this may yet be filled
PAST_FORECAST_DAYS = 366
LONGEST_REQUEST_DAYS = 370
# A local day lies across two UTC days, and its last step is interpolated from the next hour.
MARGIN = DAY


class Wanted(NamedTuple):
    place: Location
    kind: Kind
    first_day: date
    days: int


def missing_days(
    data: Dataset, places: Sequence[Location], held: Sequence[FetchedWeather], today: date
) -> list[Wanted]:
    """The most needed first, in case the service stops answering. `today` is in UTC."""
    load_end = data.time(data.end).date()
    reach = load_end + FORECAST_DAYS * DAY
    coming, history, past = [], [], []
    for place in places:
        last = min(reach, today - DAY)
        days = _days(max(data.first_day, FIRST_HISTORY + MARGIN), last)
        days -= _held(held, place, "history")
        history += [Wanted(place, "history", *run) for run in _runs(days, today - DAY)]
        if reach >= today:
            recent = [(today - day + MARGIN).days for day in days if (today - day).days < LATE_DAYS]
            back = max(recent, default=0)
            coming.append(Wanted(place, "forecast", today - back * DAY, back + FORECAST_DAYS))
        first = max(data.first_day, load_end - PAST_FORECAST_DAYS * DAY, FIRST_PAST_FORECAST)
        days = _days(first, min(load_end, today)) - _held(held, place, "past forecasts")
        days -= {fetched.at.date() for fetched in held if place in fetched.places} | {today}
        past += [Wanted(place, "past forecasts", *run) for run in _runs(days, today)]
    return [*coming, *history, *past]


def _days(first: date, last: date) -> set[date]:
    return {first + timedelta(day) for day in range((last - first).days + 1)}


def _held(held: Sequence[FetchedWeather], place: Location, kind: Kind) -> set[date]:
    """Days with every temperature, or with gaps that are there to stay."""
    days = set()
    for fetched in held:
        for answer in (a for a in fetched.answers if (a.place, a.kind) == (place, kind)):
            values = answer.values.get(names_for(kind)[0], np.full(24 * answer.days, np.nan))
            for number, hours in enumerate(values.reshape(-1, 24)):
                day = answer.first_day + number * DAY
                if np.isfinite(hours).all() or (fetched.at.date() - day).days >= LATE_DAYS:
                    days.add(day)
    return days


def _runs(days: set[date], latest: date) -> Iterator[tuple[date, int]]:
    """The first day and the length of each request, the newest first."""
    wide = {day + side * MARGIN for day in days for side in (-1, 0, 1)}
    left = sorted(day for day in wide if day <= latest)
    while left:
        first, length = left.pop(), 1
        while left and left[-1] == first - DAY and length < LONGEST_REQUEST_DAYS:
            first, length = left.pop(), length + 1
        yield first, length
