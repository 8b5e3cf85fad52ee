"""How wrong a weather forecast has been at each lead time, learnt from its own archive."""

from dataclasses import dataclass
from datetime import datetime

import numpy as np

from forecasting.core.arrays import Array
from forecasting.data.archive import hours_after, issued_by
from forecasting.data.dataset import Dataset

LATEST_ISSUES, FEWEST_ISSUES = 60, 14
BIN_HOURS = 3
DAYS_ALIKE = 2  # errors of neighbouring days are not independent


@dataclass(frozen=True, eq=False)
class Skill:
    """In the column's unit, for each bin of lead time that has enough past forecasts."""

    leads: Array  # hours
    bias: Array  # forecast minus observed, shrunk towards zero by how unsure it is
    error: Array  # standard deviation of what remains

    def bias_at(self, leads: Array) -> Array:
        return np.interp(np.nan_to_num(leads), self.leads, self.bias)

    def error_at(self, leads: Array) -> Array:
        return np.interp(np.nan_to_num(leads), self.leads, self.error)


def skill_of(data: Dataset, name: str, moment: datetime, observed_until: int) -> Skill | None:
    """From issues up to `moment` and observations before a position. None if they are too few."""
    issues = issued_by(data.archives.get(name, ()), moment)[-LATEST_ISSUES:]
    if len(issues) < FEWEST_ISSUES:
        return None
    observed = data.factors[name].values[:observed_until]
    rows, bins, errors = [], [], []
    for row, issue in enumerate(issues):
        leads = hours_after(issue.at, issue.start, len(issue.values), data.step)
        positions = data.position(issue.start) + np.arange(len(leads))
        usable = (leads >= 0) & (positions >= 0) & (positions < len(observed))
        error = issue.values[usable] - observed[positions[usable]]
        # A day on which it equals the observations throughout is one that it stands in for.
        days = positions[usable] // data.slots
        real = ~np.isnan(error) & np.isin(days, days[np.abs(error) > 0])
        rows.append(np.full(real.sum(), row))
        bins.append((leads[usable][real] // BIN_HOURS).astype(int))
        errors.append(error[real])
    return _by_lead(*map(np.concatenate, (rows, bins, errors)))


def _by_lead(rows: np.ndarray, bins: np.ndarray, errors: Array) -> Skill | None:
    if not len(errors):
        return None
    largest = 3 * np.quantile(np.abs(errors), 0.9)  # a marker such as -999 is no forecast error
    errors, count = errors.clip(-largest, largest), np.bincount(bins)
    issues = np.bincount(np.unique(bins * LATEST_ISSUES + rows) // LATEST_ISSUES)
    kept = np.flatnonzero(issues >= FEWEST_ISSUES)
    if not len(kept):
        return None
    mean, square = (np.bincount(bins, errors**power)[kept] / count[kept] for power in (1, 2))
    variance_of_mean = (square - mean**2) * DAYS_ALIKE / issues[kept]
    bias = mean * np.clip(1 - variance_of_mean / np.maximum(mean**2, 1e-12), 0, 1)
    error = np.sqrt(np.maximum(square - 2 * bias * mean + bias**2, 0))
    return Skill((kept + 0.5) * BIN_HOURS, bias, error)
