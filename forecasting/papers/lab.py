"""Optimisers raced on equal budgets, and one search recorded for replay."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from forecasting.core.arrays import Array, Mask
from forecasting.core.progress import Progress, portion, silent
from forecasting.optimizers import bits
from forecasting.optimizers.base import Objective, Optimizer
from forecasting.optimizers.catalog import OPTIMIZERS, title
from forecasting.optimizers.search import State, minimize, search
from forecasting.optimizers.space import Space
from forecasting.papers.problems import Problem

MOST_FRAMES = 101
QUICK_MOVES = 2000  # iterations on a test function that can follow a slider


@dataclass(frozen=True, eq=False)
class Replay:
    space: Space
    states: list[State]
    axes: tuple[int, int]  # the two dimensions that are shown
    terrain: Array  # costs on a regular grid over those, the others held at the best point


def entrants(kind: str, chosen: Optimizer, rivals: Sequence[str]) -> dict[str, Optimizer]:
    """The chosen optimiser, its defaults if it has left them, the rivals and random search."""
    defaults = {title(each): OPTIMIZERS[each]() for each in (kind, *rivals, "random")}
    if chosen == OPTIMIZERS[kind]():
        return defaults
    return {f"{title(kind)}, as set": chosen} | defaults


def is_quick(problem: Problem, optimizer: Optimizer, evaluations: int) -> bool:
    """Whether so many evaluations are done before a progress bar would have appeared."""
    moves = evaluations / min(optimizer.population, 30)
    return problem.data is None and moves <= QUICK_MOVES


def race(
    optimizer: Optimizer,
    problem: Problem,
    evaluations: int,
    seeds: int,
    *,
    progress: Progress = silent,
) -> Array:
    """The least cost after each evaluation, as (seeds, evaluations)."""
    built = problem.build()  # once, as the forest's objective keeps the trees that it has grown
    parts = [portion(progress, seed / seeds, (seed + 1) / seeds) for seed in range(seeds)]
    return np.array([_curve(optimizer, *built, evaluations, *each) for each in enumerate(parts)])


def race_seed(optimizer: Optimizer, problem: Problem, evaluations: int, seed: int) -> Array:
    """One seed's row of a race."""
    return _curve(optimizer, *problem.build(), evaluations, seed, silent)


def _curve(
    optimizer: Optimizer,
    objective: Objective,
    space: Space,
    evaluations: int,
    seed: int,
    progress: Progress,
) -> Array:
    best = minimize(
        optimizer, objective, space, seed=seed, evaluations=evaluations, progress=progress
    )
    return np.append(best.curve, np.full(evaluations - best.evaluations, best.cost))


def replay(
    optimizer: Optimizer,
    problem: Problem,
    seed: int,
    axes: tuple[int, int],
    *,
    progress: Progress = silent,
) -> Replay:
    objective, space = problem.build()
    states = []
    for state in search(optimizer, objective, space, seed=seed):
        states.append(state)
        progress(
            0.8 * state.iteration / optimizer.iterations, "Searching", [s.best_cost for s in states]
        )
    kept = np.linspace(0, len(states) - 1, min(len(states), MOST_FRAMES)).round().astype(int)
    side = np.linspace(0, 1, 0 if space.binary else 30 if problem.data else 81)
    terrain = np.empty((len(side), len(side)))
    for row, height in enumerate(side):
        points = np.tile(states[-1].best, (len(side), 1))
        points[:, axes[0]], points[:, axes[1]] = side, height
        terrain[row] = objective(space.decode(points))
        progress(0.8 + 0.2 * row / len(side), "Mapping the costs")
    return Replay(space, [states[number] for number in kept], axes, terrain)


def dimension_names(problem: Problem) -> list[str]:
    return [dimension.name.replace("_", " ") for dimension in problem.build()[1].dimensions]


def bit_swap(size: int, seed: int) -> tuple[dict[str, Array], Mask]:
    """One move of a binary bee towards a guide, and the places that it copied."""
    rng = np.random.default_rng(seed)
    bee, guide = (bits.fill_empty(rng, rng.random((1, size)).round()) for _ in range(2))
    places = bits.places_to_copy(rng, 1, size)
    moved = bits.unstick(rng, np.where(places, guide, bee), bee)
    return {"Bee": bee[0], "Guide": guide[0], "Bee after the move": moved[0]}, places[0]
