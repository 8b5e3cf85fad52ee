"""A Gaussian process that takes in one more day at the cost of one forecast.

With the days in order of time and K = L L', row i of L^-1 Y is the error of forecasting day i
from the days before it, in standard deviations. A new day appends one row to each.
"""

from dataclasses import dataclass

import numpy as np

from forecasting.core.arrays import Array, Indices, median
from forecasting.methods.auto.covariance import Gram, KernelRows, own_cells

ABNORMAL = 3.0  # times the usual squared error; a day beyond it counts for less


@dataclass(frozen=True, eq=False)
class Process:
    """One for each part of the horizon, side by side."""

    gram: Gram
    factors: Array  # each part's L, row after row without its zeros
    errors: Array  # L^-1 Y, with the targets of every part as columns
    parts: Indices  # of each target
    usual: Array  # each part's median row's mean squared error

    def project(self, row: KernelRows) -> Projection:
        from scipy.linalg.blas import stpsv

        gram, count = self.gram + row, len(self.errors)
        between, loadings = gram.latest(), np.empty((len(self.factors), count))
        for part, factor in enumerate(self.factors):
            loadings[part] = stpsv(count, factor, between[part, :-1], trans=1)
        left = np.maximum(between[:, -1] - np.vecdot(loadings, loadings), 0)
        mean = (loadings @ self.errors)[self.parts, np.arange(len(self.parts))]
        return Projection(gram, loadings, mean, left + gram.covariance.noise)

    def learn(self, day: Projection, targets: Array, gap_noise: Array) -> Process:
        error, variance, parts = targets - day.mean, day.variance + gap_noise, self.parts
        surprise = np.bincount(parts, error**2) / (np.bincount(parts) * variance * self.usual)
        deviation = np.sqrt(variance * inflation(surprise, day.gram.rows.special[:, -1]))
        rows = [self.factors, day.loadings, deviation[:, None]]
        factors: np.ndarray = np.concatenate(rows, axis=1, dtype=np.float32)
        errors = np.concatenate([self.errors, (error / deviation[parts])[None]])
        return Process(day.gram, factors, errors, parts, self.usual)


@dataclass(frozen=True, eq=False)
class Projection:
    """One more day, as the earlier days explain it."""

    gram: Gram  # their rows, and then its own
    loadings: Array
    mean: Array  # of each target
    variance: Array  # which the targets of a part share


def inflation(surprise: Array, special: Array) -> Array:
    """Huber's weight, as a factor on a day's variance. A holiday is allowed to be odd."""
    return 1 + (1 - special) * np.maximum(np.sqrt(surprise / ABNORMAL) - 1, 0)


def robust_factor(gram: Gram, targets: Array, gap_noise: Array) -> tuple[Array, Array]:
    """L with abnormal days given more noise, and each day's mean squared error before that."""
    matrix = gram.lower(gram.strips(), gram.holidays())
    own_cells(matrix)[:] += gram.covariance.noise + gap_noise
    factor = factorised(matrix.copy())
    squares = (whitened(factor, targets) ** 2).mean(axis=1) + 1e-12
    raised = inflation(squares / median(squares), gram.rows.special) - 1
    own_cells(matrix)[:] += factor.diagonal() ** 2 * raised
    return factorised(matrix), squares


def factorised(matrix: Array) -> Array:
    """Cholesky's L, in place of a lower triangle. LAPACK takes the transpose without a copy."""
    from scipy.linalg import get_lapack_funcs

    upper, failed = get_lapack_funcs("potrf", (matrix,))(matrix.T, overwrite_a=True)
    if failed:
        raise np.linalg.LinAlgError("The covariance is not positive definite.")
    return upper.T


def whitened(factor: Array, values: Array) -> Array:
    """L^-1 applied along the first axis."""
    from scipy.linalg.blas import dtrsm

    flat = values.reshape(len(values), -1)
    return dtrsm(1, factor.T, flat.T, side=1).T.reshape(values.shape)


def packed(factor: Array) -> Array:
    return factor[np.tri(len(factor), dtype=bool)].astype(np.float32)
