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

    def predict(self, row: KernelRows) -> tuple[Array, float]:
        """The mean of each target, and the variance that they share."""
        loadings, variance = self._project(row)
        return loadings @ self.errors, variance

    def learn(self, row: KernelRows, targets: Array, doubt: float) -> Self:
        loadings, variance = self._project(row)
        error, variance = targets - loadings @ self.errors, variance + doubt
        variance *= float(inflation(np.mean(error**2) / variance / self.usual, row.special[0]))
        deviation = np.sqrt(variance)
        return replace(
            self,
            rows=KernelRows(
                np.vstack([self.rows.inputs, row.inputs]), np.append(self.rows.special, row.special)
            ),
            factor=np.concatenate([self.factor, loadings, [deviation]], dtype=np.float32),
            errors=np.vstack([self.errors, error / deviation]),
        )

    def _project(self, row: KernelRows) -> tuple[Array, float]:
        from scipy.linalg.blas import stpsv

        between = self.covariance(row, self.rows)[0]
        loadings = stpsv(len(between), self.factor, between, trans=1).astype(float)
        unexplained = self.covariance(row, row).item() - loadings @ loadings
        return loadings, max(unexplained, 0) + self.covariance.noise


def inflation(surprise: Array | float, special: Array) -> Array:
    """Huber's weight, as a factor on a day's variance. A holiday is allowed to be odd."""
    return 1 + (1 - special) * np.maximum(np.sqrt(surprise / ABNORMAL) - 1, 0)


def robust_factor(
    covariance: Covariance, rows: KernelRows, targets: Array, doubt: Array
) -> tuple[Array, Array]:
    """L with abnormal days given more noise, and each day's mean squared error before that."""
    from scipy.linalg import cholesky

    matrix, diagonal = covariance(rows, rows), np.diag_indices(len(targets))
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
