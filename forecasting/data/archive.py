"""Forecasts as they were issued: several values for one time, each known from its own moment."""

from bisect import bisect_right
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime, timedelta
from math import ceil

import numpy as np

from forecasting.core.arrays import Array, read_only, values_at

LONGEST_LEAD = timedelta(days=46)


@dataclass(frozen=True, eq=False)
class Issue:
    """One column of one forecast, on a Dataset's grid and wall clock. NaN where it is silent."""

    at: datetime
    start: datetime
    values: Array
    is_stated: bool = True  # if not, `at` is the morning on which it was added

    def __post_init__(self) -> None:
        read_only(self.values)


Archive = tuple[Issue, ...]  # oldest first


def archive_of(issues: Iterable[Issue], step: timedelta) -> Archive:
    """One issue for each moment. Where two of one moment overlap, the later given wins."""
    by_time: dict[datetime, Issue] = {}
    for issue in issues:
        if earlier := by_time.get(issue.at):
            start = min(earlier.start, issue.start)
            stop = max(each.start + len(each.values) * step for each in (earlier, issue))
            values = as_of((earlier, issue), issue.at, start, (stop - start) // step, step)
            issue = Issue(issue.at, start, values, issue.is_stated)
        by_time[issue.at] = issue
    return tuple(by_time[at] for at in sorted(by_time))


def as_of(
    archive: Archive, moment: datetime, start: datetime, steps: int, step: timedelta
) -> Array:
    """For some steps from `start`, the latest values that had been issued by `moment`."""
    return with_leads(archive, moment, start, steps, step)[0]


def with_leads(
    archive: Archive, moment: datetime, start: datetime, steps: int, step: timedelta
) -> tuple[Array, Array]:
    """`as_of`, and how many hours after its issue each value lies."""
    values, leads = np.full((2, steps), np.nan)
    for issue in reversed(issued_by(archive, moment)):
        if not np.isnan(values).any() or issue.at < start - LONGEST_LEAD:
            break
        own = placed(issue, start, steps, step)
        taken = np.isnan(values) & ~np.isnan(own)
        values[taken], leads[taken] = own[taken], hours_after(issue.at, start, steps, step)[taken]
    return values, leads


def issued_by(archive: Archive, moment: datetime) -> Archive:
    return archive[: bisect_right(archive, moment, key=lambda issue: issue.at)]


def last_issued_values(archive: Archive, start: datetime, steps: int, step: timedelta) -> Array:
    """For each step, the last value issued by its own time. Any later origin may know it."""
    values = np.full(steps, np.nan)
    for issue in archive:
        first = (issue.start - start) // step
        begin = max(first, ceil((issue.at - start) / step), 0)
        own = issue.values[begin - first : max(steps - first, 0)]
        np.copyto(values[begin : begin + len(own)], own, where=~np.isnan(own))
    return values


def placed(issue: Issue, start: datetime, steps: int, step: timedelta) -> Array:
    return values_at(issue.values, np.arange(steps) + (start - issue.start) // step)


def hours_after(moment: datetime, start: datetime, steps: int, step: timedelta) -> Array:
    hour = timedelta(hours=1)
    return (start - moment) / hour + np.arange(steps) * (step / hour)
