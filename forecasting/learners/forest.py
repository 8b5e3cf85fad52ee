"""Breiman's random forest, grown so that a small forest is the start of a larger one."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING, Any, ClassVar, Literal, Self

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
    Objective,
    Resources,
)
from forecasting.optimizers.space import Dimension, Space

if TYPE_CHECKING:
    from forecasting.learners.cart import Tree

TREES_PER_TASK = 100  # enough work to be worth sending to another process


@dataclass(frozen=True)
class Planting:
    """Some of a forest's trees: a task for a back end."""

    mtry: int
    leaf_rows: int
    seeds: Sequence[int]


class Forest(Learner):
    """The mean of CART trees, each grown on a bootstrap sample (Breiman 2001).

    It is scikit-learn's `RandomForestRegressor`, but for which inputs each split happens to draw.
    """

    kind: Literal["forest"] = "forest"
    trees: int = setting(100, "Trees in the forest.", low=1, high=1000, log=True)
    mtry: int = setting(
        0,
        "Inputs tried at each split; 0 for a third of them.",
        low=0,
        high=1000,
        label="Features per split",
    )
    leaf_rows: int = setting(
        1, "The fewest rows in a leaf.", low=1, high=50, label="Minimum leaf size"
    )
    most_trees: int = setting(
        1000, "The largest forest to search.", low=2, high=1000, log=True, label="Maximum trees"
    )
    coarse: bool = setting(
        False, "Search only powers of two for the inputs tried at a split.", label="Coarse search"
    )

    searched: ClassVar = ("trees", "mtry")
    search_only: ClassVar = ("most_trees", "coarse")

    def fit(self, examples: Examples, resources: Resources = PLAIN) -> Fitted:
        mtry = self._mtry(examples)
        plantings = list(self._plantings(mtry, 0, self.trees, resources.seed))
        trees: list[Tree] = []
        for grown in resources.backend.map(partial(_grow, *_arrays(examples)), plantings):
            trees += grown
            resources.progress(len(trees) / self.trees, "Growing trees")
        return Trees(tuple(trees), mtry)

    def space(self, examples: Examples) -> Space:
        columns = examples.inputs.table.shape[1]
        trees = Dimension("trees", 1, self.most_trees, integer=True)
        return Space((trees, Dimension("mtry", 1, max(columns, 2), integer=True)))

    def at(self, point: Array) -> Self:
        trees, mtry = point
        return super().at(np.array([trees, 2 ** int(np.log2(mtry)) if self.coarse else mtry]))

    def objective(self, holdout: Holdout) -> Objective:
        """One forest for each mtry, grown on demand, scores every number of trees exactly."""
        train, resources = holdout.train, holdout.resources
        vote = partial(_votes, *_arrays(train), _table(holdout.check.inputs))
        totals: dict[int, Array] = {}  # by mtry: the sum of the votes so far
        costs: dict[int, list[float]] = {}  # by mtry: the cost of 1, 2, 3... trees

        def objective(points: Array) -> Array:
            wanted = [(forest._mtry(train), forest.trees) for forest in map(self.at, points)]
            plantings = [
                planting
                for mtry, trees in dict(sorted(wanted)).items()  # the largest of each mtry
                for planting in self._plantings(
                    mtry, len(costs.setdefault(mtry, [])), trees, resources.seed
                )
            ]
            results = resources.backend.map(vote, plantings) if plantings else ()
            for planting, votes in zip(plantings, results, strict=True):
                mtry = planting.mtry
                votes[0] += totals.get(mtry, 0)
                sums = votes.cumsum(axis=0)
                counts = len(costs[mtry]) + np.arange(1, len(sums) + 1)
                costs[mtry].extend(holdout.cost(sums / counts[:, None, None]))
                totals[mtry] = sums[-1].copy()
            return np.array([costs[mtry][trees - 1] for mtry, trees in wanted])

        return objective

    def _mtry(self, examples: Examples) -> int:
        columns = examples.inputs.table.shape[1]
        return min(self.mtry or max(columns // 3, 1), columns)

    def _plantings(self, mtry: int, start: int, stop: int, seed: int) -> Iterator[Planting]:
        if start < stop:
            seeds = np.random.RandomState(seed % 2**32).randint(2**31 - 1, size=stop).tolist()
            for first in range(start, stop, TREES_PER_TASK):
                yield Planting(mtry, self.leaf_rows, seeds[first : first + TREES_PER_TASK])


@dataclass(frozen=True, eq=False)
class Trees(Fitted):
    trees: tuple[Tree, ...]
    mtry: int

    def predict(self, inputs: Inputs) -> Array:
        return _ask(self.trees, _table(inputs)).mean(axis=0)

    @property
    def findings(self) -> Mapping[str, Any]:
        return {"trees": len(self.trees), "mtry": self.mtry}


def _table(inputs: Inputs) -> Array:
    return np.ascontiguousarray(inputs.table, dtype=np.float32)


def _arrays(examples: Examples) -> tuple[Array, Array]:
    return _table(examples.inputs), np.ascontiguousarray(examples.targets, dtype=float)


def _grow(table: Array, targets: Array, planting: Planting) -> list[Tree]:
    from forecasting.learners.cart import Tree, grow

    rows, columns, trees = len(table), np.ascontiguousarray(table.T), []
    order = columns.argsort(kind="stable").astype(np.uint32)  # unsigned, they index faster
    # Seeding one generator again costs a twentieth of making a new one.
    random = np.random.RandomState(0)
    for seed in planting.seeds:
        random.seed(seed)
        draws = np.bincount(random.randint(0, rows, rows), minlength=rows).astype(float)
        drawn = order.compress((draws > 0)[order].ravel()).reshape(len(columns), -1)
        grown = grow(columns, drawn, targets, draws, planting.mtry, planting.leaf_rows, seed)
        trees.append(Tree(*grown))
    return trees


def _ask(trees: Sequence[Tree], table: Array) -> Array:
    """(trees, rows, outputs)"""
    from forecasting.learners.cart import leaves

    return np.stack([t.mean[leaves(t.column, t.threshold, t.left, table)] for t in trees])


def _votes(table: Array, targets: Array, unseen: Array, planting: Planting) -> Array:
    return _ask(_grow(table, targets, planting), unseen)
