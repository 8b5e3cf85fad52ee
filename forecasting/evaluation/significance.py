"""Whether the leader's daily errors are significantly lower than each other method's.

`benchmarks/significance.py` measures the false alarms and the power.
"""

from collections.abc import Collection
from functools import lru_cache

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from forecasting.core.arrays import Array

LEVEL = 0.05
FEWEST_DAYS = 7
SLOW_WAVES = 24  # faster ones say little about how far a mean can wander
MOST_AUTOCORRELATION = 0.8  # of the daily gaps between two methods
FLOOR = 0.05  # of the mean loss, added to each day's so that a faultless day has a logarithm


def leads(
    daily_losses: pd.DataFrame, leader: str, *, horizon_days: int = 1, planned: Collection[str] = ()
) -> pd.DataFrame:
    """The leader against each other column: the gap, its corrected p-value, and the verdict."""
    losses, names = daily_losses.dropna().to_numpy().T, daily_losses.columns
    p_values = all_pairs(losses, np.flatnonzero(names.isin(planned)), horizon_days=horizon_days)
    place, means = names.get_loc(leader), losses.mean(axis=1)
    table = pd.DataFrame({"MAE behind": means - means[place], "p": p_values[place]}, names)
    return table.assign(real=table.p < LEVEL).drop(index=leader).rename_axis("method")


def all_pairs(losses: Array, planned: ArrayLike = (), *, horizon_days: int = 1) -> Array:
    """A square of corrected p-values, given a row of daily losses for each method.

    The leader is picked from these same days, so the correction is for every pair of methods.
    A pair of rows that was `planned` before any data were seen weighs as much as all the others.
    """
    first, second = np.triu_indices(len(losses), 1)
    is_planned = np.isin(first, planned) & np.isin(second, planned)
    p_values = np.ones((len(losses), len(losses)))
    p_values[first, second] = p_values[second, first] = holm(
        equal_ratio(losses[first], losses[second], horizon_days=horizon_days),
        np.where(is_planned, max(len(first) - 1, 1), 1),
    )
    return p_values


def equal_ratio(first: Array, second: Array, *, horizon_days: int = 1) -> Array:
    """For each pair of rows of daily losses, the p-value that their log ratio has a mean of zero.

    In differences, a few hard days swamp the rest. A lead counts only if the means agree with it.
    """
    if first.shape[1] < days_needed(horizon_days):
        return np.full(len(first), np.nan)
    floor = FLOOR * (first + second).mean(axis=1, keepdims=True) / 2 + np.finfo(float).tiny
    ratios = np.log((first + floor) / (second + floor))
    agree = np.sign(ratios.mean(axis=1)) == np.sign((first - second).mean(axis=1))
    return np.where(agree, equal_accuracy(ratios, horizon_days=horizon_days), 1)


def days_needed(horizon_days: int) -> int:
    return max(FEWEST_DAYS, 2 * horizon_days)


def equal_accuracy(differences: Array, *, horizon_days: int = 1) -> Array:
    """For each row of daily loss differences, the two-sided p-value that its mean is zero.

    This is the hypothesis of Diebold and Mariano, "Comparing Predictive Accuracy". A few weeks
    cannot pin down the autocorrelation on which the standard error rests, and an estimate of it
    gives far too many false alarms. So a t-test is made for each of a range of autocorrelations,
    and the p-values are averaged by how well each explains the row's slow cosine waves.
    """
    from scipy.special import stdtr

    if differences.shape[1] < days_needed(horizon_days):
        return np.full(len(differences), np.nan)
    weights, errors, freedom = _standard_errors(differences, horizon_days)
    p_values = 2 * stdtr(freedom, -np.abs(differences.mean(axis=1, keepdims=True)) / errors)
    return (weights * p_values).sum(axis=1)


def margin(differences: Array, tried: int = 1, *, horizon_days: int = 1) -> float:
    """Half the width of the 95% interval of the mean: what `equal_accuracy` would not reject.

    If the best of several methods was `tried` against one reference, the level is shared among
    them (Bonferroni). Their intervals then hold all at once, and so does the winner's.
    """
    from scipy.optimize import brentq
    from scipy.special import stdtr, stdtrit

    if len(differences) < days_needed(horizon_days):
        return np.nan
    weights, errors, freedom = _standard_errors(differences[None], horizon_days)
    level, largest = LEVEL / tried, float(errors.max())

    def excess(distance: float) -> float:
        return float(np.sum(weights * 2 * stdtr(freedom, -distance * largest / errors)) - level)

    return largest * float(brentq(excess, 0, 2 * stdtrit(freedom, 1 - level / 2)))


def independent_margin(values: Array, tried: int = 1) -> float:
    """As `margin`, for values that are independent, such as one for each seed."""
    from scipy.special import stdtrit

    error = values.std(ddof=1) / np.sqrt(len(values))
    return float(stdtrit(len(values) - 1, 1 - LEVEL / tried / 2) * error)


def holm(p_values: Array, weights: Array | None = None) -> Array:
    """Holm's step-down correction, in which the hypotheses share the level by their weights."""
    weights = np.ones(len(p_values)) if weights is None else weights
    order = np.argsort(p_values / weights)
    remaining = weights[order][::-1].cumsum()[::-1]
    adjusted = np.empty(len(order))
    adjusted[order] = np.maximum.accumulate((p_values / weights)[order] * remaining)
    return np.minimum(adjusted, 1)


def _standard_errors(differences: Array, horizon_days: int) -> tuple[Array, Array, int]:
    """Each autocorrelation's weight and standard error of each row's mean; and their freedom."""
    from scipy.special import softmax

    days = differences.shape[1]
    waves, variances = _cosine_waves(days, horizon_days)
    swings, of_sum, of_swings = differences @ waves[1:].T, variances[:, 0], variances[:, 1:]
    freedom = swings.shape[1]
    # A column for each autocorrelation. The floor is for methods whose gap never varies.
    scales = np.maximum(swings**2 @ (1 / of_swings).T / freedom, np.finfo(float).tiny)
    weights = softmax(-(freedom * np.log(scales) + np.log(of_swings).sum(axis=1)) / 2, axis=1)
    return weights, np.sqrt(scales * of_sum) / days, freedom


@lru_cache(maxsize=16)
def _cosine_waves(days: int, horizon_days: int) -> tuple[Array, Array]:
    """The constant and the slowest cosines, and their variances under each AR(1) process."""
    # Overlapping forecasts smooth away any wave that is shorter than two horizons.
    half_turns = np.arange(min(days - 1, days // horizon_days, SLOW_WAVES) + 1)
    waves = np.cos(np.pi * np.outer(half_turns, np.arange(days) + 0.5) / days)
    overlaps = np.array([np.correlate(wave, wave, "full") for wave in waves])
    lags = np.abs(np.arange(1 - days, days))
    return waves, _autocorrelations(horizon_days)[:, None] ** lags @ overlaps.T


def _autocorrelations(horizon_days: int) -> Array:
    """Overlapping forecasts share errors: a mean varies one to three times `horizon_days` more."""
    inflation = np.array([1, 3]) * horizon_days
    least, most = (inflation - 1) / (inflation + 1)
    return np.linspace(least, max(most, MOST_AUTOCORRELATION), 10)
