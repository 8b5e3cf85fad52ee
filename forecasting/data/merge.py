"""Laying new rows over a Dataset. Both are typed and on one grid, so nothing is guessed here."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from datetime import date, timedelta

import numpy as np

from forecasting.core.arrays import Array
from forecasting.data.calendar import Calendar
from forecasting.data.dataset import DAY, Dataset, Factor, MeterReading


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
            factors[name] = replace(old, values=values, categories=categories)
        else:
            factors[name] = replace(new, values=laid_over(None, new.values))
    rivals = {name: laid_over(wide.rivals.get(name), new) for name, new in rows.rivals.items()}
    return replace(
        wide,
        load=laid_over(wide.load, rows.load),
        factors=factors,
        rivals={**wide.rivals, **rivals},
        calendar=rows.calendar or data.calendar,
        timezone=data.timezone and (rows.timezone or data.timezone),
        meter_reading=max(filter(None, (data.meter_reading, rows.meter_reading)), default=None),
    )


def _coded_as(categories: tuple[str, ...], factor: Factor) -> Array:
    if not categories:
        return factor.values
    codes = np.array([*map(categories.index, factor.categories), np.nan])
    return codes[np.nan_to_num(factor.values, nan=-1).astype(int)]
