"""The sum of several series, and whether one of them already is that of the others."""

from collections.abc import Collection, Mapping
from dataclasses import replace

import numpy as np
import pandas as pd

from forecasting.core.arrays import Array, values_at
from forecasting.core.errors import SettingError
from forecasting.data.dataset import Dataset, Factor

BRIDGED_DAYS = 7  # a series that is silent for longer has left the sum
LEAST_OBSERVED = 0.75  # of the sum's size; with less, the sum counts as not observed
SUM_TOLERANCE = 0.01  # of the total's mean size
MATCHING_SHARE = 0.9  # of the rows; the rest may be faulty
FURTHEST = 0.05  # the usual miss, beyond which a series is refused as the total


def on_grid_of(grid: Dataset, data: Dataset, values: Array) -> Array:
    """One of `data`'s columns at the positions of another Dataset with the same step."""
    offset = (data.first_day - grid.first_day).days * grid.slots
    return values_at(values, np.arange(len(grid.load)) - offset)


def bridged(load: Array, slots: int) -> Array:
    """Each gap holds the latest reading at that time of day, so nothing depends on later load."""
    if not np.isnan(load).any():
        return load
    days = pd.DataFrame(load.reshape(-1, slots)).ffill(limit=BRIDGED_DAYS)
    return np.nan_to_num(days.to_numpy().ravel())


def why_no_sum(series: Collection[Dataset]) -> str:
    """Empty if they can be added up."""
    for what, kinds in (
        ("steps", {data.step for data in series}),
        ("units", {data.unit for data in series if data.unit}),
        ("time zones", {data.timezone for data in series}),
    ):
        if len(kinds) > 1:
            return f"The series have different {what}, so they cannot be added up."
    return "" if len(series) > 1 else "A total needs at least two series to add up."


def summed(parts: Collection[Dataset], name: str) -> Dataset:
    """Their sum, with the known-ahead factors that all of them have."""
    if reason := why_no_sum(parts):
        raise SettingError(reason)
    first = min(parts, key=lambda data: (data.first_day, -data.days))
    days = max((data.first_day - first.first_day).days + data.days for data in parts)
    grid = first if days == first.days else first.between(0, days)
    total, size, observed = np.zeros((3, len(grid.load)))
    for data in parts:
        load = on_grid_of(grid, data, data.admitted)
        filled = bridged(load, grid.slots)
        total += filled
        size += np.abs(filled) + 1e-300
        observed += (np.abs(filled) + 1e-300) * ~np.isnan(load)
    factors = {n: mean for n in grid.factors if (mean := _mean_factor(grid, parts, n))}
    return replace(
        grid,
        load=np.where(observed >= LEAST_OBSERVED * size, total, np.nan),
        factors=factors,
        archives={n: archive for n, archive in grid.archives.items() if n in factors},
        excluded=tuple(span for span in grid.excluded if all(span in p.excluded for p in parts)),
        rivals={},
        meter_reading=None,
        name=name,
        options=grid.options.changed(series=name, load=None),
    )


def likely_total(series: Mapping[str, Dataset]) -> str | None:
    """The series that is the sum of the others in nearly every row, if there is one."""
    if len(series) < 3 or why_no_sum(series.values()):
        return None
    # With generation among the others, the total need not be the largest.
    means = {name: np.nanmean(data.load) for name, data in series.items()}
    half = sum(means.values()) / 2
    name = min(means, key=lambda name: abs(means[name] - half))
    mismatches = _mismatches(series, name)
    return (
        name if len(mismatches) and np.mean(mismatches <= SUM_TOLERANCE) >= MATCHING_SHARE else None
    )


def check_total(series: Mapping[str, Dataset], name: str) -> None:
    """Refuse a series that is not the sum of the others, since reconciling would spoil them all."""
    if reason := why_no_sum(series.values()) or why_no_sum([*series.values()][1:]):
        raise SettingError(reason)
    mismatches = _mismatches(series, name)
    if len(mismatches) and (usual := float(np.median(mismatches))) > FURTHEST:
        raise SettingError(
            f"'{name}' is not the sum of the other series: it usually misses that by "
            f"{usual:.0%} of its own size. To have their sum made, give a new name, such as Total."
        )


def check_addable(series: Mapping[str, Dataset], name: str) -> None:
    """Refuse to make a sum that would hold another."""
    if reason := why_no_sum(series.values()):
        raise SettingError(reason)
    if found := likely_total(series):
        raise SettingError(
            f"'{found}' is already the sum of the others, so '{name}' would count them twice. "
            f"Take '{found}' as the total."
        )


def _mismatches(series: Mapping[str, Dataset], name: str) -> Array:
    """How far each row of a series is from the others' sum, as a share of its mean size."""
    total = series[name]
    others = [data for other, data in series.items() if other != name]
    rest = sum(bridged(on_grid_of(total, data, data.load), total.slots) for data in others)
    mismatches = np.abs(total.load - rest) / (np.nanmean(np.abs(total.load)) or 1)
    return mismatches[~np.isnan(mismatches)]


def _mean_factor(grid: Dataset, parts: Collection[Dataset], name: str) -> Factor | None:
    factor = grid.factors[name]
    if not all(name in data.factors for data in parts):
        return None
    distinct = {id(data.factors[name]): data for data in parts}.values()
    if len(distinct) == 1:
        return factor
    if not factor.known_ahead or any(data.factors[name].unit != factor.unit for data in distinct):
        return None
    total, count, is_common = np.zeros(len(grid.load)), np.zeros(len(grid.load)), True
    for data in distinct:
        values = on_grid_of(grid, data, data.factors[name].values)
        is_common = is_common and not (np.abs(values - factor.values) > 0).any()
        total += np.nan_to_num(values)
        count += ~np.isnan(values)
    # One series' forecasts do not go with the mean of several, and nor does a mean of words.
    is_stated = any(issue.is_stated for issue in grid.archives.get(name, ()))
    if not is_common and (factor.categories or is_stated):
        return None
    return replace(factor, values=total / np.where(count, count, np.nan))
