"""The artificial bee colony, and Paper A's improvement of it, on real values or on masks."""

from collections.abc import Iterator
from functools import partial
from typing import Literal

import numpy as np

from forecasting.core.arrays import Array, Indices
from forecasting.core.settings import setting
from forecasting.optimizers import bits
from forecasting.optimizers.base import Arena, Optimizer, Role, Swarm, fitness, population

PULL = 1.5  # the largest weight of the best bee in a guided move
OPPOSED_SHARE = 0.1


class _Colony(Optimizer):
    population: int = population(30, "bees")
    patience: float = setting(
        0.5,
        "Failed moves before a source is left to a scout, per bee and dimension",
        low=0.01,
        high=2,
        log=True,
    )


class BeeColony(_Colony):
    """Karaboga (2005). Half the bees each work a source; the rest choose one by its fitness.

    A move changes one coordinate: v_j = x_j + phi (x_j - x_kj), with phi in [-1, 1].
    """

    kind: Literal["abc"] = "abc"

    def swarms(self, arena: Arena) -> Iterator[Swarm]:
        hive = _Hive(arena, self.population // 2, self)
        sources = np.arange(len(hive.costs))
        every = hive.binary  # on masks it has the same move as its rival, for a fair race
        roles = np.repeat([Role.EMPLOYED, Role.ONLOOKER], len(sources))
        yield Swarm(hive.positions, roles[sources])
        while True:
            hive.offer(sources, hive.move(sources, every_coordinate=every))
            chosen = hive.roulette(sources, len(sources))
            visits = hive.move(chosen, every_coordinate=every)
            hive.offer(chosen, visits, repeats=True)
            roles[sources] = Role.EMPLOYED.value
            roles[hive.scout()] = Role.SCOUT.value
            yield Swarm(np.concatenate([hive.positions, visits]), roles)


class ImprovedBeeColony(_Colony):
    """Di et al., "Short-term load forecasting with improved ABC and IDPC-MKELM".

    Every bee has a source, and the fittest N (0.8 - 0.6 t/T) are employed. Half of those move
    by v = x + phi (x - x_k) + psi (x_best - x), the others without the last term. Onlookers try
    v = x_b + phi (x - x_k) around the best employed bee, and the worst tenth their opposite.
    """

    kind: Literal["iabc"] = "iabc"
    shifting_roles: bool = setting(True, "Employ 80% of bees at first and 20% at last, not half")
    guided: bool = setting(True, "Pull half of the employed bees towards the best point")
    follow_best: bool = setting(True, "Onlookers follow the best employed bee, not a roulette")
    opposition: bool = setting(True, "The worst tenth try the opposite side of the colony")
    every_coordinate: bool = setting(True, "Move all coordinates at once, not one")

    def swarms(self, arena: Arena) -> Iterator[Swarm]:
        size, every = self.population, self.every_coordinate
        hive = _Hive(arena, size, self)
        roles = np.full(size, Role.EMPLOYED.value)
        while True:
            yield Swarm(hive.positions, roles)
            share = 0.8 - 0.6 * arena.progress if self.shifting_roles else 0.5
            ranked, count = hive.costs.argsort(), round(size * share)
            employed, onlookers = arena.rng.permutation(ranked[:count]), ranked[count:]
            guided = count // 2 if self.guided else 0
            hive.offer(employed, hive.move(employed, every_coordinate=every, guided=guided))

            if self.follow_best:
                leaders = np.full(len(onlookers), employed[hive.costs[employed].argmin()])
            else:
                leaders = hive.roulette(employed, len(onlookers))
            hive.offer(onlookers, hive.move(onlookers, every_coordinate=every, around=leaders))

            roles[employed], roles[onlookers] = Role.EMPLOYED.value, Role.ONLOOKER.value
            roles[employed[:guided]] = Role.GUIDED.value
            if self.opposition:
                worst = hive.costs.argsort()[-max(1, round(OPPOSED_SHARE * size)) :]
                hive.offer(worst, hive.opposite(worst))
                roles[worst] = Role.OPPOSED.value
            roles[hive.scout()] = Role.SCOUT.value


class _Hive:
    """Food sources, with their costs and their counts of failed moves."""

    def __init__(self, arena: Arena, sources: int, colony: _Colony) -> None:
        self.arena, self.rng, self.binary = arena, arena.rng, arena.space.binary
        self.limit = colony.patience * colony.population * len(arena.space)
        self.positions = self._scatter(sources)
        self.costs = arena.score(self.positions)
        self.failures = np.zeros(sources, np.intp)

    def move(
        self,
        bees: Indices,
        *,
        every_coordinate: bool,
        guided: int = 0,
        around: Indices | None = None,
    ) -> Array:
        """Where `bees` would go. The first `guided` of them are also pulled towards the best."""
        sources, size = self.positions.shape
        others = bees + 1 + self.arena.pick(sources - 1, len(bees))
        own = self.positions.take(bees, axis=0)
        partners = self.positions.take(others, axis=0, mode="wrap")
        leaders = None if around is None else self.positions.take(around, axis=0)
        if self.binary:
            copy = partial(bits.copy_bits, self.rng, many=every_coordinate)
            moved = copy(own, partners if leaders is None else leaders)
            moved[:guided] = copy(moved[:guided], self.arena.best)
            return bits.unstick(self.rng, moved, own)
        step = self.rng.uniform(-1, 1, own.shape) * (own - partners)
        if guided:
            step[:guided] += PULL * self.arena.scatter(guided) * (self.arena.best - own[:guided])
        if not every_coordinate:
            step *= np.arange(size) == self.arena.pick(size, (len(bees), 1))
        return (own if leaders is None else leaders) + step

    def opposite(self, bees: Indices) -> Array:
        if self.binary:
            return bits.fill_empty(self.rng, 1 - self.positions[bees])
        return self.positions.min(axis=0) + self.positions.max(axis=0) - self.positions[bees]

    def roulette(self, among: Indices, count: int) -> Indices:
        wheel = fitness(self.costs[among]).cumsum()
        return among[wheel.searchsorted(self.rng.random(count) * wheel[-1])]

    def offer(self, bees: Indices, tried: Array, *, repeats: bool = False) -> None:
        """Greedy selection. With `repeats` a source may be offered several, and takes the best."""
        costs = self.arena.score(tried)
        wins = (costs < self.costs[bees]).nonzero()[0]
        if repeats:
            wins = wins[(-costs[wins]).argsort()]  # the last assignment to a source stands
        self.failures += np.bincount(bees, minlength=len(self.costs))
        winners = bees[wins]
        self.positions[winners], self.costs[winners] = tried[wins], costs[wins]
        self.failures[winners] = 0

    def scout(self) -> Indices:
        """Replace the sources that have failed too often, but never the best."""
        self.failures[self.costs.argmin()] = 0
        spent = (self.failures > self.limit).nonzero()[0]
        if len(spent):
            found = self._scatter(len(spent))
            self.costs[spent] = self.arena.score(found)
            self.positions[spent], self.failures[spent] = found, 0
        return spent

    def _scatter(self, count: int) -> Array:
        points = self.arena.scatter(count)
        return self.arena.space.decode(points) if self.binary else points
