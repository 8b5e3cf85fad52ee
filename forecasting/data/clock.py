"""Between the wall clock, on which every day has the same slots, and real time."""

import re
import zoneinfo
from collections.abc import Iterator
from datetime import timedelta, tzinfo
from datetime import timezone as fixed_zone
from functools import cache

import numpy as np
import pandas as pd

from forecasting.core.arrays import Array, Indices
from forecasting.core.errors import SettingError

# Zones come from the tzdata package alone, as a system's own rules may be years old or absent.
# The setting is the whole process's, because pandas looks a zone up again by its name.
zoneinfo.reset_tzpath(())
zoneinfo.ZoneInfo.clear_cache()

HOUR = 3600
DAY_SECONDS = 24 * HOUR
ABBREVIATIONS = {
    "Z": 0, "UTC": 0, "GMT": 0, "WET": 0, "BST": 1, "WEST": 1, "CET": 1, "MEZ": 1, "CEST": 2,
    "MESZ": 2, "EET": 2, "EEST": 3, "JST": 9, "KST": 9, "AEST": 10, "AEDT": 11, "NZST": 12,
    "NZDT": 13, "EDT": -4, "EST": -5, "CDT": -5, "MDT": -6, "MST": -7, "PDT": -7, "PST": -8,
}  # fmt: skip
# One zone for each widespread offset and rule of summer time.
PRINCIPAL_ZONES = (
    "CET", "Europe/London", "EET", "America/New_York", "America/Chicago", "America/Denver",
    "America/Los_Angeles", "America/Halifax", "Australia/Sydney", "Australia/Adelaide",
    "Pacific/Auckland", "Asia/Shanghai", "Asia/Kolkata", "Asia/Tokyo", "America/Sao_Paulo",
    "Europe/Istanbul", "Africa/Johannesburg", "Africa/Lagos", "Asia/Dubai", "Asia/Karachi",
    "Asia/Dhaka", "Asia/Bangkok", "Australia/Brisbane", "America/Bogota", "America/Mexico_City",
    "America/Phoenix", "America/Santiago", "America/St_Johns", "America/Anchorage",
    "Pacific/Honolulu", "Africa/Cairo", "Asia/Jerusalem",
)  # fmt: skip


def offset_named(text: str) -> float | None:
    """Seconds ahead of UTC, for text such as `+05:30`, `UTC-8` or `EDT`."""
    if text in ABBREVIATIONS:
        return ABBREVIATIONS[text] * HOUR
    found = re.fullmatch(r"(?:UTC|GMT)? ?([-+])(0?\d|1[0-4])(?::?([0-5]\d))?", text)
    return int(f"{found[1]}1") * (int(found[2]) * HOUR + int(found[3] or 0) * 60) if found else None


def zone_named(name: str) -> tzinfo:
    """A zone of the IANA database, or a fixed offset such as `UTC+10`."""
    if key := _zone_keys().get(name.lower()):
        return zoneinfo.ZoneInfo(key)
    offset = offset_named(name.upper())
    if offset is None:
        raise SettingError(
            f"There is no time zone '{name}'. Give a name such as Europe/London, Asia/Shanghai "
            "or UTC+10."
        )
    return fixed_zone(timedelta(seconds=offset))


@cache
def _zone_keys() -> dict[str, str]:
    """By lower-case name, so that it does not matter whether the file system minds case."""
    return {key.lower(): key for key in zoneinfo.available_timezones()}


def wall_clock(utc: Indices, zone: str) -> Indices:
    """What the zone's clocks show at these moments; both in seconds since 1970."""
    local = pd.DatetimeIndex(utc.astype("datetime64[s]"), tz="UTC").tz_convert(zone_named(zone))
    return np.asarray(local.tz_localize(None).as_unit("s").asi8)


def utc_offsets(wall: Indices, zone: str) -> Array:
    """A wall time that the clocks repeat is summer time when first met, and winter time after."""
    stamps = pd.DatetimeIndex(wall.astype("datetime64[s]"))
    local = stamps.tz_localize(zone_named(zone), ~stamps.duplicated(), "shift_forward")
    return np.asarray(local.tz_localize(None).as_unit("s").asi8 - local.as_unit("s").asi8, float)


def is_fixed(zone: str) -> bool:
    """Whether the name is that of an offset, such as `UTC` or `UTC+10`, and not of a place."""
    return bool(re.fullmatch(r"(?i)(etc/)?(utc|gmt|z)? ?([-+][\d:]+)?", zone))


def zone_at(offset: float) -> str:
    """The name of the clock that is always so many seconds ahead of UTC."""
    hours, minutes = divmod(abs(int(offset)) // 60, 60)
    return f"UTC{'-' if offset < 0 else '+'}{hours:02}:{minutes:02}" if offset else "UTC"


def zone_fitting(wall: Indices, offsets: Array) -> str | None:
    """A zone whose clocks give every one of these stamps its offset."""
    if (offsets == offsets[0]).all():
        return zone_at(offsets[0])
    return next(zones_showing(wall, wall - offsets.astype(np.int64)), None)


def zones_showing(wall: Indices, utc: Indices) -> Iterator[str]:
    """The principal zones whose clocks show these times at these moments."""
    plausible = (zone for zone in PRINCIPAL_ZONES if wall_clock(utc[:1], zone)[0] == wall[0])
    return (zone for zone in plausible if (wall_clock(utc, zone) == wall).all())


def to_zone(table: pd.DataFrame, timezone: str | None) -> pd.DataFrame:
    """Give a forecast table's `timestamp` (and `origin`) their UTC offsets.

    Rows in the hour that the clocks skip are dropped, and rows in the hour that they repeat
    appear twice. Without a zone the table is returned as it is.
    """
    if timezone is None or table.empty:
        return table
    zone, wall = zone_named(timezone), pd.DatetimeIndex(table["timestamp"])
    # A daily row stands for its day even where the clocks change at midnight.
    daily = bool((wall == wall.normalize()).all())
    first = _localized(wall, zone, summer=True, skipped="shift_forward" if daily else "NaT")
    second = first if daily else _localized(wall, zone, summer=False, skipped="NaT")
    kept = np.flatnonzero(first.notna())
    repeated = np.flatnonzero(first.notna() & (first != second))
    # Each run of repeated rows is played again straight after its own last row.
    ends_run = (np.diff(repeated, append=-1) != 1) | (
        np.abs(np.diff(wall[repeated].to_numpy(), append=np.datetime64(0, "s")))
        >= np.timedelta64(1, "h")
    )
    run_ends = repeated[ends_run]
    after = run_ends[np.searchsorted(run_ends, repeated)]
    order = np.argsort(np.concatenate([kept, after]), kind="stable")
    zoned = table.iloc[np.concatenate([kept, repeated])[order]].reset_index(drop=True)
    zoned["timestamp"] = first[kept].append(second[repeated])[order]
    if "origin" in zoned:
        origins = pd.DatetimeIndex(zoned["origin"])
        zoned["origin"] = _localized(origins, zone, summer=True, skipped="shift_forward")
    return zoned


def occurrences(stamps: pd.DatetimeIndex, timezone: str | None) -> Indices:
    """How often each time on the wall clock comes: once, unless the clocks skip or repeat it."""
    steps = pd.DataFrame({"timestamp": stamps, "step": np.arange(len(stamps))})
    return np.bincount(to_zone(steps, timezone)["step"], minlength=len(stamps))


def _localized(
    wall: pd.DatetimeIndex, zone: tzinfo, *, summer: bool, skipped: str
) -> pd.DatetimeIndex:
    return wall.tz_localize(zone, ambiguous=np.full(len(wall), summer), nonexistent=skipped)
