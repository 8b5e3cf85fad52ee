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
NOISE_SLOPE_PENALTY = 40.0
MOST_NOISE_RATIO = 3.0  # times the error that the process expects
SAME_INPUTS = 1e-9  # running sums from another start differ by less


@dataclass(frozen=True, eq=False)
class Examples:
    """Some origins as the parts see them, or as one does."""

    rows: KernelRows
    own: Array  # (origins, columns, inputs)
    anchor: Array  # (origins, columns): what the load is learnt as a change from

    def __getitem__(self, origins: slice) -> Examples:
        return Examples(self.rows[origins], self.own[origins], self.anchor[origins])

    def of_part(self, part: int, inside: Mask) -> Examples:
        return Examples(self.rows.of_part(part), self.own[:, inside], self.anchor[:, inside])

    def changes(self, load: Array) -> Array:
        return load - self.anchor

    def targets(self, load: Array) -> Array:
        """The changes about their mean, in units of their spread."""
        changes = self.changes(load)
        return (changes - changes.mean(axis=0)) / _spread(changes)


@dataclass(frozen=True, eq=False)
class Prediction:
    """Of every part, at one origin."""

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
    noise_slopes: Array  # slopes of the log error on the inputs

    @classmethod
    def fit(
        cls, covariance: Covariance, examples: Examples, load: Array, gap_noise: Array, near: Array
    ) -> Self:
        """The slopes are generalised least squares; columns that are `near` pool their evidence."""
        changes, rows = examples.changes(load), examples.rows
        spread, own_mean = _spread(changes), examples.own.mean(axis=0)
        targets, own = examples.targets(load), examples.own - own_mean
        factor, squares = robust_factor(covariance.over(rows), targets, gap_noise)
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
        noise_slopes = _noise_slopes(rows.inputs, squares)
        return cls(covariance, cells, packed(factor), errors, median(squares), noise_slopes)


@dataclass(frozen=True, eq=False)
class Parts:
    """All the parts side by side, so that a day is forecast or learnt in one go."""

    process: Process
    cells: Cells
    columns: Indices  # of each cell
    noise_slopes: Array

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
        return cls(process, cells, columns, np.stack([part.noise_slopes for part in parts]))

    @property
    def covariances(self) -> list[Covariance]:
        return [self.process.gram.covariance.of_part(k) for k in range(len(self.noise_slopes))]

    def predict(self, example: Examples) -> Prediction:
        day, cells = self.process.project(example.rows), self.cells
        ratio = np.exp(np.vecdot(example.rows.inputs[:, 0], self.noise_slopes))
        size = np.sqrt(day.variance) * ratio.clip(1 / MOST_NOISE_RATIO, MOST_NOISE_RATIO)
        load = self._regression(example) + cells.spread * day.mean
        return Prediction(load, cells.spread * size[self.process.parts] * cells.typical_error, day)

    def learn(
        self, example: Examples, load: Array, gap_noise: Array, last: Prediction | None
    ) -> Self:
        """The `last` prediction saves the work, if it was for the same inputs."""
        inputs = example.rows.inputs[:, 0]
        if last and np.abs(last.day.gram.rows.inputs[:, -1] - inputs).max() < SAME_INPUTS:
            day = last.day
        else:
            day = self.process.project(example.rows)
        targets = (load[self.columns] - self._regression(example)) / self.cells.spread
        return replace(self, process=self.process.learn(day, targets, gap_noise))

    def _regression(self, example: Examples) -> Array:
        own = np.vecdot(example.own[0, self.columns], self.cells.slopes)
        return example.anchor[0, self.columns] + self.cells.offset + own


def _spread(changes: Array) -> float:
    return max(float(changes.std(axis=0).mean()), 1e-2)


def _noise_slopes(inputs: Array, squares: Array) -> Array:
    """Which days the process is too sure of: hot ones, say, or those of one season."""
    logs = np.log(squares / median(squares)).clip(-4, 4) / 2
    gram = inputs.T @ inputs + NOISE_SLOPE_PENALTY * np.eye(inputs.shape[1])
    return np.linalg.solve(gram, inputs.T @ logs)
