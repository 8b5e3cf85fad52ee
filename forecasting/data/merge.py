"""Laying new rows over a Dataset. Both are typed and on one grid, so nothing is guessed here."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from datetime import date, datetime, timedelta
from math import ceil

import numpy as np

from forecasting.core.arrays import Array
from forecasting.data.archive import Archive, Issue, archive_of, last_issued_values
from forecasting.data.calendar import Calendar
from forecasting.data.dataset import DAY, Dataset, Factor, MeterReading

SAME_MORNING = timedelta(hours=12)


@dataclass(frozen=True, eq=False)
class Rows:
    """Whole days in a Dataset's step, names and units. Any column may be empty, the load too."""

    first_day: date
    step: timedelta
    load: Array
    factors: Mapping[str, Factor] = field(default_factory=dict)
    rivals: Mapping[str, Array] = field(default_factory=dict)
    calendar: Calendar | None = None  # the Dataset's own, with these rows' days off
    meter_reading: MeterReading | None = None
    timezone: str | None = None  # the rows may show what the earlier offsets left open
    archives: Mapping[str, Archive] = field(default_factory=dict)  # of factors and rivals above
    received: datetime | None = None  # on the wall clock, if they were fetched
    series: tuple[str, ...] = ()  # of a fleet, those that typed weather is for

    @property
    def days(self) -> int:
        return len(self.load) * self.step // DAY


def merge(data: Dataset, rows: Rows) -> Dataset:
    """Where both have a value, the new one wins; an empty cell erases nothing."""
    if rows.step != data.step:
        raise ValueError("The rows must be on the data's grid.")
    offset = (rows.first_day - data.first_day).days
    wide = data.between(min(offset, 0), max(offset + rows.days, data.days))
    start = wide.position(rows.first_day)

    def laid_over(old: Array | None, new: Array) -> Array:
        values = np.full(len(wide.load), np.nan) if old is None else old.copy()
        np.copyto(values[start : start + len(new)], new, where=~np.isnan(new))
        return values

    factors = dict(wide.factors)
    for name, new in rows.factors.items():
        if old := factors.get(name):
            categories = tuple(dict.fromkeys((*old.categories, *new.categories)))
            values = laid_over(old.values, _coded_as(categories, new))
            factors[name] = replace(
                old, values=values, categories=categories, pace=max(old.pace, new.pace)
            )
        else:
            factors[name] = replace(new, values=laid_over(None, new.values))
    rivals = {name: laid_over(wide.rivals.get(name), new) for name, new in rows.rivals.items()}
    merged = replace(
        wide,
        load=laid_over(wide.load, rows.load),
        factors=factors,
        rivals={**wide.rivals, **rivals},
        calendar=rows.calendar or data.calendar,
        timezone=data.timezone and (rows.timezone or data.timezone),
        meter_reading=max(filter(None, (data.meter_reading, rows.meter_reading)), default=None),
    )
    return with_archives(merged, rows.archives)


def with_archives(data: Dataset, new: Mapping[str, Archive]) -> Dataset:
    """With more issues for some of its columns. Their last values stand in for observations."""
    new = {name: archive for name, archive in new.items() if archive}
    if not new:
        return data
    ends = (each.start + len(each.values) * data.step for own in new.values() for each in own)
    data = data.between(0, max(data.days, ceil(data.position(max(ends)) / data.slots)))
    grid = datetime.combine(data.first_day, datetime.min.time()), len(data.load), data.step
    archives, factors, rivals = dict(data.archives), dict(data.factors), dict(data.rivals)
    for name, issues in new.items():
        old = archives.get(name, ())
        archives[name] = archive_of((*old, *issues), data.step)
        values = factors[name].values if name in factors else rivals[name]
        stands_in = np.isnan(values) | (values == last_issued_values(old, *grid))
        values = np.where(stands_in, last_issued_values(archives[name], *grid), values)
        if name in factors:
            factors[name] = replace(factors[name], values=values)
        else:
            rivals[name] = values
    return replace(data, factors=factors, rivals=rivals, archives=archives)


def with_mornings_forecast(merged: Dataset, rows: Rows) -> Dataset:
    """Weather in the rows that lies beyond the load is a forecast, to be kept beside what comes.

    It dates from the end of the load, unless it is known to have come after that morning.
    """
    end = merged.time(merged.end).to_pydatetime()
    first_ahead = merged.end - merged.position(rows.first_day)  # among the rows
    at, issues = end, {}
    if rows.received and rows.received - end > SAME_MORNING:
        at = datetime.combine(rows.received.date() + DAY, datetime.min.time())
    for name, new in rows.factors.items():
        given = np.flatnonzero(~np.isnan(new.values))
        if merged.factors[name].is_known_weather and len(ahead := given[given >= first_ahead]):
            start = end + int(ahead[0] - first_ahead) * merged.step
            values = new.values[ahead[0] : ahead[-1] + 1].copy()
            issues[name] = (Issue(at, start, values, is_stated=False),)
    # Beside forecasts that state when they were issued, plain values are observations.
    return with_archives(merged, {n: own for n, own in issues.items() if n not in rows.archives})


def _coded_as(categories: tuple[str, ...], factor: Factor) -> Array:
    if not categories:
        return factor.values
    codes = np.array([*map(categories.index, factor.categories), np.nan])
    return codes[np.nan_to_num(factor.values, nan=-1).astype(int)]
