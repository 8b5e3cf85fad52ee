"""A country's or a region's days off, from the `holidays` library."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date, timedelta
from difflib import get_close_matches
from functools import cache, lru_cache
from typing import Any

from forecasting.core.errors import SettingError
from forecasting.data.calendar import Calendar

# Days on which nearly all work stops, though no law makes them public holidays.
DE_FACTO = {"de_facto"}
DE_FACTO_BY_COUNTRY = {"JP": {"bank"}, "DK": {"optional"}}
MOST_REGIONS_SHOWN = 8


@dataclass(frozen=True)
class Place:
    country: str
    region: str | None = None

    def __str__(self) -> str:
        return f"{self.country}-{self.region}" if self.region else self.country


def place_named(text: str) -> Place:
    """From a code such as `AU-VIC`, or a name such as `Canada`, `Ontario` or `Canada, Ontario`."""
    if country := _countries().get(_key(text)):
        return Place(country)
    for cut in re.finditer(r"[-,/:]", text):
        left, right = text[: cut.start()], text[cut.end() :]
        for outer, inner in (left, right), (right, left):
            if country := _countries().get(_key(outer)):
                if region := _regions(country).get(_key(inner)):
                    return Place(country, region)
                if outer == left and len(outer) <= 3:
                    raise SettingError(
                        f"{country} has no region '{inner}'. {_regions_sentence(country)}"
                    )
    found = [
        place for place, name in places().items() if _key(name.partition(": ")[2]) == _key(text)
    ]
    if len(found) == 1 and text.strip():
        return place_named(found[0])
    close = found or [
        _countries()[key] for key in get_close_matches(_key(text), _countries(), n=3, cutoff=0.75)
    ]
    hint = " or ".join(f"{code} ({places()[code]})" for code in dict.fromkeys(close))
    raise SettingError(
        f"No holidays are known for '{text}'. Give a country or a region, such as "
        f"{hint or 'CN, Canada or AU-VIC'}."
    )


@cache
def places(within: str | None = None) -> dict[str, str]:
    """Every country by code, with its name; and its regions, or only those of the one `within`."""
    from holidays.registry import COUNTRIES

    found = {}
    for name, code, *_ in COUNTRIES.values():
        found[code] = country = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name)
        if within in (None, code):
            found |= {f"{code}-{r}": f"{country}: {n}" for r, n in _region_names(code).items()}
    return found


@lru_cache(maxsize=32)
def calendar_of(place: Place, years: range) -> Calendar:
    """A whole country has the days off that most of its regions have."""
    own = _holidays_of(place, years)
    days = dict(own)
    regions = [] if place.region else own.subdivisions
    if regions:
        regional = [_holidays_of(Place(place.country, region), years) for region in regions]
        counts = Counter(day for found in regional for day in found)
        common = {day for day, count in counts.items() if count * 2 > len(regions)}
        days = {day: found[day] for found in regional for day in common if day in found} | days
    return Calendar(days, frozenset(own.weekend_workdays), frozenset(own.weekend), str(place))


def not_covered(place: Place, first: date, last: date) -> Iterator[str]:
    """What the list may lack between these days."""
    years = range(first.year, last.year + 1)
    own = _holidays_of(place, years, language="en_US")
    if not place.region and own.subdivisions:
        shared = set(calendar_of(place, years).holidays)
        regional = (
            _holidays_of(Place(place.country, region), years) for region in own.subdivisions
        )
        if any(set(found) != shared for found in regional):
            yield (
                f"Holidays differ within {place}, and those that most regions have were taken. "
                f"{_regions_sentence(place.country)}"
            )
    if unknown := [year for year in years if not any(day.year == year for day in own)]:
        yield f"No holidays of {place} are known for {', '.join(map(str, unknown))}."
    if guessed := sorted(
        d for d, name in own.items() if "estimated" in name and first <= d <= last
    ):
        yield (
            f"The dates of some holidays of {place} are estimates, from {guessed[0]} on. Check "
            "them when they are announced."
        )
    moved = {
        day.year for day in _holidays_of(place, range(first.year - 5, years.stop)).weekend_workdays
    }
    if moved and max(moved) < last.year and {max(moved) - 1, max(moved) - 2} <= moved:
        yield (
            f"{place} announces each year's moved days off and worked weekend days, and none are "
            f"known after {max(moved)}. Add them as holidays and workdays."
        )
    week = [timedelta(days) for days in range(7)]
    early, late = (
        {(d + n).weekday() for n in week if own.is_weekend(d + n)} for d in (first, last)
    )
    if early != late:
        yield f"The weekend of {place} changed within the data; the latest one holds throughout."


@lru_cache(maxsize=512)
def _holidays_of(place: Place, years: range, language: str | None = None) -> Any:
    from holidays import country_holidays

    offered = set(country_holidays(place.country).supported_categories)
    kinds = {"public", *DE_FACTO, *DE_FACTO_BY_COUNTRY.get(place.country, ())} & offered
    return country_holidays(
        place.country, place.region, list(years), expand=False, language=language, categories=kinds
    )


def _regions_sentence(country: str) -> str:
    names = _region_names(country)
    shown = [f"{name} ({country}-{code})" for code, name in names.items()][:MOST_REGIONS_SHOWN]
    more = f" and {len(names) - len(shown)} more" * (len(names) > len(shown))
    return f"Its regions are {', '.join(shown)}{more}." if names else "It has no regions."


@cache
def _countries() -> dict[str, str]:
    from holidays.registry import COUNTRIES

    known = {_key(name): names[1] for names in COUNTRIES.values() for name in names}
    return known | {"greatbritain": "GB", "uae": "AE", "turkiye": "TR", "czechrepublic": "CZ"}


def _regions(country: str) -> dict[str, str]:
    own = _holidays_of(Place(country), range(0))
    names = {**own.subdivisions_aliases, **{code: code for code in own.subdivisions}}
    return {_key(name): code for name, code in names.items()}


def _region_names(country: str) -> dict[str, str]:
    own = _holidays_of(Place(country), range(0))
    names = {code: name for name, code in reversed(own.subdivisions_aliases.items())}
    return {code: names.get(code, code) for code in own.subdivisions}


def _key(name: str) -> str:
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", name))).casefold()
