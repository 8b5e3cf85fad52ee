"""One part of the horizon: a regression on each column's own lags, and a process for the rest."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from forecasting.core.arrays import Array
from forecasting.methods.auto.covariance import Covariance, KernelRows
from forecasting.methods.auto.process import Process, Projection, packed, robust_factor, whitened

OWN_PENALTY = 50.0  # in days' worth of evidence
HARDNESS_PENALTY = 40.0
MOST_HARDNESS = 3.0
SAME_INPUTS = 1e-9  # running sums from another start differ by less


@dataclass(frozen=True, eq=False)
class Origins:
    """Some origins as one part sees them."""

    rows: KernelRows
    own: Array  # (origins, columns, inputs)
    anchor: Array  # (origins, columns): what the load is learnt as a change from

    def __getitem__(self, origins: slice) -> Origins:
        return Origins(self.rows[origins], self.own[origins], self.anchor[origins])

    def changes(self, load: Array) -> Array:
        return load - self.anchor

    def targets(self, load: Array) -> Array:
        """The changes about their mean, in units of their spread."""
        changes = self.changes(load)
        return (changes - changes.mean(axis=0)) / _spread(changes)


@dataclass(frozen=True, eq=False)
class Answer:
    load: Array  # scaled, in each column
    error: Array  # the size to expect
    day: Projection


@dataclass(frozen=True, eq=False)
class Part:
    offset: Array
    slopes: Array  # of each column on its own inputs
    spread: float
    process: Process
    typical_error: Array  # of each column, in the process's standard deviations
    hardness: Array  # slopes of the log error on the inputs

    @classmethod
    def fit(
        cls, covariance: Covariance, examples: Origins, load: Array, doubt: Array, near: Array
    ) -> Self:
        """The slopes are generalised least squares; columns that are `near` pool their evidence."""
        changes, rows = examples.changes(load), examples.rows
        spread, own_mean = _spread(changes), examples.own.mean(axis=0)
        targets = examples.targets(load)
        factor, squares = robust_factor(covariance, rows, targets, doubt)
        own_scale = (examples.own - own_mean).std(axis=(0, 1)) + 0.1 * spread
        own = whitened(factor, (examples.own - own_mean) / own_scale).transpose(1, 0, 2)
        errors = whitened(factor, targets)
        penalty = (OWN_PENALTY * np.mean(errors**2) + 1e-9) * np.eye(own.shape[-1])
        gram, moment = (np.tensordot(near, own.mT @ x, 1) for x in (own, errors.T[..., None]))
        slopes = np.linalg.solve(gram + penalty, moment)
        errors -= (own @ slopes)[..., 0].T
        slopes = slopes[..., 0] * spread / own_scale
        return cls(
            offset=changes.mean(axis=0) - (own_mean * slopes).sum(axis=1),
            slopes=slopes,
            spread=spread,
            process=Process(covariance, rows, packed(factor), errors, float(np.median(squares))),
            typical_error=near @ np.abs(errors).mean(axis=0) + 1e-6,
            hardness=_hardness(rows.inputs, squares),
        )

    def predict(self, example: Origins) -> Answer:
        day = self.process.project(example.rows)
        hardness = float(np.exp(example.rows.inputs[0] @ self.hardness))
        size = np.sqrt(day.variance) * min(max(hardness, 1 / MOST_HARDNESS), MOST_HARDNESS)
        load = self._regression(example) + self.spread * day.mean
        return Answer(load, self.spread * size * self.typical_error, day)

    def learn(self, example: Origins, load: Array, doubt: float, last: Answer | None) -> Self:
        """This part's `last` answer saves the work, if it was for the same inputs."""
        inputs = example.rows.inputs[0]
        if last and np.abs(last.day.rows.inputs[-1] - inputs).max() < SAME_INPUTS:
            day = last.day
        else:
            day = self.process.project(example.rows)
        targets = (load - self._regression(example)) / self.spread
        return replace(self, process=self.process.learn(day, targets, doubt))

    def _regression(self, example: Origins) -> Array:
        return example.anchor[0] + self.offset + (example.own[0] * self.slopes).sum(axis=1)


def _spread(changes: Array) -> float:
    return max(float(changes.std(axis=0).mean()), 1e-2)


def _hardness(inputs: Array, squares: Array) -> Array:
    """Which days the process is too sure of: hot ones, say, or those of one season."""
    logs = np.log(squares / np.median(squares)).clip(-4, 4) / 2
    gram = inputs.T @ inputs + HARDNESS_PENALTY * np.eye(inputs.shape[1])
    return np.linalg.solve(gram, inputs.T @ logs)
