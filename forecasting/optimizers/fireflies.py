"""The true firefly algorithm, an option beside Paper B's glowworms."""

from collections.abc import Iterator
from typing import Literal

import numpy as np

from forecasting.core.arrays import Array
from forecasting.core.settings import setting
from forecasting.optimizers.base import Arena, Optimizer, Swarm, population, squared_distances


class Fireflies(Optimizer):
    """Yang (2008). For each brighter j: x += exp(-g d_j^2) (x_j - x) + a (U - 1/2).

    Distances are those at the start of the iteration, and a firefly's random steps are drawn as
    one of the same variance. The defaults are g = 1/D and a = 0.2 on Paper B's box of weights,
    whose sides are 2 long.
    """

    kind: Literal["firefly"] = "firefly"
    population: int = population(30, "fireflies")
    absorption: float = setting(
        4.0, "How fast attraction fades with distance (g D)", low=0.1, high=1000, log=True
    )
    jitter: float = setting(
        0.1, "Width of the random step, as a share of range (a)", low=0.001, high=1, log=True
    )
    cooling: float = setting(0.97, "Share of the random step kept each iteration", low=0.8, high=1)

    def swarms(self, arena: Arena) -> Iterator[Swarm]:
        size, dimensions = self.population, len(arena.space)
        flies, jitter = arena.scatter(size), self.jitter
        while True:
            costs = arena.score(flies)
            yield Swarm(flies)
            brighter = costs < costs[:, None]
            attraction = np.exp(-self.absorption / dimensions * squared_distances(flies)) * brighter
            weights, kept = successive_moves(attraction)
            step_width = jitter * np.sqrt((kept * kept * brighter).sum(axis=1, keepdims=True))
            flies = weights @ flies + step_width * (arena.scatter(size) - 0.5)
            jitter *= self.cooling


def successive_moves(attraction: Array) -> tuple[Array, Array]:
    """Each firefly's moves towards j = 1, 2, .. in turn, as weights on the starting positions.

    A move keeps 1 - attraction of where the firefly was, so it counts for the product of what
    the later moves keep. That product is returned too.
    """
    kept = np.ones((len(attraction), len(attraction) + 1))
    np.cumprod(1 - attraction[:, ::-1], axis=1, out=kept[:, -2::-1])
    return attraction * kept[:, 1:] + np.diag(kept[:, 0]), kept[:, 1:]
