"""A swarm search over LSSVR, against scikit-learn cross-validation for each candidate.

python -m benchmarks.lssvr
"""

from collections.abc import Iterator
from functools import partial

import numpy as np
from sklearn.kernel_ridge import KernelRidge
from sklearn.metrics.pairwise import rbf_kernel
from sklearn.model_selection import KFold, cross_val_score
from threadpoolctl import threadpool_limits

from benchmarks.report import Measurement, show, timed
from forecasting.analysis.phase_space.embedding import Shape
from forecasting.core.arrays import Array
from forecasting.data.samples import load_sample
from forecasting.data.view import view_at
from forecasting.learners.base import Examples, Objective
from forecasting.learners.lssvr import LSSVR
from forecasting.methods.local.model import WINDOW_DAYS, tuning_groups
from forecasting.methods.local.states import Trajectory
from forecasting.optimizers.particles import ChaoticSwarm
from forecasting.optimizers.search import Optimum, minimize

EVALUATIONS = 140
FREE_BIAS = 1e6  # added to the kernel, it turns kernel ridge into LSSVR


def scikit_learn(near: Examples, folds: int) -> Objective:
    def cost(candidate: Array) -> float:
        penalty, width = candidate
        scores = cross_val_score(
            KernelRidge(alpha=1 / penalty, kernel="precomputed"),
            rbf_kernel(near.inputs.points, gamma=1 / width) + FREE_BIAS,
            near.targets[:, 0],
            cv=KFold(folds),
            scoring="neg_mean_absolute_error",
        )
        return float(-scores.mean())

    return lambda swarm: np.array([cost(candidate) for candidate in swarm])


def search(near: Examples, objective: Objective) -> Optimum:
    return minimize(ChaoticSwarm(), objective, LSSVR().space(near), seed=0, evaluations=EVALUATIONS)


def measure() -> Iterator[Measurement]:
    """On the paper's 30 neighbours, and on the everyday method's usual 80."""
    data = load_sample("victoria")
    path = Trajectory(view_at(data, data.end, data.slots), WINDOW_DAYS)
    with threadpool_limits(1):
        for count, folds, target in ((30, 30, 100), (30, 5, None), (80, 80, 100), (80, 5, None)):
            near = tuning_groups(path, Shape(delay=8, dimension=4, neighbours=count, trace=2))[0]
            exact = LSSVR().cross_validation([near])
            ours, found = timed(partial(search, near, exact), repeats=10)
            theirs, rival = timed(partial(search, near, scikit_learn(near, folds)))
            scheme = "leave-one-out" if folds == count else f"{folds} folds"
            yield Measurement(
                f"Swarm search over LSSVR, {count} neighbours, against scikit-learn's {scheme}",
                theirs / ours,
                "x",
                at_least=target,
                detail=f"{1000 * ours:.1f} ms against {theirs:.2f} s; leave-one-out error "
                f"{found.cost:.5f} against {exact(rival.x[None])[0]:.5f}",
            )


if __name__ == "__main__":
    show(measure())
