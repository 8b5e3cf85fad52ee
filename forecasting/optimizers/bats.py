"""The bat algorithm, which tunes Paper C's forests."""

from collections.abc import Iterator
from typing import Literal

import numpy as np

from forecasting.core.settings import setting
from forecasting.optimizers.base import Arena, Optimizer, Role, Swarm, population


class Bats(Optimizer):
    """Yang (2010). v += (x - x_best) q and x' = x + v, for a random frequency q.

    A bat whose pulse rate r is not met walks around the best point instead. It takes a better
    point with the probability of its loudness A; then A *= a and r = r0 (1 - exp(-lambda t)).
    """

    kind: Literal["bat"] = "bat"
    population: int = population(20, "bats")
    top_frequency: float = setting(2.0, "The highest call frequency (q)", low=0.1, high=5)
    loudness: float = setting(1.0, "Starting chance of taking a better point (A)", low=0.1, high=1)
    quietening: float = setting(0.9, "Loudness kept after each success (a)", low=0.5, high=1)
    pulse_rate: float = setting(0.5, "Chance of flying, not walking (r0)", low=0, high=1)
    pulse_growth: float = setting(
        0.9, "How fast the pulse rate recovers (lambda)", low=0.01, high=2, log=True
    )
    walk: float = setting(
        0.1, "Longest walk around the best point, as a share of range", low=0.001, high=1, log=True
    )

    def swarms(self, arena: Arena) -> Iterator[Swarm]:
        size = self.population
        bats = arena.scatter(size)
        costs = arena.score(bats)
        velocities = np.zeros_like(bats)
        loudness, pulse = np.full(size, self.loudness), np.full(size, self.pulse_rate)
        yield Swarm(bats)
        while True:
            frequency, pulse_draw, loudness_draw = arena.rng.random((3, size))
            velocities += (bats - arena.best) * (self.top_frequency * frequency)[:, None]
            walking, stride = pulse_draw > pulse, self.walk * loudness.sum() / size
            walks = arena.best + arena.rng.uniform(-stride, stride, bats.shape)
            tried = np.where(walking[:, None], walks, bats + velocities)
            tried_costs = arena.score(tried)
            taken = ((tried_costs < costs) & (loudness_draw < loudness)).nonzero()[0]
            if len(taken):
                bats[taken], costs[taken] = tried[taken], tried_costs[taken]
                loudness[taken] *= self.quietening
                pulse[taken] = self.pulse_rate * (1 - np.exp(-self.pulse_growth * arena.iteration))
            yield Swarm(bats, walking * Role.LOCAL_WALK.value)
