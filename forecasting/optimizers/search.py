"""The one search loop. Progress, cancelling, convergence curves and animation all come from it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from forecasting.core.arrays import Array, Indices
from forecasting.core.errors import SettingError
from forecasting.core.progress import Progress, silent
from forecasting.optimizers.base import Arena, BudgetSpent, Objective, Optimizer, Swarm
from forecasting.optimizers.space import Space


@dataclass(frozen=True)
class Optimum:
    x: Array  # in the dimensions' own units; `space.named(x)` labels it
    cost: float
    curve: Array  # the least cost so far, after each evaluation
    evaluations: int


@dataclass(frozen=True)
class State:
    """A search after one iteration. Positions and radii are in the unit cube."""

    iteration: int
    evaluations: int
    positions: Array
    roles: Indices  # values of `Role`
    radii: Array | None
    best: Array
    best_cost: float


@dataclass(frozen=True)
class Stall:
    """A stopping rule: the least cost has fallen by under `share` of itself in `iterations`."""

    share: float
    iterations: int

    def reached(self, costs: Sequence[float]) -> bool:
        if len(costs) <= self.iterations:
            return False
        return costs[-1 - self.iterations] - costs[-1] <= self.share * abs(costs[-1])


def minimize(
    optimizer: Optimizer,
    objective: Objective,
    space: Space,
    *,
    seed: int,
    evaluations: int | None = None,
    stall: Stall | None = None,
    progress: Progress = silent,
) -> Optimum:
    """The best point found in the optimiser's own iterations, or else in exactly `evaluations`.

    It ends sooner if it reaches `stall`.
    A repeated point counts against the budget even when it is recalled and not computed.
    Each progress carries the least cost after every iteration so far.
    """
    arena = _arena(optimizer, objective, space, seed, evaluations)
    so_far = []
    for _ in _swarms(optimizer, arena):
        so_far.append(arena.best_cost)
        progress(arena.progress, "Searching", so_far)
        if stall and stall.reached(so_far):
            break
    curve = np.minimum.accumulate(np.concatenate(arena.costs))
    return Optimum(space.decode(arena.best), arena.best_cost, curve, arena.spent)


def search(
    optimizer: Optimizer,
    objective: Objective,
    space: Space,
    *,
    seed: int,
    evaluations: int | None = None,
) -> Iterator[State]:
    """The same search as `minimize`, one iteration at a time. Iteration 0 is the start."""
    arena = _arena(optimizer, objective, space, seed, evaluations)
    for positions, roles, radii in _swarms(optimizer, arena):
        yield State(
            arena.iteration,
            arena.spent,
            positions.copy(),
            np.zeros(len(positions), np.intp) if roles is None else roles.copy(),
            None if radii is None else radii.copy(),
            arena.best,
            arena.best_cost,
        )


def _arena(
    optimizer: Optimizer, objective: Objective, space: Space, seed: int, budget: int | None
) -> Arena:
    if budget is not None and budget < 1:
        raise SettingError(f"A search needs at least one evaluation, not {budget}.")
    return Arena(objective, space, seed=seed, budget=budget, iterations=optimizer.iterations)


def _swarms(optimizer: Optimizer, arena: Arena) -> Iterator[Swarm]:
    swarm = None
    try:
        for swarm in optimizer.swarms(arena):
            yield swarm
            if arena.progress >= 1:
                return
            arena.iteration += 1
    except BudgetSpent:
        yield swarm or Swarm(arena.best[None])
