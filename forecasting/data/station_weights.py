"""The mix of stations whose weather best explains a load."""

import numpy as np

from forecasting.core.arrays import Array
from forecasting.data.dataset import Dataset

LEARNT_DAYS, FEWEST_DAYS = 730, 14
ROWS_A_DAY, DAY_PARTS = 12, 4
LEVEL_DAYS = 120  # between the knots of the load's slow level
ROUNDS = 6
DAILY_MEMORY = 0.6  # of an error, left a day later; with it taken out, seasons cannot mislead
HUBER = 3.0  # median errors beyond which a row counts for less, as in a blackout
EVIDENCE_DAYS = 5  # the belief in equal weights is worth so many days
LEAST_PRESENT = 0.5
NEGLIGIBLE = 1e-5  # of the load


def learnt_weights(data: Dataset, stations: Array) -> Array:
    """Weights that are never negative and add up to 1. `stations` has a row of history for each.

    The load's changes from day to day are fitted by a curve of the mixed weather, and the weights
    by the slope of that curve, in turn (Gauss-Newton). With too little history they are equal.
    """
    stop = stations.shape[1]
    rows = np.arange(
        max(stop - LEARNT_DAYS * data.slots, 0), stop, max(data.slots // ROWS_A_DAY, 1)
    )
    rows = rows[data.trusted[rows]]
    weights = np.zeros(len(stations))
    readings = (~np.isnan(stations[:, rows])).sum(axis=1)
    used = readings >= LEAST_PRESENT * readings.max()
    weights[used] = 1 / used.sum()
    rows = rows[~np.isnan(stations[used][:, rows]).any(axis=0)]
    days = len(np.unique(rows // data.slots))
    if days < FEWEST_DAYS or not stations[used][:, rows].std():
        return weights
    values, load = stations[used][:, rows].T, data.load[rows]
    values = (values - values.mean(axis=0)) / values.std()
    calendar = _calendar_columns(data, rows)
    parts = np.eye(DAY_PARTS)[rows % data.slots * DAY_PARTS // data.slots]
    mix = weights[used]
    day_before = np.searchsorted(rows, rows - data.slots)
    row_weights = np.ones((len(rows), 1))

    def changes(columns: Array) -> Array:
        return row_weights * (columns - DAILY_MEMORY * columns[day_before])

    for _ in range(ROUNDS):
        mixed, target = (values @ mix)[:, None], changes(load[:, None])[:, 0]
        design = changes(np.hstack([parts * mixed, parts * mixed**2, parts * mixed**3, calendar]))
        fit = np.linalg.lstsq(design, target, rcond=None)[0]
        linear, square, cube = fit[: 3 * DAY_PARTS].reshape(3, -1) @ parts.T
        slope = linear + 2 * square * mixed[:, 0] + 3 * cube * mixed[:, 0] ** 2
        effects, residual = changes(slope[:, None] * (values - mixed)), target - design @ fit
        effects -= design @ np.linalg.lstsq(design, effects, rcond=None)[0]
        if np.linalg.norm(effects) <= NEGLIGIBLE * np.linalg.norm(load):
            break  # the stations agree, or the load ignores them: the weights would be rounding
        mix = _best_mix(effects, residual, days)
        errors = np.abs(residual[:, None]) / row_weights + 1e-12
        row_weights = np.minimum(HUBER * np.median(errors) / errors, 1) ** 0.75
    weights[used] = mix
    return weights


def _best_mix(effects: Array, residual: Array, days: int) -> Array:
    """Non-negative least squares, drawn towards equal weights, with their sum held at 1."""
    from scipy.optimize import nnls

    count = effects.shape[1]
    prior = np.sqrt((effects**2).sum() / count * EVIDENCE_DAYS / days)
    total = 1e3 * (np.linalg.norm(effects) + prior)
    left = np.vstack([effects, prior * np.eye(count), np.full(count, total)])
    mix = nnls(left, np.concatenate([residual, prior * np.full(count, 1 / count), [total]]))[0]
    return mix / mix.sum()


def _calendar_columns(data: Dataset, rows: np.ndarray) -> Array:
    """The time of day on workdays and on days off, and a level that moves slowly."""
    days, times = np.divmod(rows, data.slots)
    times = (
        times * ROWS_A_DAY // data.slots + ROWS_A_DAY * data.calendar.is_day_off(data.dates)[days]
    )
    knots = np.linspace(days[0], days[-1], (days[-1] - days[0]) // LEVEL_DAYS + 2)
    levels = np.maximum(1 - np.abs(days[:, None] - knots) / (knots[1] - knots[0]), 0)
    return np.hstack([np.eye(2 * ROWS_A_DAY)[times], levels[:, 1:]])
