"""Between the wall clock, on which every day has the same slots, and real time."""

from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

import numpy as np
import pandas as pd

from forecasting.core.errors import SettingError


def zone_named(name: str) -> ZoneInfo:
    try:
        return ZoneInfo(name)
    except (ZoneInfoNotFoundError, ValueError, OSError):
        raise SettingError(
            f"There is no time zone '{name}'. Give a name such as Europe/London, Asia/Shanghai "
            "or UTC."
        ) from None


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
    kept, repeated = (
        np.flatnonzero(first.notna()),
        np.flatnonzero(first.notna() & (first != second)),
    )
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


def _localized(
    wall: pd.DatetimeIndex, zone: ZoneInfo, *, summer: bool, skipped: str
) -> pd.DatetimeIndex:
    return wall.tz_localize(zone, ambiguous=np.full(len(wall), summer), nonexistent=skipped)
