"""The true firefly algorithm, an option beside Paper B's glowworms."""

from collections.abc import Iterator
from typing import Literal

import numpy as np

from forecasting.core.arrays import Array
from forecasting.core.settings import setting
from forecasting.optimizers.base import Arena, Optimizer, Swarm, population, squared_distances


class Fireflies(Optimizer):
    """Yang (2008). For each brighter j: x += exp(-g d_j^2) (x_j - x) + a (U - 1/2).

    Distances are those at the start of the iteration. The defaults are g = 1/D and a = 0.2 on
    Paper B's box of weights, whose sides are 2 long.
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
            noise = arena.rng.random((size, size, dimensions), dtype=np.float32) - 0.5
            flies = fly(flies, attraction, jitter * brighter, noise)
            jitter *= self.cooling


def fly(flies: Array, attraction: Array, jitter: Array, noise: Array) -> Array:
    """Every firefly i's moves towards j = 1, 2, .. in turn, as one weighted sum.

    Each move keeps 1 - attraction[i, j] of where the firefly was, and adds
    jitter[i, j] noise[i, j]; so a move counts for the product of what the later ones keep.
    """
    kept = np.ones((len(flies), len(flies) + 1))
    np.cumprod(1 - attraction[:, ::-1], axis=1, out=kept[:, -2::-1])
    shaken = ((jitter * kept[:, 1:]).astype(noise.dtype)[:, None] @ noise)[:, 0]
    return kept[:, :1] * flies + (attraction * kept[:, 1:]) @ flies + shaken
