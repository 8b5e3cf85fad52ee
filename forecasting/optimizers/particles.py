"""Particle swarm optimisation, and Paper D's adaptive chaotic form of it."""

from collections.abc import Iterator
from typing import Literal

import numpy as np

from forecasting.core.arrays import Array
from forecasting.core.settings import setting
from forecasting.optimizers.base import Arena, Optimizer, Role, Swarm, keep_better, population

CHAOTIC_TRIES = 10
CHAOTIC_REACH = 0.1  # of each range, at the first iteration
JITTER = 1e-3  # keeps the logistic map off 0, 1/4, 1/2, 3/4 and 1, where it stands still


class _Particles(Optimizer):
    population: int = population(30, "particles")
    first_inertia: float = setting(0.9, "Share of velocity kept at first (w)", low=0.1, high=1.2)
    last_inertia: float = setting(0.4, "Share of velocity kept at last", low=0.1, high=1.2)
    own_pull: float = setting(2.0, "Pull towards a particle's own best (c1)", low=0, high=4)
    swarm_pull: float = setting(2.0, "Pull towards the swarm's best (c2)", low=0, high=4)
    top_speed: float = setting(0.2, "The longest move, as a share of range", low=0.01, high=1)

    def _inertia(self, arena: Arena) -> float:
        return self.first_inertia + (self.last_inertia - self.first_inertia) * arena.progress

    def _random_start(self, arena: Arena) -> _Flock:
        positions, speeds = arena.scatter(self.population), arena.scatter(self.population)
        return _Flock(positions, self.top_speed * (2 * speeds - 1), arena.score(positions))

    def _fly(self, arena: Arena, flock: _Flock, inertia: Array | float) -> None:
        r1, r2 = arena.rng.random((2, *flock.positions.shape))
        velocities = (
            inertia * flock.velocities
            + self.own_pull * r1 * (flock.bests - flock.positions)
            + self.swarm_pull * r2 * (arena.best - flock.positions)
        )
        flock.velocities = np.minimum(np.maximum(velocities, -self.top_speed), self.top_speed)
        flock.positions += flock.velocities
        flock.costs = arena.score(flock.positions)


class ParticleSwarm(_Particles):
    """Kennedy and Eberhart (1995): v = w v + c1 r1 (p - x) + c2 r2 (g - x), then x += v."""

    kind: Literal["pso"] = "pso"

    def swarms(self, arena: Arena) -> Iterator[Swarm]:
        flock = self._random_start(arena)
        while True:
            yield Swarm(flock.positions)
            self._fly(arena, flock, self._inertia(arena))
            flock.remember()


class ChaoticSwarm(_Particles):
    """ACPSO: Sun and Chang, "Short-term load forecasting with improved chaos theory and
    ACPSO-LSSVR". With its three switches off it is the plain particle swarm.
    """

    kind: Literal["acpso"] = "acpso"
    chaotic_start: bool = setting(True, "Start from the better half of a logistic-map sequence")
    chaotic_search: bool = setting(True, "Try chaotic points around the best in each iteration")
    adaptive_inertia: bool = setting(True, "Slow the good particles and speed up the poor ones")
    good_enough: float = setting(0.0, "Stop at a cost this low; 0 never stops", low=0, high=1)

    def swarms(self, arena: Arena) -> Iterator[Swarm]:
        flock = self._chaotic_start(arena) if self.chaotic_start else self._random_start(arena)
        yield Swarm(flock.positions)
        while not (self.good_enough and arena.best_cost <= self.good_enough):
            inertia: Array | float = self._inertia(arena)
            if self.adaptive_inertia:
                inertia = grouped_inertia(flock.costs, self._inertia(arena), self.last_inertia)
            self._fly(arena, flock, inertia)
            roles = np.zeros(self.population, np.intp)
            if self.chaotic_search:
                roles[_search_around_best(arena, flock)] = Role.CHAOTIC.value
            flock.remember()
            yield Swarm(flock.positions, roles)

    def _chaotic_start(self, arena: Arena) -> _Flock:
        orbit = logistic_orbit(arena.scatter(2), 2 * self.population)
        positions, velocities = orbit[:, 0], self.top_speed * (2 * orbit[:, 1] - 1)
        costs = arena.score(positions)
        best = costs.argsort()[: self.population]
        return _Flock(positions[best], velocities[best], costs[best])


class _Flock:
    def __init__(self, positions: Array, velocities: Array, costs: Array) -> None:
        self.positions, self.velocities, self.costs = positions, velocities, costs
        self.bests, self.best_costs = positions.copy(), costs.copy()

    def remember(self) -> None:
        keep_better(self.bests, self.best_costs, self.positions, self.costs)


def logistic_orbit(start: Array, length: int) -> Array:
    """The next `length` values of z = 4 z (1 - z), along a new first axis."""
    orbit = np.empty((length, *start.shape))
    for step in range(length):
        orbit[step] = start = 4 * start * (1 - start)
    return orbit


def grouped_inertia(costs: Array, scheduled: float, least: float) -> Array:
    """Each particle's inertia, as a column, from where its cost f stands in the swarm.

    With f_g the best cost and f_1 the mean of those better than average: below f_1 it falls
    towards `least` at f_g; above average it is 1.5 - 1 / (1 + 1.5 exp(-2 Delta)), where
    Delta = (f_1 - f_g) / (f_avg - f_g); in between it follows the schedule.
    """
    excess = costs - costs.min()
    average = excess.mean()
    inertia = np.full(len(costs), scheduled)
    if average > 0:
        good = excess[excess < average].mean()
        if good > 0:
            inertia -= (scheduled - least) * np.maximum(good - excess, 0) / good
        inertia[excess > average] = 1.5 - 1 / (1 + 1.5 * np.exp(-2 * good / average))
    return inertia[:, None]


def _search_around_best(arena: Arena, flock: _Flock) -> int:
    """Put the best of some chaotic points in place of a random particle, and say which."""
    start = arena.best * (1 - 2 * JITTER) + JITTER * (0.5 + arena.scatter(1)[0])
    offsets = 2 * logistic_orbit(start, CHAOTIC_TRIES) - 1
    tried = arena.best + CHAOTIC_REACH * (1 - arena.progress) * offsets
    costs = arena.score(tried)
    flock.remember()
    replaced = int(arena.rng.integers(len(flock.costs)))
    flock.positions[replaced], flock.costs[replaced] = tried[costs.argmin()], costs.min()
    return replaced
