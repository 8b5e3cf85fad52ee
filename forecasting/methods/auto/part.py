"""The parts of the horizon: a regression on each column's own lags, and a process for the rest.

Parts overlap, so a column may be learnt twice. A cell is one column of one part.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple, Self

import numpy as np

from forecasting.core.arrays import Array, Indices, Mask, median
from forecasting.methods.auto.covariance import Covariance, KernelRows
from forecasting.methods.auto.process import Process, Projection, packed, robust_factor, whitened

OWN_PENALTY = 50.0  # in days' worth of evidence
HARDNESS_PENALTY = 40.0
MOST_HARDNESS = 3.0
SAME_INPUTS = 1e-9  # running sums from another start differ by less


@dataclass(frozen=True, eq=False)
class Origins:
    """Some origins as the parts see them, or as one does."""

    rows: KernelRows
    own: Array  # (origins, columns, inputs)
    anchor: Array  # (origins, columns): what the load is learnt as a change from

    def __getitem__(self, origins: slice) -> Origins:
        return Origins(self.rows[origins], self.own[origins], self.anchor[origins])

    def of_part(self, part: int, inside: Mask) -> Origins:
        return Origins(self.rows.of_part(part), self.own[:, inside], self.anchor[:, inside])

    def changes(self, load: Array) -> Array:
        return load - self.anchor

    def targets(self, load: Array) -> Array:
        """The changes about their mean, in units of their spread."""
        changes = self.changes(load)
        return (changes - changes.mean(axis=0)) / _spread(changes)


@dataclass(frozen=True, eq=False)
class Answer:
    load: Array  # scaled, in each cell
    error: Array  # the size to expect
    day: Projection


class Cells(NamedTuple):
    """What is fitted for each cell."""

    offset: Array
    slopes: Array  # on its column's own inputs
    spread: Array
    typical_error: Array  # in the process's standard deviations


@dataclass(frozen=True, eq=False)
class Part:
    """As it is fitted, before it joins the others."""

    covariance: Covariance
    cells: Cells
    factor: Array
    errors: Array
    usual: float
    hardness: Array  # slopes of the log error on the inputs

    @classmethod
    def fit(
        cls, covariance: Covariance, examples: Origins, load: Array, doubt: Array, near: Array
    ) -> Self:
        """The slopes are generalised least squares; columns that are `near` pool their evidence."""
        changes, rows = examples.changes(load), examples.rows
        spread, own_mean = _spread(changes), examples.own.mean(axis=0)
        targets, own = examples.targets(load), examples.own - own_mean
        factor, squares = robust_factor(covariance.over(rows), targets, doubt)
        own_scale = np.sqrt(np.einsum("ijk,ijk->k", own, own) / changes.size) + 0.1 * spread
        own = whitened(factor, own / own_scale).transpose(1, 0, 2)
        errors = whitened(factor, targets)
        penalty = (OWN_PENALTY * np.mean(errors**2) + 1e-9) * np.eye(own.shape[-1])
        gram, moment = (np.tensordot(near, own.mT @ x, 1) for x in (own, errors.T[..., None]))
        slopes = np.linalg.solve(gram + penalty, moment)
        errors -= (own @ slopes)[..., 0].T
        slopes = slopes[..., 0] * spread / own_scale
        cells = Cells(
            offset=changes.mean(axis=0) - (own_mean * slopes).sum(axis=1),
            slopes=slopes,
            spread=np.full(len(slopes), spread),
            typical_error=near @ np.abs(errors).mean(axis=0) + 1e-6,
        )
        hardness = _hardness(rows.inputs, squares)
        return cls(covariance, cells, packed(factor), errors, median(squares), hardness)


@dataclass(frozen=True, eq=False)
class Parts:
    """All the parts side by side, so that a day is forecast or learnt in one go."""

    process: Process
    cells: Cells
    columns: Indices  # of each cell
    hardness: Array

    @classmethod
    def of(cls, parts: Sequence[Part], rows: KernelRows, inside: Mask) -> Self:
        """`inside` says which columns each part has."""
        owners, columns = np.nonzero(inside)
        process = Process(
            Covariance.of_parts([part.covariance for part in parts]).over(rows),
            np.stack([part.factor for part in parts]),
            np.hstack([part.errors for part in parts]),
            owners,
            np.array([part.usual for part in parts]),
        )
        cells = Cells(*map(np.concatenate, zip(*(part.cells for part in parts), strict=True)))
        return cls(process, cells, columns, np.stack([part.hardness for part in parts]))

    @property
    def covariances(self) -> list[Covariance]:
        return [self.process.gram.covariance.of_part(k) for k in range(len(self.hardness))]

    def predict(self, example: Origins) -> Answer:
        day, cells = self.process.project(example.rows), self.cells
        hardness = np.exp(np.vecdot(example.rows.inputs[:, 0], self.hardness))
        size = np.sqrt(day.variance) * hardness.clip(1 / MOST_HARDNESS, MOST_HARDNESS)
        load = self._regression(example) + cells.spread * day.mean
        return Answer(load, cells.spread * size[self.process.parts] * cells.typical_error, day)

    def learn(self, example: Origins, load: Array, doubt: Array, last: Answer | None) -> Self:
        """The `last` answer saves the work, if it was for the same inputs."""
        inputs = example.rows.inputs[:, 0]
        if last and np.abs(last.day.gram.rows.inputs[:, -1] - inputs).max() < SAME_INPUTS:
            day = last.day
        else:
            day = self.process.project(example.rows)
        targets = (load[self.columns] - self._regression(example)) / self.cells.spread
        return replace(self, process=self.process.learn(day, targets, doubt))

    def _regression(self, example: Origins) -> Array:
        own = np.vecdot(example.own[0, self.columns], self.cells.slopes)
        return example.anchor[0, self.columns] + self.cells.offset + own


def _spread(changes: Array) -> float:
    return max(float(changes.std(axis=0).mean()), 1e-2)


def _hardness(inputs: Array, squares: Array) -> Array:
    """Which days the process is too sure of: hot ones, say, or those of one season."""
    logs = np.log(squares / median(squares)).clip(-4, 4) / 2
    gram = inputs.T @ inputs + HARDNESS_PENALTY * np.eye(inputs.shape[1])
    return np.linalg.solve(gram, inputs.T @ logs)
