"""A series as Sun and Chang use it: bare delay states, each with the value that followed."""

from collections.abc import Sequence

import numpy as np

from forecasting.analysis.phase_space.embedding import Shape, tracks
from forecasting.analysis.phase_space.neighbours import (
    Choice,
    hannan_quinn,
    tracked_neighbours,
    validation_errors,
)
from forecasting.core.arrays import Array, Indices
from forecasting.learners.base import Examples, Inputs, Learner

COUNTS = range(10, 51, 5)
RIDGE = 1e-6  # of the series' variance: enough for neighbours that coincide


class Attractor:
    """The states whose next `ahead` values lie inside the series, oldest first."""

    def __init__(self, series: Array, shape: Shape, *, ahead: int = 1) -> None:
        self.series, self.shape = series, shape.within(len(series))
        first = (self.shape.dimension - 1) * self.shape.delay + shape.trace
        self.ends = np.arange(first, len(series) - ahead)
        self.tracks = self._tracks(series, self.ends)
        self.targets = series[self.ends + 1]

    def latest(self, series: Array) -> Array:
        """The track at the end of a series, as a query."""
        return self._tracks(series, np.array([len(series) - 1]))

    def examples(self, query: Array) -> Examples:
        """The query's tracked neighbours and what followed them."""
        rows = tracked_neighbours(self.tracks, query, count=self.shape.neighbours)[0]
        return Examples(Inputs.of(self.tracks[rows, 0]), self.targets[rows, None])

    def forecast(self, learner: Learner, steps: int) -> Array:
        """Fit, forecast one step, append it, and repeat. A forecast is never a neighbour."""
        path = self.series
        for _ in range(steps):
            query = self.latest(path)
            fitted = learner.fit(self.examples(query))
            path = np.append(path, fitted.predict(Inputs.of(query[:, 0])))
        return path[-steps:]

    def errors(self, last: int, counts: Sequence[int]) -> Array:
        """One-step validation errors on the `last` states, or on the later half if that is less."""
        last, ridge = min(last, len(self.ends) // 2), RIDGE * (float(self.series.var()) or 1)
        return validation_errors(self.tracks, self.targets, last=last, counts=counts, ridge=ridge)

    def hannan_quinn(self, last: int) -> Choice:
        return hannan_quinn(COUNTS, self.errors(last, COUNTS))

    def _tracks(self, series: Array, ends: Indices) -> Array:
        shape = self.shape
        return tracks(series, ends, delay=shape.delay, dimension=shape.dimension, trace=shape.trace)
