"""Minimum trace (MinT) reconciliation with shrinkage, for one total and its parts.

After Wickramasuriya, Athanasopoulos and Hyndman (2019). With the single constraint c'y = 0, where
c = (1, -1, ..., -1), the reconciled forecasts are y - Wc (c'y) / (c'Wc). Only the vector Wc is
needed, so the errors' covariance W is never formed, and the work grows in step with the series.
"""

from math import ceil

import numpy as np

from forecasting.core.arrays import Array

MOST_COMPARED = 200  # series whose pairs stand for all in choosing the shrinkage


def gap_shares(errors: Array, independent: int | None = None) -> Array:
    """The share of the gap, the total's forecast less the parts' sum, that each part takes on.

    `errors` has a row for the total and then one for each part, and is NaN where not known. They
    are not centred, so a forecast's bias counts against it. They are worth so many `independent`
    observations; by default, each column is one.
    """
    errors = _filled(errors)
    signs = np.append(1.0, np.full(len(errors) - 1, -1.0))
    weight = shrinkage(errors, independent or errors.shape[1])
    variances = np.einsum("it,it->i", errors, errors)
    # Wc and c'Wc, with W shrunk towards its diagonal.
    pull = (1 - weight) * (errors @ (signs @ errors)) + weight * variances * signs
    spread = signs @ pull
    return -pull[1:] / spread if spread > 1e-12 * variances.sum() else np.zeros(len(errors) - 1)


def shrinkage(errors: Array, independent: int) -> float:
    """Schäfer and Strimmer's weight for the diagonal: how much of the correlation is noise."""
    varying = errors[errors.any(axis=1)]
    scaled = varying[:: ceil(len(varying) / MOST_COMPARED) or 1]
    scaled = scaled / np.sqrt(np.mean(scaled**2, axis=1, keepdims=True))
    count, pairs = errors.shape[1], ~np.eye(len(scaled), dtype=bool)
    correlations = (scaled @ scaled.T / count)[pairs]
    scatter = (scaled**2 @ (scaled**2).T / count)[pairs] - correlations**2
    noise = scatter.sum() / max(independent - 1, 1)
    signal = (correlations**2).sum()
    return float(np.clip(noise / signal, 0, 1)) if signal else 1.0


def _filled(errors: Array) -> Array:
    """Zero where not known, and scaled so that a short record keeps its mean square."""
    counts = np.maximum((~np.isnan(errors)).sum(axis=1, keepdims=True), 1)
    return np.nan_to_num(errors) * np.sqrt(errors.shape[1] / counts)
