"""Glowworm swarm optimisation: what Paper B calls its firefly algorithm."""

from collections.abc import Iterator
from typing import Literal

import numpy as np

from forecasting.core.arrays import Array
from forecasting.core.settings import setting
from forecasting.optimizers.base import (
    Arena,
    Optimizer,
    Swarm,
    fitness,
    population,
    squared_distances,
)

FIRST_LUCIFERIN = 5.0
GAIN = 0.6  # gamma scales every worm's glow alike, so it changes no move and is not a setting


class Glowworms(Optimizer):
    """Krishnanand and Ghose (2009). Each worm steps towards a brighter one within its radius.

    l = (1 - rho) l + gamma J(x); x += s (x_j - x) / |x_j - x|;
    r = min(r_s, max(0, r + beta (n_t - neighbours))).
    The default sight and step are 2 sqrt(29) and 0.3 on Paper B's box of weights, [-1, 1]^29.
    """

    kind: Literal["glowworm"] = "glowworm"
    population: int = population(30, "glowworms")
    step: float = setting(
        0.028, "Length of a move, as a share of the diagonal (s)", low=0.001, high=0.3, log=True
    )
    sight: float = setting(
        1.0, "The widest radius, as a share of the diagonal (rs)", low=0.05, high=1
    )
    decay: float = setting(0.4, "Share of luciferin lost each iteration (rho)", low=0.05, high=1)
    neighbours: int = setting(5, "Brighter neighbours that a radius aims for (nt)", low=1, high=30)
    adaptation: float = setting(
        0.04, "Change of radius per neighbour too few or many (beta)", low=0, high=0.3
    )
    roulette: bool = setting(False, "Draw a neighbour by its brightness, not the brightest")

    def swarms(self, arena: Arena) -> Iterator[Swarm]:
        diagonal = np.sqrt(len(arena.space))
        worms = arena.scatter(self.population)
        glow = np.full(self.population, FIRST_LUCIFERIN)
        radii = np.full(self.population, self.sight * diagonal)
        while True:
            glow = luciferin(glow, fitness(arena.score(worms)), decay=self.decay)
            yield Swarm(worms, radii=radii)
            distances = np.sqrt(squared_distances(worms))
            in_sight = (distances > 0) & (distances < radii[:, None])
            appeal = np.maximum(glow - glow[:, None], 0) * in_sight
            seen = np.count_nonzero(appeal, axis=1)
            if self.roulette:  # the winner of a race of exponentials is drawn in proportion
                appeal = appeal / arena.rng.exponential(size=appeal.shape)
            moving = seen.nonzero()[0]
            chosen = appeal[moving].argmax(axis=1)
            heading = (worms[chosen] - worms[moving]) / distances[moving, chosen][:, None]
            worms[moving] += self.step * diagonal * heading
            radii = radii + self.adaptation * (self.neighbours - seen)
            radii = radii.clip(0, self.sight * diagonal)


def luciferin(glow: Array, brightness: Array, *, decay: float) -> Array:
    return (1 - decay) * glow + GAIN * brightness
