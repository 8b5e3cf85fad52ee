"""Hours and settlement periods given by number, on days of 23, 24 and 25 hours."""

import re
from calendar import FRIDAY, SUNDAY

import numpy as np
import pandas as pd

from forecasting.core.arrays import Array, Indices, Mask
from forecasting.data.calendar import months, weekdays
from forecasting.data.clock import DAY_SECONDS, HOUR, utc_offsets, wall_clock
from forecasting.data.reading.files.cells import Cells, as_text, encoded, looked_up
from forecasting.data.reading.journal import Journal, Question, quoted

PERIODS_A_DAY = (24, 48, 96, 144, 288, 1440)
# 7, H07, 第7点, and marks for the repeated hour such as 2*, 02X, 2B or "2 DST".
NUMBERED = re.compile(r"[^\d.,-]{0,9}(\d{1,4})(?:\.0+)? ?[^\d.,]{0,6}")
CHANGE_MONTHS = (3, 4, 9, 10, 11)
USUAL_CHANGE = 2 * HOUR


def numbers_in(cells: Cells) -> Array:
    codes, labels = encoded(as_text(cells))
    found = map(NUMBERED.fullmatch, labels)
    return looked_up(codes, (int(match[1]) if match else np.nan for match in found))


def whole_day(highest: float, counts: tuple[int, ...] = PERIODS_A_DAY) -> int | None:
    """The periods in a day, if `highest` is within an hour of the last of them."""
    return next((count for count in counts if abs(highest - count) <= count // 24), None)


def period_length(name: str, numbers: Array, journal: Journal, known_step: int | None) -> int:
    highest = np.nanmax(numbers) + (np.nanmin(numbers) == 0)
    step = known_step or 60 * (journal.options.step or 0)
    if known_step and highest * step <= DAY_SECONDS + HOUR:
        return step
    count = whole_day(highest, (*PERIODS_A_DAY, 2, 3, 4, 6, 8, 12))
    if count is None and not (step and highest * step <= DAY_SECONDS):
        raise Question(f"How many minutes long is each {quoted(name)}?", "step")
    return DAY_SECONDS // count if count else step


def period_starts(days: Array, positions: Array, step: int, journal: Journal) -> Array:
    """Wall-clock seconds after midnight, for periods counted from 0.

    Where a day has an hour's periods too many or too few, they count real time from midnight.
    """
    elapsed = positions * step
    by_day = pd.Series(elapsed + step).groupby(days)
    length = by_day.transform("max").to_numpy()
    odd = np.abs(length - DAY_SECONDS) == HOUR
    odd[odd] = clocks_may_change(days[odd]) & (
        (length[odd] > DAY_SECONDS) | (days[odd] < np.nanmax(days))
    )
    odd &= ~np.isnan(elapsed)
    if not odd.any():
        return elapsed
    zone = journal.options.file_timezone or journal.options.timezone
    clock, is_long = elapsed.copy(), length > DAY_SECONDS
    if _skips_an_hour(days, elapsed, step) or _extra_hour_comes_early(days, elapsed):
        clock[elapsed >= DAY_SECONDS] -= DAY_SECONDS - HOUR  # the extra hour repeats the second
    elif zone:
        midnights, rows = np.unique(days[odd].astype(np.int64), return_inverse=True)
        utc = (midnights - utc_offsets(midnights, zone))[rows] + elapsed[odd]
        clock[odd] = wall_clock(utc.astype(np.int64), zone) - days[odd]
    else:
        after = odd & (elapsed >= USUAL_CHANGE + HOUR * is_long)
        clock[after] += np.where(is_long[after], -HOUR, HOUR)
        journal.note(
            "On days of 23 or 25 hours the clocks were taken to change at 02:00.", "timezone"
        )
    return clock


def clocks_may_change(seconds: Array | Indices) -> Mask:
    """Whether each moment lies on a weekend, Friday included, in spring or autumn."""
    dates = seconds.astype("datetime64[s]")
    return np.isin(months(dates), CHANGE_MONTHS) & (weekdays(dates) >= FRIDAY)


def _skips_an_hour(days: Array, elapsed: Array, step: int) -> bool:
    """A spring day that reaches 24:00 without its third hour shows that labels follow the wall."""
    for day in np.unique(days[(elapsed == DAY_SECONDS - step) & ~np.isnan(days)]):
        if weekdays(day.astype("datetime64[s]")) == SUNDAY and clocks_may_change(day):
            absent = np.setdiff1d(np.arange(0, DAY_SECONDS, step), elapsed[days == day])
            if len(absent) * step == HOUR and absent[-1] < 3 * HOUR:
                return True
    return False


def _extra_hour_comes_early(days: Array, elapsed: Array) -> bool:
    early = (elapsed[1:] == DAY_SECONDS) & (elapsed[:-1] < 3 * HOUR) & (days[1:] == days[:-1])
    return bool((early & (elapsed[:-1] >= HOUR)).any())
