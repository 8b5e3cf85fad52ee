"""Least-squares support vector regression, which trades SVR's programme for a linear system."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar, Literal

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
    Loss,
    Objective,
    Resources,
    mean_error,
    squared_distances,
)
from forecasting.optimizers.space import Dimension, Space

BATCH_CELLS = 1_000_000  # kernel entries held at once; a large problem goes one by one
WIDTH = Dimension("width", 0.1, 1000.0, log=True)  # for points about one unit apart


def kernel_width() -> Any:
    return setting(10.0, "2 sigma² of the Gaussian kernel", low=0.01, high=WIDTH.high, log=True)


@dataclass(frozen=True, eq=False)
class GaussianExpansion(Fitted):
    """f(x) = sum_i a_i exp(-|x - x_i|^2 / width) + b."""

    points: Array
    width: float
    weights: Array  # (points, outputs)
    bias: Array

    def predict(self, inputs: Inputs) -> Array:
        kernel = np.exp(-squared_distances(inputs.points, self.points) / self.width)
        return kernel @ self.weights + self.bias


class LSSVR(Learner):
    """Minimises |w|^2 / 2 + (gamma / 2) sum e^2 (Suykens 1999)."""

    kind: Literal["lssvr"] = "lssvr"
    penalty: float = setting(
        30.0, "Gamma: how much errors count against smoothness", low=0.01, high=1e5, log=True
    )
    width: float = kernel_width()

    searched: ClassVar[tuple[str, ...]] = ("penalty", "width")

    def fit(self, examples: Examples, resources: Resources = PLAIN) -> Fitted:
        points = examples.inputs.points
        system = _systems(squared_distances(points, points), np.array([[self.penalty, self.width]]))
        weights, bias = _solve(system[0], examples.targets)
        return GaussianExpansion(points, self.width, weights, bias)

    def space(self, examples: Examples) -> Space:
        return Space((Dimension("penalty", 0.1, 1e5, log=True), WIDTH))

    def objective(self, holdout: Holdout) -> Objective:
        """The distances are computed once, and a swarm is one batched solve."""
        train, check = holdout.train, holdout.check
        within = squared_distances(train.inputs.points, train.inputs.points)
        across = squared_distances(check.inputs.points, train.inputs.points)

        def costs(swarm: Array) -> Array:
            weights, bias = _solve(_systems(within, swarm), train.targets)
            return holdout.cost(_kernels(across, swarm) @ weights + bias)

        return _in_batches(costs, max(within.size, across.size))

    def cross_validation(self, groups: Sequence[Examples], *, loss: Loss = mean_error) -> Objective:
        """The leave-one-out loss within each group of examples, averaged over the groups."""
        tables = [(squared_distances(g.inputs.points, g.inputs.points), g.targets) for g in groups]

        def costs(swarm: Array) -> Array:
            return np.mean([loss(leave_one_out(*table, swarm)) for table in tables], axis=0)

        return _in_batches(costs, max(map(len, groups)) ** 2)


def leave_one_out(distances: Array, targets: Array, swarm: Array) -> Array:
    """Each row's error under a fit to the other rows, for every (penalty, width) of a swarm.

    With H = [[0, 1'], [1, K + I / gamma]] and H [b; a] = [0; y], the error is a_i / (H^-1)_ii,
    so nothing is refitted. The result is (swarm, rows, outputs).
    """
    inverse = np.linalg.inv(_systems(distances, swarm))[:, 1:, 1:]
    return inverse @ targets / np.diagonal(inverse, axis1=1, axis2=2)[..., None]


def _kernels(distances: Array, swarm: Array) -> Array:
    return np.exp(distances * (-1 / swarm[:, 1, None, None]))


def _systems(distances: Array, swarm: Array) -> Array:
    """H for each candidate."""
    size = len(distances) + 1
    systems = np.ones((len(swarm), size, size))
    systems[:, 0, 0] = 0
    systems[:, 1:, 1:] = _kernels(distances, swarm)
    systems.reshape(len(swarm), -1)[:, size + 1 :: size + 1] += 1 / swarm[:, :1]
    return systems


def _solve(systems: Array, targets: Array) -> tuple[Array, Array]:
    """The weights a and the bias b."""
    solution = np.linalg.solve(systems, np.vstack([np.zeros_like(targets[:1]), targets]))
    return solution[..., 1:, :], solution[..., :1, :]


def _in_batches(costs: Callable[[Array], Array], cells: int) -> Objective:
    size = max(BATCH_CELLS // cells, 1)
    return lambda swarm: np.concatenate(
        [costs(swarm[start : start + size]) for start in range(0, len(swarm), size)]
    )
