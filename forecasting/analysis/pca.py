"""Principal components of the factors (Paper B)."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from forecasting.analysis.columns import correlations_with, spreads, varying
from forecasting.core.arrays import Array
from forecasting.core.settings import Settings, setting

LAGS = (1, 7)  # the earlier days whose load is among a day's factors
NO_VARIANCE = 1e-12  # a share this small is rounding, left by columns that repeat others


class PcaSettings(Settings):
    kind: Literal["pca"] = "pca"
    share: float = setting(
        0.95,
        "Share of the factors' variance that the kept components reach.",
        low=0.3,
        high=1,
        label="Variance to keep",
    )
    standardise: bool = setting(True, "Give every factor unit variance first, whatever its unit.")


@dataclass(frozen=True, eq=False)
class Components:
    means: Array
    scales: Array
    loadings: Array  # (components, factors): unit vectors, the largest variance first
    shares: Array  # of the total variance, by component
    kept: int

    @property
    def contributions(self) -> Array:
        """Each factor's part of the variance in the kept components; they sum to 1."""
        parts = self.shares[: self.kept] @ self.loadings[: self.kept] ** 2
        return parts / parts.sum()

    def scores(self, table: Array) -> Array:
        """Rows of factors as rows of all components. Leading axes, such as time, are kept."""
        return (table - self.means) / self.scales @ self.loadings.T

    def transform(self, table: Array) -> Array:
        """Scores on the kept components."""
        return self.scores(table)[..., : self.kept]

    def effects(self, table: Array, target: Array) -> Array:
        """The share of the target's variance that each component explains, linearly.

        PCA never sees the target, so this can differ entirely from `shares`.
        """
        return correlations_with(target, self.scores(table)) ** 2


def pca(table: Array, settings: PcaSettings) -> Components:
    """Y = P X, with the covariance's top eigenvectors in P; share_i = lambda_i / sum lambda.

    `table` is (rows, factors). If no factor varies, the one component is the first factor.
    """
    factors = table.shape[1]
    means, scales = table.mean(axis=0), spreads(table) if settings.standardise else np.ones(factors)
    if not varying(table).any():
        return Components(means, scales, np.eye(1, factors), np.ones(1), 1)
    scaled = (table - means) / scales
    variances, vectors = np.linalg.eigh(scaled.T @ scaled)
    shares, loadings = variances[::-1] / variances.sum(), vectors.T[::-1]
    shares, loadings = shares[shares > NO_VARIANCE], loadings[shares > NO_VARIANCE]
    # An eigenvector's sign is arbitrary, so its largest entry is made positive.
    loadings *= np.sign(np.take_along_axis(loadings, np.abs(loadings).argmax(1)[:, None], 1))
    kept = int(np.searchsorted(shares.cumsum()[:-1], settings.share)) + 1
    return Components(means, scales, loadings, shares, kept)
