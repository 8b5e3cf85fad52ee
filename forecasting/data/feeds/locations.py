"""From what a user types to a point on the map, with its time zone and holidays."""

import re
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from pydantic import BaseModel, ConfigDict, Field

from forecasting.core.errors import SettingError
from forecasting.data.clock import is_fixed, zone_named
from forecasting.data.countries import place_named
from forecasting.data.feeds.server import FeedError, Server

COORDINATES = re.compile(r"([-+]?\d+(?:\.\d+)?)°?\s*[,\s]\s*([-+]?\d+(?:\.\d+)?)°?")
CANDIDATES = 20
FEDERAL_HOLIDAYS_ONLY = {"US"}  # few people have their state's own holidays off


class Location(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True)

    name: str  # short, for its columns
    label: str  # in full, as "Austin, Texas, US"
    latitude: float = Field(ge=-90, le=90)
    longitude: float = Field(ge=-180, le=180)
    timezone: str | None = None
    country: str | None = None  # whose holidays it has, as "AU-VIC"

    @property
    def point(self) -> tuple[float, float]:
        return self.latitude, self.longitude


def locate(typed: str, server: Server, zone: str | None = None) -> Location:
    """`LAT,LON`, or a name with any region or country after commas.

    Of several places of one name, the first in `zone` is taken, or else the first.
    """
    if found := COORDINATES.fullmatch(typed.replace("−", "-")):
        latitude, longitude = map(float, found.groups())
        if abs(latitude) > 90 or abs(longitude) > 180:
            raise SettingError(f"{typed} is not on the map. Give the latitude, then the longitude.")
        name = f"{abs(latitude):g}{'NS'[latitude < 0]} {abs(longitude):g}{'EW'[longitude < 0]}"
        return Location(
            name=name, label=f"{latitude:g}, {longitude:g}", latitude=latitude, longitude=longitude
        )
    name, *within = (part.strip() for part in typed.split(","))
    is_name = any(map(str.isalpha, name)) or (name.isdigit() and not within)  # or a postcode
    answer = server.get("places", {"name": name, "count": CANDIDATES}) if is_name else {}
    if not (matches := parse_places(answer, within)):
        raise SettingError(
            f"No place called '{typed}' was found. Give a town, as in 'Austin, Texas', or its "
            "latitude and longitude, as in 30.27,-97.74."
        )
    return next((place for place in matches if place.timezone == zone), matches[0])


def zone_at_point(place: Location, server: Server) -> str | None:
    """For a place that was given by its coordinates."""
    query = {"latitude": place.latitude, "longitude": place.longitude, "timezone": "auto"}
    answer = server.get("forecast", query | {"hourly": "temperature_2m", "forecast_days": 1})
    return _zone(answer.get("timezone")) if isinstance(answer, dict) else None


def parse_places(answer: Any, within: Sequence[str] = ()) -> list[Location]:
    try:
        results = answer.get("results", [])
        return [_location(r) for r in results if all(_lies_in(r, area) for area in within if area)]
    except AttributeError, LookupError, TypeError, ValueError:
        raise FeedError("sent a broken answer") from None


def _location(result: dict[str, Any]) -> Location:
    parts = (result.get(key) for key in ("name", "admin1", "country_code"))
    country, region = _areas(result)
    return Location(
        name=result["name"],
        label=", ".join(dict.fromkeys(filter(None, parts))),
        latitude=result["latitude"],
        longitude=result["longitude"],
        timezone=_zone(result.get("timezone")),
        country=country if country in FEDERAL_HOLIDAYS_ONLY else region or country,
    )


def _lies_in(result: dict[str, Any], area: str) -> bool:
    """By the name or the code of its region or its country."""
    country, region = _areas(result)
    return (
        area.casefold() in {result.get(key, "").casefold() for key in ("admin1", "country_code")}
        or (country is not None and _code(area) == country)
        or (region is not None and _code(f"{country}-{area}") == region)
    )


def _areas(result: dict[str, Any]) -> tuple[str | None, str | None]:
    country = _code(result.get("country_code", ""))
    return country, country and _code(f"{country}-{result.get('admin1', '')}")


def _code(area: str) -> str | None:
    with suppress(SettingError):
        return str(place_named(area))
    return None


def _zone(name: object) -> str | None:
    with suppress(SettingError):
        return name if isinstance(name, str) and zone_named(name) and not is_fixed(name) else None
    return None
