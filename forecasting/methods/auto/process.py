"""A Gaussian process that takes in one more day at the cost of one forecast.

With the days in order of time and K = L L', row i of L^-1 Y is the error of forecasting day i
from the days before it, in standard deviations. A new day appends one row to each.
"""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from forecasting.core.arrays import Array
from forecasting.methods.auto.covariance import Covariance, KernelRows

ABNORMAL = 3.0  # times the usual squared error; a day beyond it counts for less


@dataclass(frozen=True, eq=False)
class Process:
    covariance: Covariance
    rows: KernelRows
    factor: Array  # L, row after row without its zeros
    errors: Array  # L^-1 Y
    usual: float  # the median row's mean squared error

    def project(self, row: KernelRows) -> Projection:
        from scipy.linalg.blas import stpsv

        rows = self.rows + row
        between = self.covariance(row, rows)[0]
        loadings = stpsv(len(between) - 1, self.factor, between[:-1], trans=1).astype(float)
        variance = max(between[-1] - loadings @ loadings, 0) + self.covariance.noise
        return Projection(rows, loadings, loadings @ self.errors, variance)

    def learn(self, day: Projection, targets: Array, doubt: float) -> Self:
        error, variance = targets - day.mean, day.variance + doubt
        surprise = error @ error / len(error) / variance / self.usual
        deviation = np.sqrt(variance * float(inflation(surprise, day.rows.special[-1])))
        return replace(
            self,
            rows=day.rows,
            factor=np.concatenate([self.factor, day.loadings, [deviation]], dtype=np.float32),
            errors=np.concatenate([self.errors, [error / deviation]]),
        )


@dataclass(frozen=True, eq=False)
class Projection:
    """One more day, as the earlier days explain it."""

    rows: KernelRows  # theirs, and then its own
    loadings: Array
    mean: Array  # of each target
    variance: float  # which the targets share


def inflation(surprise: Array | float, special: Array) -> Array:
    """Huber's weight, as a factor on a day's variance. A holiday is allowed to be odd."""
    return 1 + (1 - special) * np.maximum(np.sqrt(surprise / ABNORMAL) - 1, 0)


def robust_factor(
    covariance: Covariance, rows: KernelRows, targets: Array, doubt: Array
) -> tuple[Array, Array]:
    """L with abnormal days given more noise, and each day's mean squared error before that."""
    from scipy.linalg import cholesky

    matrix, diagonal = covariance.lower(rows), np.diag_indices(len(targets))
    matrix[diagonal] += covariance.noise + doubt
    factor = cholesky(matrix, lower=True, check_finite=False)
    squares = (whitened(factor, targets) ** 2).mean(axis=1) + 1e-12
    surprise = squares / np.median(squares)
    matrix[diagonal] += factor.diagonal() ** 2 * (inflation(surprise, rows.special) - 1)
    return cholesky(matrix, lower=True, check_finite=False), squares


def whitened(factor: Array, values: Array) -> Array:
    """L^-1 applied along the first axis."""
    from scipy.linalg import solve_triangular

    flat = values.reshape(len(values), -1)
    return solve_triangular(factor, flat, lower=True, check_finite=False).reshape(values.shape)


def packed(factor: Array) -> Array:
    return factor[np.tri(len(factor), dtype=bool)].astype(np.float32)
