"""Whether one method's lead over another is more than luck."""

import numpy as np
import pandas as pd

from forecasting.core.arrays import Array

LEVEL = 0.05
FEWEST_DAYS = 7


def diebold_mariano(difference: Array, *, horizon_days: int = 1) -> float:
    """Two-sided p-value that the mean of daily loss differences is zero; NaN with too few days.

    Diebold and Mariano, "Comparing Predictive Accuracy", with Bartlett weights on the
    autocovariances and the small-sample correction of Harvey, Leybourne and Newbold. At least
    n^(1/3) lags count, since spells of weather tie one day's loss to the next.
    """
    from scipy.special import stdtr

    days = len(difference)
    if days < max(FEWEST_DAYS, 2 * horizon_days):
        return np.nan
    span = max(horizon_days, round(days ** (1 / 3)))
    centred = difference - difference.mean()
    covariance = np.array([centred[lag:] @ centred[: days - lag] for lag in range(span)]) / days
    variance = 2 * (1 - np.arange(span) / span) @ covariance - covariance[0]
    if variance <= 0:
        return float(difference.mean() == 0)
    correction = (days + 1 - 2 * span + span * (span - 1) / days) / days
    statistic = difference.mean() * np.sqrt(correction * days / variance)
    return float(2 * stdtr(days - 1, -abs(statistic)))


def holm(p_values: Array) -> Array:
    """Holm's step-down correction for testing several hypotheses at once."""
    order = np.argsort(p_values)
    adjusted = np.empty(len(order))
    adjusted[order] = np.maximum.accumulate(p_values[order] * np.arange(len(order), 0, -1))
    return np.minimum(adjusted, 1)


def leads(daily_losses: pd.DataFrame, leader: str, *, horizon_days: int = 1) -> pd.DataFrame:
    """The leader against each other column: the gap, its corrected p-value, and the verdict."""
    gaps = daily_losses.drop(columns=leader).sub(daily_losses[leader], axis=0)
    tests = [diebold_mariano(gaps[n].dropna().to_numpy(), horizon_days=horizon_days) for n in gaps]
    p_values = holm(np.array(tests))
    columns = {"MAE behind": gaps.mean(), "p": p_values, "real": p_values < LEVEL}
    return pd.DataFrame(columns).rename_axis("method")
