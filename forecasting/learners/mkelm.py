"""The three-kernel extreme learning machine of Di et al."""

from dataclasses import dataclass
from typing import ClassVar, Literal, Self

import numpy as np

from forecasting.core.arrays import Array
from forecasting.core.settings import setting
from forecasting.learners.base import (
    PLAIN,
    Examples,
    Fitted,
    Holdout,
    Inputs,
    Learner,
    Objective,
    Resources,
    squared_distances,
)


@dataclass(frozen=True, eq=False)
class Pairs:
    """All that the kernels need to know of two tables, so that a search computes it once."""

    products: Array
    distances: Array
    squared: Array

    @classmethod
    def between(cls, first: Array, second: Array) -> Self:
        squared = squared_distances(first, second)
        return cls(first @ second.T, np.sqrt(squared), squared)


class MKELM(Learner):
    """ŷ(x) = k(x)ᵀ (K + I/Q)⁻¹ y for centred y (Huang et al. 2012), with the kernel

    K = w₁ (x·x' + C₀)³ + w₂ exp(-|x - x'| / 2σₑ²) + (1 - w₁ - w₂) exp(-|x - x'|² / 2σ_g²).
    """

    kind: Literal["mkelm"] = "mkelm"
    offset: float = setting(1.0, "C₀, added inside the cubic kernel.", low=0, high=10)
    exponential_width: float = setting(
        2.0, "σ of the exponential kernel.", low=0.05, high=20, log=True
    )
    gaussian_width: float = setting(1.0, "σ of the Gaussian kernel.", low=0.05, high=20, log=True)
    penalty: float = setting(
        30.0, "Q: the higher, the closer it fits the training rows.", low=0.01, high=1e5, log=True
    )
    cubic_share: float = setting(0.01, "Weight of the cubic kernel.", low=0, high=1)
    exponential_share: float = setting(0.5, "Weight of the exponential kernel.", low=0, high=1)

    searched: ClassVar = (
        "offset",
        "exponential_width",
        "gaussian_width",
        "penalty",
        "cubic_share",
        "exponential_share",
    )

    def kernel(self, pairs: Pairs) -> Array:
        total = max(self.cubic_share + self.exponential_share, 1)
        cubic, exponential = self.cubic_share / total, self.exponential_share / total
        shifted = pairs.products + self.offset
        kernel = cubic * shifted
        kernel *= shifted
        kernel *= shifted
        kernel += _bell(pairs.distances, self.exponential_width, exponential)
        kernel += _bell(pairs.squared, self.gaussian_width, max(1 - cubic - exponential, 0))
        return kernel

    def fit(self, examples: Examples, resources: Resources = PLAIN) -> Fitted:
        points, mean = examples.inputs.points, examples.targets.mean(axis=0)
        weights = self._solve(Pairs.between(points, points), examples.targets - mean)
        return KernelMachine(self, points, weights, mean)

    def objective(self, holdout: Holdout) -> Objective:
        train, check = holdout.train, holdout.check
        points, mean = train.inputs.points, train.targets.mean(axis=0)
        within, across = Pairs.between(points, points), Pairs.between(check.inputs.points, points)

        def cost(machine: MKELM) -> Array:
            weights = machine._solve(within, train.targets - mean)
            if check is train:  # (K + I/Q) w = y, so the training errors are w / Q
                return holdout.loss(-weights / machine.penalty)
            return holdout.cost(machine.kernel(across) @ weights + mean)

        return lambda candidates: np.array([cost(self.at(point)) for point in candidates])

    def _solve(self, pairs: Pairs, targets: Array) -> Array:
        from scipy.linalg.lapack import dposv

        system = self.kernel(pairs)
        system.flat[:: len(system) + 1] += 1 / self.penalty
        _, weights, failed = dposv(system.T, targets, lower=True)
        # On unscaled inputs, rounding in the cubic kernel can outweigh the ridge.
        return np.linalg.lstsq(system, targets)[0] if failed else weights


def _bell(values: Array, width: float, height: float) -> Array:
    exponent = values * (-0.5 / width**2)
    # Smaller terms change nothing, and their subnormal products slow a solve many times over.
    bell = np.exp(np.maximum(exponent, -50, out=exponent), out=exponent)
    bell *= height
    return bell


@dataclass(frozen=True, eq=False)
class KernelMachine(Fitted):
    settings: MKELM
    points: Array
    weights: Array
    mean: Array

    def predict(self, inputs: Inputs) -> Array:
        kernel = self.settings.kernel(Pairs.between(inputs.points, self.points))
        return kernel @ self.weights + self.mean
