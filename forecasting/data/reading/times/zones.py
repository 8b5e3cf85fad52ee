"""The local zone of a reading, and each file's stamps moved onto its wall clock."""

from calendar import SUNDAY
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from forecasting.core.arrays import Array, Indices
from forecasting.data.calendar import months, weekdays
from forecasting.data.clock import (
    DAY_SECONDS,
    HOUR,
    is_fixed,
    utc_offsets,
    wall_clock,
    zone_fitting,
    zone_named,
)
from forecasting.data.dataset import Dataset
from forecasting.data.reading.journal import FEW_CELLS, Journal, Question, moment
from forecasting.data.reading.times.periods import CHANGE_MONTHS
from forecasting.data.reading.times.stamps import Stamps
from forecasting.data.reading.times.zone_names import LOCAL_STANDARD

TWO_CLOCKS = "The files are on different clocks. What is the load's local zone?"


def with_clock(stamps: Stamps, option: str, journal: Journal) -> Stamps:
    """The stamps with their zone: the one that `option` gives, else what the file states."""
    if given := getattr(journal.options, option):
        zone_named(given)
        return replace(stamps, zone=given)
    clock, place = stamps.stated.clock, stamps.stated.zone
    if stamps.zone or stamps.offsets is not None or not clock or not _has_times_of_day(stamps):
        return stamps
    if (clock == LOCAL_STANDARD or is_fixed(clock)) and _shows_a_change(stamps.wall):
        return replace(stamps, zone=place)
    journal.note(f"A file states that its stamps are in {clock}.", option)
    if place and (utc_offsets(stamps.wall, place) == utc_offsets(stamps.wall, clock)).all():
        clock = place
    return replace(stamps, zone=clock)


def local_zone(loads: Sequence[Stamps], others: Sequence[Stamps], journal: Journal) -> str | None:
    """The zone that was given, or else the one that the load's own stamps show."""
    options = journal.options
    named = (z for s in loads for z in (s.stated.zone, s.zone) if z and not _is_offset(z))
    if zone := options.timezone or next(named, None):
        zone_named(zone)
        return zone
    if aware := [stamps for stamps in loads if _is_aware(stamps)]:
        wall = np.concatenate([stamps.wall for stamps in aware])
        offsets = np.concatenate([_offsets(stamps, stamps.wall) for stamps in aware])
        zone = zone_fitting(wall[~np.isnan(offsets)], offsets[~np.isnan(offsets)])
    if zone is None and not aware and (place := _place(others)):
        journal.note(f"The load is taken to be on the clock of its weather, {place}.", "timezone")
        return place
    timed = [stamps for stamps in (*loads, *others) if _has_times_of_day(stamps)]
    is_mixed = any(map(_is_utc, timed)) and any(map(_is_naive, timed))
    if (options.weather_timezone and zone is None) or (is_mixed and zone in (None, "UTC")):
        raise _two_clocks(timed)
    return zone


def zone_of_rows(
    loads: Sequence[Stamps], others: Sequence[Stamps], earlier: Dataset, journal: Journal
) -> str | None:
    """The zone for rows that add to a Dataset. A new offset shows that its own was a season's."""
    options, zone = journal.options, earlier.timezone or journal.options.timezone
    aware = [stamps for stamps in loads if _is_aware(stamps) and not _is_utc(stamps)]
    if zone and aware and is_fixed(zone) and not options.timezone:
        before = earlier.timestamps[: earlier.end : earlier.slots].as_unit("s").asi8 + 12 * HOUR
        wall = np.concatenate([before, *(stamps.wall for stamps in aware)])
        offsets = np.concatenate([utc_offsets(before, zone), *(_offsets(s, s.wall) for s in aware)])
        zone = zone_fitting(wall[~np.isnan(offsets)], offsets[~np.isnan(offsets)]) or zone
    if zone:
        zone_named(zone)
        return zone
    timed = [stamps for stamps in (*loads, *others) if _has_times_of_day(stamps)]
    if any(map(_is_utc, timed)) or options.file_timezone or options.weather_timezone:
        raise _two_clocks(timed)
    return None


def on_local_clock(stamps: Stamps, wall: Indices, zone: str) -> Indices:
    """`wall` are these stamps, perhaps moved to the starts of their intervals."""
    if stamps.zone == LOCAL_STANDARD:
        seasons = wall[-1] - np.array([0, 91, 182, 273]) * DAY_SECONDS
        return wall_clock(wall - int(utc_offsets(seasons, zone).min()), zone)
    if stamps.offsets is None and stamps.zone in (None, zone):
        return wall
    offsets = _offsets(stamps, wall)
    moved = wall_clock(wall - np.nan_to_num(offsets).astype(np.int64), zone)
    return np.where(np.isnan(offsets), wall, moved)


def issue_times(stamps: Stamps, zone: str | None) -> Indices:
    """When each row was issued, on the local clock. Unless it says otherwise, it is on theirs."""
    issued = stamps.issued
    assert issued
    if zone is None:
        if _is_utc(issued) and not _is_aware(stamps):
            raise _two_clocks([stamps, issued])
        return issued.wall
    return on_local_clock(issued if _is_aware(issued) else stamps, issued.wall, zone)


def _offsets(stamps: Stamps, wall: Indices) -> Array:
    """Each row's own offset, else that of the stamps' zone; NaN for neither."""
    own = np.full(len(wall), np.nan) if stamps.offsets is None else stamps.offsets
    if stamps.zone in (None, LOCAL_STANDARD):
        return own
    return np.where(np.isnan(own), utc_offsets(wall, str(stamps.zone)), own)


def _place(files: Sequence[Stamps]) -> str | None:
    zones = {stamps.stated.zone for stamps in files if stamps.stated.zone}
    return zones.pop() if len(zones) == 1 and not any(map(_is_utc, files)) else None


def _is_offset(zone: str) -> bool:
    """It names an offset, and not a place."""
    return zone == LOCAL_STANDARD or is_fixed(zone)


def _has_times_of_day(stamps: Stamps) -> bool:
    return bool((stamps.wall[:50] % DAY_SECONDS).any() or (stamps.wall % DAY_SECONDS).any())


def _is_aware(stamps: Stamps) -> bool:
    has_offsets = stamps.offsets is not None and not np.isnan(stamps.offsets).all()
    return has_offsets or stamps.zone not in (None, LOCAL_STANDARD)


def _is_naive(stamps: Stamps) -> bool:
    return not stamps.zone and (stamps.offsets is None or bool(np.isnan(stamps.offsets).any()))


def _is_utc(stamps: Stamps) -> bool:
    return _is_aware(stamps) and not np.nanmax(np.abs(_offsets(stamps, stamps.wall)))


def _shows_a_change(wall: Indices) -> bool:
    """Stamps that skip or repeat a small hour of a Sunday in spring or autumn have summer time."""
    times = np.sort(wall)
    gaps = np.diff(times)
    step = np.median(gaps) if len(gaps) else 0
    odd = times[:-1][(gaps == step + HOUR) | (gaps == 0)]
    dates = odd.astype("datetime64[s]")
    on_a_change_day = (weekdays(dates) == SUNDAY) & np.isin(months(dates), CHANGE_MONTHS)
    at_a_change = on_a_change_day & (odd % DAY_SECONDS < 4 * HOUR)
    return bool(0 < step <= HOUR and at_a_change.sum() * 2 > len(odd))


def _two_clocks(files: Sequence[Stamps]) -> Question:
    cells = {
        "First stamp": [moment(stamps.wall[0]) for stamps in files[:FEW_CELLS]],
        "Clock": ["UTC" if _is_utc(s) else s.zone or "not stated" for s in files[:FEW_CELLS]],
    }
    return Question(TWO_CLOCKS, "timezone", cells=cells)
