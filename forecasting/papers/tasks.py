"""Rows split into training and test, scaled by the training rows alone, and their tuning."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from forecasting.analysis.columns import min_max_like
from forecasting.core.arrays import Array, Indices, Mask
from forecasting.learners.base import Examples, Fitted, Holdout, Inputs, Learner, Loss, Resources
from forecasting.optimizers.base import Objective, Optimizer
from forecasting.optimizers.search import Optimum, minimize
from forecasting.optimizers.space import Space
from forecasting.papers.experiment import Trial

VALIDATION_SHARE = 0.2


@dataclass(frozen=True, eq=False)
class Task:
    train: Examples
    test: Inputs
    low: float  # a target is (load - low) / span
    span: float

    @classmethod
    def of(cls, inputs: Array, target: Array, split: int, names: Sequence[str] = ()) -> Self:
        """From a table and its target, of which the first `split` rows train."""
        scaled = Inputs.of(min_max_like(inputs, inputs[:split]), names)
        low, span = float(target[:split].min()), float(np.ptp(target[:split])) or 1.0
        targets = (target[:split, None] - low) / span
        return cls(Examples(scaled[:split], targets), scaled[split:], low, span)

    def rows(self, train: Mask, test: Mask) -> Self:
        return replace(self, train=self.train[train], test=self.test[test])

    def columns(self, kept: Indices) -> Self:
        def keep(inputs: Inputs) -> Inputs:
            return Inputs.of(inputs.series[:, kept], [inputs.names[column] for column in kept])

        train = Examples(keep(self.train.inputs), self.train.targets)
        return replace(self, train=train, test=keep(self.test))

    @property
    def validation(self) -> tuple[Examples, Examples]:
        """The training rows as their earlier part, and the latest fifth to check it on."""
        split = len(self.train) - max(round(VALIDATION_SHARE * len(self.train)), 1)
        return self.train[:split], self.train[split:]

    @property
    def flat_line(self) -> Array:
        """What a learner that has learnt nothing forecasts: the training rows' mean."""
        return np.full(len(self.test), self.low + self.span * self.train.targets.mean())

    def fit(self, learner: Learner, trial: Trial) -> Fitted:
        return learner.fit(self.train, Resources(trial.seed, trial.progress))

    def predict(self, fitted: Fitted) -> Array:
        """The test rows' forecast, in the load's unit."""
        return self.low + self.span * fitted.predict(self.test)[:, 0]

    def forecast(self, learner: Learner, trial: Trial) -> Array:
        return self.predict(self.fit(learner, trial))

    def problem(
        self, learner: Learner, resources: Resources, loss: Loss, *, validate: bool = True
    ) -> tuple[Objective, Space]:
        train, check = self.validation if validate else (self.train, self.train)
        return learner.objective(Holdout(train, check, loss, resources)), learner.space(train)

    def tune(
        self,
        learner: Learner,
        optimizer: Optimizer,
        trial: Trial,
        loss: Loss,
        *,
        validate: bool = True,
    ) -> tuple[Learner, Optimum]:
        problem = self.problem(learner, Resources(trial.seed), loss, validate=validate)
        best = minimize(optimizer, *problem, seed=trial.seed, progress=trial.progress)
        return learner.at(best.x), best
