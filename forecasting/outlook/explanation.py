"""Why the forecast is what it is: similar past days, and the steps from a normal day to this."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from forecasting.core.arrays import Array, Indices, Mask
from forecasting.data.view import View
from forecasting.methods.run import Run
from forecasting.outlook.outlook import Outlook
from forecasting.outlook.risk import Day
from forecasting.outlook.weather_error import is_weather

YEAR = 365.25
SEASON_DAYS = 21  # either side of the date, in every year
WEATHER_DAYS = 10
# Each of these differences makes a past day as unlike as any other does.
UNLIKE_CELSIUS, UNLIKE_SEASON_DAYS, UNLIKE_YEARS = 2.0, 45.0, 2.0
UNLIKE_SPREAD = 0.5  # of the load's other changes from day to day, for the effect of sun and wind
SUN_AND_WIND = ("solar", "wind", "weather")  # the last holds cloud cover
RESPONSE_DAYS = 120
RIDGE = 0.05  # a day, so that a column which only echoes the temperature gets little weight


@dataclass(frozen=True, eq=False)
class SimilarDay:
    date: pd.Timestamp
    load: Array  # the whole day
    holiday: bool
    warmest: float | None  # °C


@dataclass(frozen=True)
class Waterfall:
    """At the time of the day's peak. The figures add up to the forecast."""

    time: pd.Timestamp
    normal: float  # the mean of all days at this time of year
    calendar: float  # how this kind of day differs from that mean
    weather: float  # the model's response to this weather, as against the season's
    recent_level: float  # the rest: what the latest days suggest
    reconciling: float  # with a fleet's total


def similar_days(outlook: Outlook, day: Day, count: int = 5) -> list[SimilarDay]:
    """Past days of the same kind, nearest first in weather, season and age."""
    view, number = outlook.run_at(day.start).view, day.start // outlook.data.slots
    past = _finished_days(view)
    distance = (_season_gap(past, number) / UNLIKE_SEASON_DAYS) ** 2
    distance += ((number - past) / YEAR / UNLIKE_YEARS) ** 2
    distance += 100 * (view.day_off[past] != view.day_off[number])
    other_weekday = view.weekday[past] != view.weekday[number]
    distance += 2 * ~_same_kind(view, past, number) + 0.2 * other_weekday
    daily = None if view.temperature is None else view.temperature.reshape(-1, view.slots)
    if daily is not None:
        distance += np.mean((daily[past] - daily[number]) ** 2, axis=1) / UNLIKE_CELSIUS**2
        eve = daily.mean(axis=1)
        distance += ((eve[np.maximum(past - 1, 0)] - eve[number - 1]) / (2 * UNLIKE_CELSIUS)) ** 2
    distance += _sun_and_wind_gap(view, past, number)
    return [
        SimilarDay(
            pd.Timestamp(view.dates[found]),
            view.load[found * view.slots : (found + 1) * view.slots],
            bool(view.holiday[found]),
            None if daily is None else float(daily[found].max()),
        )
        for found in past[np.argsort(distance)[:count]]
    ]


def waterfall(outlook: Outlook, day: Day) -> Waterfall:
    """From a normal day to this one, at the time of its peak."""
    position = day.start + int(day.forecast.argmax())
    step = position - outlook.origin
    run = outlook.run_at(position)
    view, (number, slot) = run.view, divmod(position, outlook.data.slots)
    past = _finished_days(view)
    gap = _season_gap(past, number)
    season = past[gap <= max(SEASON_DAYS, gap.min() + 6)]
    loads, alike = view.load[season * view.slots + slot], _same_kind(view, season, number)
    if not alike.any():
        alike = view.day_off[season] == view.day_off[number]
    alike |= not alike.any()
    normal, typical = loads.mean(), loads[alike].mean()
    in_season, in_alike = (_in_the_weather_of(run, days)[step] for days in (season, season[alike]))
    # The few days of this kind may have had unusual weather, which is no effect of the calendar.
    calendar = typical - normal - (in_alike - in_season)
    weather, recent_level = run.forecast[step] - in_season, in_alike - typical
    return Waterfall(
        outlook.times[step], normal, calendar, weather, recent_level, outlook.reconciling[step]
    )


def _sun_and_wind_gap(view: View, past: Indices, number: int) -> Array | float:
    """How far each past day's sun and wind would move the load from this day's, squared.

    The load's response is fitted for each time of day, over the days nearest in season. So wind
    decides the choice at a wind park, and has no say in a town where it moves nothing.
    """
    factors = [f for f in view.known.values() if is_weather(f) and f.kind in SUN_AND_WIND]
    if not factors:
        return 0.0
    days = past[np.argsort(_season_gap(past, number), kind="stable")[:RESPONSE_DAYS]]

    def standard(values: Array) -> Array:
        """One row a time of day, and one column a day."""
        rows = values[: len(values) // view.slots * view.slots].reshape(-1, view.slots).T
        rows = rows - rows[:, days].mean(axis=1, keepdims=True)
        return rows / (rows[:, days].std() or 1)

    drivers = np.stack([standard(f.values) for f in factors], axis=-1)
    others = [view.day_off.repeat(view.slots).astype(float)]
    others += [] if view.temperature is None else [view.temperature, view.temperature**2]
    controls = np.stack([standard(values)[:, days] for values in others], axis=-1)
    inputs, load = np.dstack([drivers[:, days], controls]), standard(view.load)[:, days]
    penalty = len(days) * np.diag([RIDGE] * len(factors) + [1e-6] * len(others))
    slopes = np.linalg.solve(inputs.mT @ inputs + penalty, inputs.mT @ load[..., None])
    effect = (drivers @ slopes[:, : len(factors)])[..., 0]
    unlike = UNLIKE_SPREAD * (load - effect[:, days]).std() or 1
    return np.mean((effect[:, past] - effect[:, [number]]) ** 2, axis=0) / unlike**2


def _in_the_weather_of(run: Run, days: Indices) -> Array:
    """The mean forecast over those days' weather, from their coldest to their hottest.

    Load rises in heat and in cold alike, so the forecast for their mean weather would be too low.
    """
    view = run.view
    weather = {n: f.values.reshape(-1, view.slots) for n, f in view.known.items() if is_weather(f)}
    if not weather:
        return run.forecast
    if view.temperature is not None:
        days = days[np.argsort(view.temperature.reshape(-1, view.slots)[days].mean(axis=1))]
    chosen = days[((np.arange(WEATHER_DAYS) + 0.5) / WEATHER_DAYS * len(days)).astype(int)]
    slots = np.arange(view.origin, next(iter(weather.values())).size) % view.slots
    views = (
        view.with_ahead({n: rows[day, slots] for n, rows in weather.items()}) for day in chosen
    )
    return np.mean([run.predict(other) for other in views], axis=0)


def _finished_days(view: View) -> Indices:
    """Past days, leaving out those that were mostly filled in while there are others."""
    days = view.origin // view.slots
    seen = view.trusted[: days * view.slots].reshape(days, -1).mean(axis=1)
    return np.flatnonzero(seen >= min(0.9, np.median(seen[seen > 0])))


def _season_gap(days: Indices, number: int) -> Array:
    return np.abs((days - number + YEAR / 2) % YEAR - YEAR / 2)


def _same_kind(view: View, days: Indices, number: int) -> Mask:
    """Workdays are one kind, holidays another, and each day of the weekend its own."""
    kind = np.select([~view.day_off, view.holiday], [-1, -2], view.weekday)
    return kind[days] == kind[number]
