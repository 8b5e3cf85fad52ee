"""Which past states to learn from, and how many.

A track is a state followed by the states just before it: (trace + 1, coordinates).
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from forecasting.core.arrays import Array, Indices
from forecasting.learners.base import squared_distances

SHORTLIST = 5 / 3  # Sun and Chang keep 30 of 50
DIMENSIONS = range(3, 11)  # that they choose among


def plain_neighbours(
    library: Array, queries: Array, *, count: int, usable: Indices | None = None
) -> Indices:
    """For each query track, the rows of the library with the nearest states, nearest first.

    A query may be held to its first `usable` rows, those that came before it.
    """
    distances = squared_distances(queries[:, 0], library[:, 0])
    if usable is not None:
        distances[np.arange(len(library)) >= usable[:, None]] = np.inf
    count = min(count, len(library) if usable is None else int(usable.min()))
    rows = np.arange(len(queries))[:, None]
    nearest = np.argpartition(distances, count - 1, axis=1)[:, :count]
    return nearest[rows, distances[rows, nearest].argsort(axis=1, kind="stable")]


def tracked_neighbours(
    library: Array, queries: Array, *, count: int, usable: Indices | None = None
) -> Indices:
    """The states of a shortlist that were also near a moment ago, best first.

    The score is the sum over s of |X[i - s] - X[M - s]|. It removes false neighbours: states that
    only cross the query's path, such as a rising load that meets a falling one.
    """
    shortlist = plain_neighbours(library, queries, count=round(count * SHORTLIST), usable=usable)
    apart = library[shortlist] - queries[:, None]
    scores = np.sqrt(np.einsum("...i,...i", apart, apart)).sum(axis=2)
    return np.take_along_axis(shortlist, scores.argsort(axis=1, kind="stable")[:, :count], axis=1)


def local_linear(states: Array, targets: Array, queries: Array, *, ridge: float) -> Array:
    """Each query's forecast from a linear fit to its own neighbours.

    `states` is (queries, neighbours, coordinates) and `targets` is (queries, neighbours).
    """
    centre, level = states.mean(axis=1), targets.mean(axis=1)
    offsets = states - centre[:, None]
    gram = offsets.mT @ offsets + ridge * np.eye(states.shape[2])
    slopes = np.linalg.solve(gram, offsets.mT @ (targets - level[:, None])[..., None])
    return level + ((queries - centre) * slopes[..., 0]).sum(axis=1)


def validation_errors(
    library: Array, targets: Array, *, last: int, counts: Sequence[int], ridge: float
) -> Array:
    """Local linear errors on the `last` tracks, each from those before it: a row for each count."""
    rows = np.arange(len(library) - last, len(library))
    nearest = plain_neighbours(library, library[rows], count=max(counts), usable=rows)
    states, known, queries = library[nearest, 0], targets[nearest], library[rows, 0]
    forecasts = [local_linear(states[:, :k], known[:, :k], queries, ridge=ridge) for k in counts]
    return targets[rows] - np.array(forecasts)


@dataclass(frozen=True)
class Choice:
    """Candidate values, and a score for each that should be low."""

    values: tuple[int, ...]
    scores: tuple[float, ...]

    @property
    def best(self) -> int:
        return self.values[int(np.argmin(self.scores))]


def hannan_quinn(counts: Sequence[int], errors: Array) -> Choice:
    """HQ(K) = ln MSE_K + 2 K ln(ln n) / n, with the neighbour count K as the model's size.

    `errors` has a row of n validation errors for each count. After Hannan and Quinn (1979).
    """
    n = errors.shape[1]
    fit = np.log(np.maximum(np.square(errors).mean(axis=1), np.finfo(float).tiny))
    scores = fit + 2 * np.array(counts) * np.log(np.log(max(n, 3))) / n
    return Choice(tuple(counts), tuple(scores.tolist()))
