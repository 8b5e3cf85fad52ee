"""Open-Meteo's weather: what to ask for, and what an answer holds. All times are UTC."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import date, timedelta
from typing import Any, Literal, NamedTuple

import numpy as np

from forecasting.core.arrays import Array
from forecasting.data.clock import HOUR
from forecasting.data.dataset import FactorKind
from forecasting.data.feeds.locations import Location
from forecasting.data.feeds.server import FeedError

CREDIT, HOME = "Weather data by Open-Meteo.com", "https://open-meteo.com/"
TERMS = (
    "The data are under CC BY 4.0, and were interpolated to the load's clock and step. Places are "
    "from GeoNames. The free service is for non-commercial use only."
)
ATTRIBUTION = f"{CREDIT} ({HOME}). {TERMS}"
EPOCH = date(1970, 1, 1)
FIRST_HISTORY, FIRST_PAST_FORECAST = date(1940, 1, 1), date(2021, 3, 1)
FORECAST_DAYS = 10  # the longest outlook, in any zone
LEAD_DAYS = range(1, 8)

Kind = Literal["forecast", "history", "past forecasts"]


class Variable(NamedTuple):
    column: str
    kind: FactorKind
    unit: str
    is_mean: bool = False  # of the hour before its stamp


VARIABLES = {
    "temperature_2m": Variable("temperature", "temperature", "°C"),
    "relative_humidity_2m": Variable("humidity", "humidity", "%"),
    "wind_speed_10m": Variable("wind speed", "wind", "km/h"),
    "shortwave_radiation": Variable("solar radiation", "solar", "W/m²", is_mean=True),
}


@dataclass(frozen=True, eq=False)
class Answer:
    """Hourly values over whole days, under the service's names. NaN where it had none."""

    place: Location
    kind: Kind
    first_day: date
    days: int
    values: Mapping[str, Array]

    @property
    def first_hour(self) -> int:
        return hour_of(self.first_day)


def hour_of(day: date) -> int:
    """Hours since 1970."""
    return (day - EPOCH).days * 24


def previous(variable: str, lead_day: int) -> str:
    return f"{variable}_previous_day{lead_day}"


def known_ahead_hours(lead_day: int) -> int:
    """How long before its time a value of `previous_dayN` had certainly been published.

    Its run started at least 24 N hours before, but a run takes up to six hours to appear.
    """
    return 24 * lead_day - 6


def names_for(kind: Kind) -> list[str]:
    if kind == "past forecasts":
        return [previous(variable, day) for variable in VARIABLES for day in LEAD_DAYS]
    return list(VARIABLES)


def query(place: Location, kind: Kind, first_day: date, days: int) -> dict[str, Any]:
    """In GMT, since the service gives any other zone one offset for the whole answer."""
    last_day = first_day + timedelta(days - 1)
    span: dict[str, Any] = {"start_date": first_day.isoformat(), "end_date": last_day.isoformat()}
    if kind == "forecast":
        span = {"past_days": days - FORECAST_DAYS, "forecast_days": FORECAST_DAYS}
    return span | {
        "latitude": place.latitude,
        "longitude": place.longitude,
        "hourly": ",".join(names_for(kind)),
        "timezone": "GMT",
        "timeformat": "unixtime",
    }


def parse(body: Any, place: Location, kind: Kind, first_day: date, days: int) -> Answer:
    """The days that were asked for. A variable that is all null is left out."""
    found = {}
    try:
        hourly = body["hourly"]
        hours = np.array(hourly["time"], dtype=np.int64) // HOUR - hour_of(first_day)
        asked = (hours >= 0) & (hours < 24 * days)
        for name in (name for name in names_for(kind) if name in hourly):
            values = np.full(24 * days, np.nan)
            values[hours[asked]] = np.array(hourly[name], dtype=float)[asked]
            if np.isfinite(values).any():
                found[name] = np.where(np.isfinite(values), values, np.nan)
    except LookupError, TypeError, ValueError, OverflowError:
        raise FeedError("sent a broken answer") from None
    return Answer(place, kind, first_day, days, found)
