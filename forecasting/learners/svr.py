"""Support vector regression with a Gaussian kernel, solved by scikit-learn."""

from collections.abc import Sequence
from typing import ClassVar, Literal

import numpy as np

from forecasting.core.arrays import Array
from forecasting.core.settings import setting
from forecasting.learners.base import (
    PLAIN,
    Examples,
    Fitted,
    Holdout,
    Learner,
    Loss,
    Objective,
    Resources,
    mean_error,
    squared_distances,
)
from forecasting.learners.lssvr import WIDTH, GaussianExpansion, kernel_width
from forecasting.optimizers.space import Dimension, Space

FOLDS = 3


class SVR(Learner):
    """Minimises |w|^2 / 2 + C sum max(|e| - epsilon, 0), once for each output."""

    kind: Literal["svr"] = "svr"
    penalty: float = setting(
        10.0, "C: how much errors count against smoothness", low=0.01, high=1000.0, log=True
    )
    width: float = kernel_width()
    epsilon: float = setting(0.01, "Scaled errors below this cost nothing", low=0.0, high=1.0)

    searched: ClassVar[tuple[str, ...]] = ("penalty", "width")

    def fit(self, examples: Examples, resources: Resources = PLAIN) -> Fitted:
        from sklearn import config_context, svm

        points = examples.inputs.points
        kernel = np.exp(-squared_distances(points, points) / self.width)  # shared by the outputs
        machine = svm.SVR(kernel="precomputed", C=self.penalty, epsilon=self.epsilon)
        weights, bias = np.zeros(examples.targets.shape), np.zeros(examples.targets.shape[1])
        # On a few dozen rows, scikit-learn's checks would take longer than its solver.
        with config_context(assume_finite=True, skip_parameter_validation=True):
            for output, target in enumerate(examples.targets.T):
                machine.fit(kernel, target)
                weights[machine.support_, output] = machine.dual_coef_[0]
                bias[output] = machine.intercept_[0]
        return GaussianExpansion(points, self.width, weights, bias)

    def space(self, examples: Examples) -> Space:
        return Space((Dimension("penalty", 0.1, 300.0, log=True), WIDTH))

    def cross_validation(self, groups: Sequence[Examples], *, loss: Loss = mean_error) -> Objective:
        """The loss on a held-out third of each group, since leave-one-out has no closed form.

        The groups take turns at the three folds; a lone group is tried on all of them.
        """
        folds = []
        for turn in range(max(len(groups), FOLDS)):
            group = groups[turn % len(groups)]
            held = np.arange(len(group)) % FOLDS == turn % min(FOLDS, len(group))
            folds.append(self.objective(Holdout(group[~held], group[held], loss)))

        def costs(swarm: Array) -> Array:
            return np.mean([fold(swarm) for fold in folds], axis=0)

        return costs
