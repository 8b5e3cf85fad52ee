"""Density-peak clustering, with Paper A's choice of cut-off and of the number of clusters."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import ceil
from typing import Literal

import numpy as np

from forecasting.core.arrays import Array, Indices
from forecasting.core.errors import HistoryError
from forecasting.core.settings import Settings, setting
from forecasting.optimizers.bees import ImprovedBeeColony
from forecasting.optimizers.search import minimize
from forecasting.optimizers.space import Dimension, Space

Kernel = Literal["gaussian", "step"]

# The index tends to 1 as the cut-off shrinks to nothing, so its search needs a floor.
SEARCHED_PERCENTILES = (2.0, 10.0)
SEARCH_EVALUATIONS = 36
MOST_CLUSTERS = 10
MOST_POINTS = 750  # time and memory grow with the square of this
CLOSE_NEIGHBOURS = 16  # nearly every point has a denser one among these, so look there first
NEGLIGIBLE = 700.0  # exp(-x) is slow where it underflows


class DensityPeaksSettings(Settings):
    kind: Literal["density-peaks"] = "density-peaks"
    count: int = setting(
        0,
        "Clusters; 0 counts them from the decision graph.",
        low=0,
        high=MOST_CLUSTERS,
        label="Clusters",
    )
    cutoff: float = setting(
        0.0,
        "Cut-off, as a percentile of the pair distances; 0 lets the bee colony choose.",
        low=0,
        high=30,
        unit="%",
        label="Cut-off",
    )
    kernel: Kernel = setting(
        "gaussian",
        "Density weighs neighbours by distance, or counts those within the cut-off.",
        label="Density kernel",
    )
    smallest: int = setting(
        30,
        "A cluster with fewer members joins its nearest neighbour.",
        low=1,
        high=200,
        label="Minimum cluster size",
    )


@dataclass(frozen=True, eq=False)
class DecisionGraph:
    """How dense each point is, and how far from any denser one. Centres are high in both."""

    density: Array  # rho
    separation: Array  # delta
    parents: Indices  # the nearest denser point; the densest is its own
    cutoff: float

    @property
    def gamma(self) -> Array:
        return self.density * self.separation


@dataclass(frozen=True, eq=False)
class Clustering:
    labels: Indices  # of every row; cluster 0 has the most prominent centre
    centres: Indices  # the row at each cluster's centre
    centre_points: Array
    graph: DecisionGraph
    graphed: Indices  # the rows in the graph: all of them, or a sample of a long table
    percentile: float  # of the pair distances, at the cut-off

    @property
    def count(self) -> int:
        return len(self.centres)

    def route(self, points: Array) -> Indices:
        """The cluster of each new row: the one with the nearest centre."""
        return _distances(points, self.centre_points).argmin(axis=1)


class PairDistances:
    """The pair distances of some points, from which the graph at any cut-off follows."""

    def __init__(self, points: Array, kernel: Kernel) -> None:
        self.kernel = kernel
        self.distances = _distances(points, points)
        self._squares = self.distances**2
        self._nearest = np.argsort(self.distances, axis=1)
        pairs = self.distances[np.triu(self.distances > 0)]
        self._pairs = np.sort(pairs) if len(pairs) else np.ones(1)
        self._bonferroni_at: dict[float, float] = {}  # a search asks for its floor again and again

    def graph(self, percentile: float) -> DecisionGraph:
        """rho_i = sum_{j != i} exp(-(d_ij / dc)^2), or the number of j with d_ij < dc.

        delta_i is the distance to the nearest denser point; for the densest, to the farthest.
        """
        cutoff = float(self._pairs[round(percentile / 100 * (len(self._pairs) - 1))])
        if self.kernel == "step":
            density = np.count_nonzero(self.distances < cutoff, axis=1) - 1.0
        else:
            weights = np.maximum(self._squares * (-1 / cutoff**2), -NEGLIGIBLE)
            np.fill_diagonal(np.exp(weights, out=weights), 0)
            density = weights.sum(axis=1)
        rank = np.argsort(np.argsort(-density, kind="stable"))
        rows, densest = np.arange(len(rank)), rank.argmin()
        parents, orphans = rows.copy(), rows
        for reach in (CLOSE_NEIGHBOURS, len(rank)):
            nearest = self._nearest[orphans, :reach]
            denser = rank[nearest] < rank[orphans, None]
            parents[orphans] = nearest[np.arange(len(orphans)), denser.argmax(axis=1)]
            orphans = orphans[~denser.any(axis=1)]
        separation = self.distances[rows, parents]
        parents[densest], separation[densest] = densest, self.distances[densest].max()
        return DecisionGraph(density, separation, parents, cutoff)

    def inequality(self, percentiles: Array) -> Array:
        """The Bonferroni index of gamma at each cut-off."""
        for percentile in set(percentiles) - self._bonferroni_at.keys():
            self._bonferroni_at[percentile] = bonferroni(self.graph(percentile).gamma)
        return np.array([self._bonferroni_at[percentile] for percentile in percentiles])

    def best_percentile(self, seed: int) -> float:
        """The cut-off at which the improved bee colony finds gamma most unequal."""
        best = minimize(
            ImprovedBeeColony(population=6),
            lambda candidates: -self.inequality(candidates[:, 0]),
            Space((Dimension("percentile", *SEARCHED_PERCENTILES),)),
            seed=seed,
            evaluations=SEARCH_EVALUATIONS,
        )
        return float(best.x[0])


def bonferroni(values: Array) -> float:
    """B = 1 - sum_{i<n} mu_i / ((n - 1) mu_n), mu_i the mean of the i least (Bonferroni 1930).

    0 when all values are equal, 1 when one holds everything.
    """
    means = np.sort(values).cumsum() / np.arange(1, len(values) + 1)
    return float(1 - means[:-1].mean() / means[-1]) if means[-1] > 0 else 0.0


def density_peaks(
    points: Array, settings: DensityPeaksSettings, *, seed: int = 0, centres: Sequence[int] = ()
) -> Clustering:
    """Cluster rows (Rodriguez and Laio 2014, as improved by Di et al.). Scale the columns first.

    The centres have the highest gamma = rho delta, unless `centres` names rows of the graph; every
    other point joins its nearest denser point. Of a long table a seeded sample is clustered, and
    each other row joins the nearest sampled one.
    """
    if len(points) < 2:
        raise HistoryError("Clustering needs at least two rows.")
    graphed = sample_rows(len(points), seed)
    pairs = PairDistances(points[graphed], settings.kernel)
    percentile = settings.cutoff or pairs.best_percentile(seed)
    graph = pairs.graph(percentile)
    peaks = np.lexsort((-graph.separation, -graph.gamma))
    if len(centres):
        peaks = peaks[np.isin(graphed[peaks], centres)]
    else:
        count = settings.count or _count_peaks(graph.gamma[peaks], pairs.distances, peaks)
        peaks = peaks[: max(min(count, np.count_nonzero(graph.separation)), 1)]
    labels = _follow_parents(graph, peaks, pairs.distances)
    if len(graphed) < len(points):
        blocks = np.array_split(points, ceil(len(points) / MOST_POINTS))
        nearest = [_distances(block, points[graphed]).argmin(axis=1) for block in blocks]
        labels = labels[np.concatenate(nearest)]
    labels, rows = _merge_small(labels, graphed[peaks], points, settings.smallest)
    return Clustering(labels, rows, points[rows], graph, graphed, percentile)


def sample_rows(rows: int, seed: int) -> Indices:
    """The rows that the decision graph is drawn from."""
    return np.sort(np.random.default_rng(seed).permutation(rows)[:MOST_POINTS])


def _count_peaks(gamma: Array, distances: Array, peaks: Indices) -> int:
    """argmax_k omega_k = (gamma_k / gamma_{k+1}) mean_{j<=k} d_{j,k+1}, with gamma falling."""
    most = min(MOST_CLUSTERS, int(np.sqrt(len(gamma))), int(np.count_nonzero(gamma)))
    if most < 2:
        return 1
    gamma = np.maximum(gamma, gamma[0] * np.finfo(float).eps)
    omega = [
        gamma[k - 1] / gamma[k] * distances[peaks[:k], peaks[k]].mean() for k in range(2, most + 1)
    ]
    return int(np.argmax(omega)) + 2


def _follow_parents(graph: DecisionGraph, peaks: Indices, distances: Array) -> Indices:
    labels = np.full(len(distances), -1)
    labels[peaks] = np.arange(len(peaks))
    for point in np.argsort(-graph.density, kind="stable"):
        if labels[point] < 0:
            parent = graph.parents[point]
            orphan = parent == point  # the densest point, where it was not picked as a centre
            labels[point] = distances[point, peaks].argmin() if orphan else labels[parent]
    return labels


def _merge_small(
    labels: Indices, centres: Indices, points: Array, smallest: int
) -> tuple[Indices, Indices]:
    while len(centres) > 1:
        sizes = np.bincount(labels, minlength=len(centres))
        small = sizes.argmin()
        if sizes[small] >= smallest:
            break
        others = np.delete(centres, small)
        nearest = _distances(points[centres[[small]]], points[others]).argmin()
        labels, centres = np.where(labels == small, nearest, labels - (labels > small)), others
    return labels, centres


def _distances(rows: Array, others: Array) -> Array:
    from scipy.spatial.distance import cdist

    return cdist(rows, others)
