"""Searches that learn nothing as they go: the baselines for the swarms."""

from collections.abc import Iterator
from math import prod
from typing import Literal

import numpy as np

from forecasting.optimizers.base import Arena, Optimizer, Swarm, iterations, population


class GridSearch(Optimizer):
    """The finest regular grid of at most population x iterations points, or of the budget.

    The default gives 20 x 20 in two dimensions. An axis that gets one value takes its middle.
    """

    kind: Literal["grid"] = "grid"
    population: int = population(20, "points are scored at a time")
    iterations: int = iterations(20)

    def swarms(self, arena: Arena) -> Iterator[Swarm]:
        counts = _counts(arena.budget or self.population * self.iterations, len(arena.space))
        strides = prod(counts) // np.cumprod(counts)
        gaps = np.array(counts) - 1
        for first in range(0, prod(counts), self.population):
            numbers = np.arange(first, min(first + self.population, prod(counts)))
            steps = numbers[:, None] // strides % counts
            points = np.where(gaps > 0, steps / np.maximum(gaps, 1), 0.5)
            arena.score(points)
            yield Swarm(points)


class RandomSearch(Optimizer):
    """Uniform random points."""

    kind: Literal["random"] = "random"

    def swarms(self, arena: Arena) -> Iterator[Swarm]:
        while True:
            points = arena.scatter(self.population)
            arena.score(points)
            yield Swarm(points)


def _counts(points: int, dimensions: int) -> list[int]:
    """Values on each axis, as even as can be, whose product is at most `points`."""
    counts = [1] * dimensions
    while True:
        fewest = counts.index(min(counts))
        if prod(counts) // counts[fewest] * (counts[fewest] + 1) > points:
            return counts
        counts[fewest] += 1
