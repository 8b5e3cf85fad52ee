"""Error measures. Points whose actual is NaN were not observed, and are left out."""

import numpy as np

from forecasting.core.arrays import Array

NEAR_ZERO = 0.02  # of the mean absolute load; below it, a percentage says nothing


def mae(actual: Array, forecast: Array) -> float:
    return float(np.nanmean(np.abs(actual - forecast)))


def mse(actual: Array, forecast: Array) -> float:
    return float(np.nanmean((actual - forecast) ** 2))


def rmse(actual: Array, forecast: Array) -> float:
    return float(np.sqrt(mse(actual, forecast)))


def nears_zero(actual: Array) -> bool:
    return bool(np.nanmin(actual) <= NEAR_ZERO * np.nanmean(np.abs(actual)))


def mape(actual: Array, forecast: Array) -> float:
    """Mean absolute error in percent of the actual; NaN when the load nears zero."""
    if nears_zero(actual):
        return np.nan
    return float(100 * np.nanmean(np.abs((actual - forecast) / actual)))


def bias(actual: Array, forecast: Array) -> float:
    """Mean of forecast minus actual: positive when the forecast runs high."""
    return float(np.nanmean(forecast - actual))


def pinball(actual: Array, quantile: Array, level: float) -> float:
    error = actual - quantile
    return float(np.nanmean(np.maximum(level * error, (level - 1) * error)))


def coverage(actual: Array, low: Array, high: Array) -> float:
    """The share of actuals inside a band, in percent."""
    inside = (low <= actual) & (actual <= high)
    return float(100 * inside[~np.isnan(actual)].mean())
