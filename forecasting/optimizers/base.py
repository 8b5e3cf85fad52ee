"""What an optimiser is: settings, and a rule that moves a population around an Arena."""

from abc import abstractmethod
from collections.abc import Callable, Iterator
from enum import IntEnum
from typing import Any, NamedTuple

import numpy as np

from forecasting.core.arrays import Array, Indices, Mask
from forecasting.core.settings import Settings, setting
from forecasting.optimizers.space import Space

Objective = Callable[[Array], Array]  # (n, d) points to n costs
FAILED = 1e100  # stands in for a cost that is NaN or infinite, so that averages stay finite


class Role(IntEnum):
    """What a member did in the last iteration."""

    MEMBER = 0
    EMPLOYED = 1
    GUIDED = 2
    ONLOOKER = 3
    OPPOSED = 4
    SCOUT = 5
    LEADER = 6
    LOCAL_WALK = 7
    CHAOTIC = 8


class Swarm(NamedTuple):
    """The population after an iteration, in the unit cube."""

    positions: Array
    roles: Indices | None = None
    radii: Array | None = None


class BudgetSpent(Exception):
    """Ends a search from wherever in an iteration its last evaluation falls."""


class Arena:
    """Scores points for an optimiser: keeps the budget, the memo and the best point ever."""

    def __init__(
        self, objective: Objective, space: Space, *, seed: int, budget: int | None, iterations: int
    ) -> None:
        self.space, self.budget = space, budget
        self.rng = np.random.default_rng(seed)
        self.iteration = self.spent = 0
        self.best, self.best_cost = np.full(len(space), 0.5), np.inf
        self.costs: list[Array] = []
        self._objective = _memoised(objective) if space.discrete else objective
        self._iterations = iterations

    @property
    def progress(self) -> float:
        """t/T in the papers' schedules: the share of the budget, or else of the iterations."""
        return self.spent / self.budget if self.budget else self.iteration / self._iterations

    def scatter(self, count: int) -> Array:
        return self.rng.random((count, len(self.space)))

    def pick(self, choices: int, shape: int | tuple[int, ...]) -> Indices:
        """Uniform integers below `choices`; several times cheaper than `rng.integers`."""
        return (self.rng.random(shape) * choices).astype(np.intp)

    def score(self, points: Array) -> Array:
        """Clip `points` to the unit cube, in place, and return their costs."""
        np.minimum(np.maximum(points, 0.0, out=points), 1.0, out=points)
        allowed = points[: self.budget - self.spent] if self.budget else points
        costs = np.empty(0)
        if len(allowed):
            costs = np.fmin(self._objective(self.space.decode(allowed)), FAILED, dtype=float)
            self.spent += len(allowed)
            self.costs.append(costs)
            least = costs.argmin()
            if costs[least] < self.best_cost:
                self.best, self.best_cost = allowed[least].copy(), float(costs[least])
        if len(allowed) < len(points):
            raise BudgetSpent
        return costs.copy()


def population(default: int, members: str) -> Any:
    return setting(default, f"How many {members}", low=4, high=200)


def iterations(default: int) -> Any:
    return setting(default, "How many times the population moves", low=1, high=1000, log=True)


class Optimizer(Settings):
    """Minimises. Lengths in its settings are shares of the search space, so they suit any."""

    population: int = population(30, "points are scored at a time")
    iterations: int = iterations(100)

    @abstractmethod
    def swarms(self, arena: Arena) -> Iterator[Swarm]:
        """The starting population, then the population after each iteration."""


def keep_better(positions: Array, costs: Array, tried: Array, tried_costs: Array) -> Mask:
    """Greedy selection, in place; returns which members improved."""
    better = tried_costs < costs
    np.copyto(positions, tried, where=better[:, None])
    np.copyto(costs, tried_costs, where=better)
    return better


def fitness(costs: Array) -> Array:
    """Karaboga's positive, higher-is-better form of a cost: 1/(1+f), or 1+|f| below zero."""
    lifted = 1 + np.abs(costs)
    return np.where(costs < 0, lifted, 1 / lifted)


def squared_distances(points: Array) -> Array:
    centred = points - points[0]  # keeps the digits of a population that has drawn together
    products = centred @ centred.T
    norms = products.diagonal()
    return np.maximum(norms[:, None] + norms - 2 * products, 0.0)


def _memoised(objective: Objective) -> Objective:
    """On whole numbers a swarm revisits points all the time: compute each once."""
    known: dict[bytes, float] = {}

    def recall(points: Array) -> Array:
        keys = [point.tobytes() for point in points]
        new = {key: row for row, key in enumerate(keys) if key not in known}
        if new:
            known.update(zip(new, objective(points[list(new.values())]), strict=True))
        return np.array([known[key] for key in keys])

    return recall
