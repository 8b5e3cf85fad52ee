"""The improved grey wolf optimiser, one of Paper A's rivals."""

from collections.abc import Iterator
from typing import Literal

import numpy as np

from forecasting.core.arrays import Array
from forecasting.core.settings import setting
from forecasting.optimizers.base import (
    Arena,
    Optimizer,
    Role,
    Swarm,
    keep_better,
    population,
    squared_distances,
)

LEADERS = 3


class GreyWolves(Optimizer):
    """I-GWO (Nadimi-Shahraki, Taghian and Mirjalili, 2021). A wolf keeps the best of x, g, h.

    g is the mean over the three leaders L of x_L - A |C x_L - x|, where A shrinks to zero.
    h_d = x_d + r (x_nd - x_qd), for a neighbour n within |x - g| of x and any wolf q.
    """

    kind: Literal["igwo"] = "igwo"
    population: int = population(30, "wolves")
    reach: float = setting(
        2.0, "How far wolves overshoot the leaders at first (a)", low=0.1, high=4
    )

    def swarms(self, arena: Arena) -> Iterator[Swarm]:
        size = self.population
        wolves = arena.scatter(size)
        costs = arena.score(wolves)
        while True:
            leaders = costs.argsort()[:LEADERS]
            roles = np.zeros(size, np.intp)
            roles[leaders] = Role.LEADER.value
            yield Swarm(wolves, roles)
            hunted = _hunt(arena, wolves, wolves[leaders], self.reach * (1 - arena.progress))
            tried = np.concatenate([hunted, _learn(arena, wolves, hunted)])
            tried_costs = arena.score(tried)
            keep_better(wolves, costs, tried[:size], tried_costs[:size])
            keep_better(wolves, costs, tried[size:], tried_costs[size:])


def _hunt(arena: Arena, wolves: Array, leaders: Array, reach: float) -> Array:
    # C scales a position, so the rule depends on the origin: put that at the centre of the box.
    prey = leaders[:, None] - 0.5
    r1, r2 = arena.rng.random((2, LEADERS, *wolves.shape))
    aims = prey - reach * (2 * r1 - 1) * np.abs(2 * r2 * prey - (wolves - 0.5))
    return aims.sum(axis=0) / LEADERS + 0.5


def _learn(arena: Arena, wolves: Array, hunted: Array) -> Array:
    size, dimensions = wolves.shape
    near = squared_distances(wolves) <= ((wolves - hunted) ** 2).sum(axis=1, keepdims=True)
    counts = near.sum(axis=1, keepdims=True)  # never zero: a wolf is near itself
    first = counts.cumsum(axis=0) - counts
    neighbours = near.nonzero()[1][first + (arena.scatter(size) * counts).astype(np.intp)]
    anyone, columns = arena.pick(size, wolves.shape), np.arange(dimensions)
    return wolves + arena.scatter(size) * (wolves[neighbours, columns] - wolves[anyone, columns])
