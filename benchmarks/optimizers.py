"""Each optimiser against mealpy's, on equal evaluations of four shifted test functions."""

import time
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np
from mealpy import ABC, BA, FFA, GWO, PSO, FloatVar

from benchmarks.report import Measurement, show
from forecasting.core.arrays import Array
from forecasting.optimizers.catalog import OPTIMIZERS
from forecasting.optimizers.landscapes import FUNCTIONS, Landscape, landscape
from forecasting.optimizers.search import minimize

DIMENSIONS, EVALUATIONS, SEEDS = 10, 6000, 5

# mealpy's defaults, with our populations and the epochs that spend the budget.
PEERS: dict[str, Callable[[], Any]] = {
    "abc": lambda: ABC.OriginalABC(epoch=200, pop_size=15),
    "iabc": lambda: ABC.OriginalABC(epoch=100, pop_size=30),
    "igwo": lambda: GWO.IGWO(epoch=200, pop_size=30),
    "bat": lambda: BA.OriginalBA(epoch=300, pop_size=20),
    "firefly": lambda: FFA.OriginalFFA(epoch=7, pop_size=30),
    "pso": lambda: PSO.LDW_PSO(epoch=200, pop_size=30),
    "acpso": lambda: PSO.C_PSO(epoch=200, pop_size=30),
}


class _Spent(Exception):
    """Stops mealpy at the budget; it checks its own limit only between epochs."""


def ours(kind: str, problem: Landscape, seed: int) -> float:
    optimizer = OPTIMIZERS[kind]()
    return minimize(optimizer, problem, problem.space, seed=seed, evaluations=EVALUATIONS).cost


def theirs(kind: str, problem: Landscape, seed: int) -> float:
    costs: list[float] = []

    def objective(point: Array) -> float:
        if len(costs) == EVALUATIONS:
            raise _Spent
        costs.append(float(problem(point)))
        return costs[-1]

    low, high = problem.space.decode(np.array([[0.0], [1.0]]).repeat(DIMENSIONS, axis=1))
    task = {"obj_func": objective, "bounds": FloatVar(low, high), "minmax": "min", "log_to": None}
    try:
        with np.errstate(invalid="ignore"):  # its chaotic swarm divides by zero
            PEERS[kind]().solve(task, seed=seed)
    except _Spent:
        return min(costs)
    raise RuntimeError(f"mealpy's {kind} stopped after {len(costs)} evaluations.")


def medians(solve: Callable[[Landscape, int], float]) -> tuple[float, list[float]]:
    """CPU seconds for all the runs, and the median cost on each function."""
    problems = [landscape(name, DIMENSIONS) for name in FUNCTIONS]
    started = time.process_time()
    costs = [[solve(problem, seed) for seed in range(SEEDS)] for problem in problems]
    return time.process_time() - started, np.median(costs, axis=1).tolist()


def measure() -> Iterator[Measurement]:
    for kind, peer in PEERS.items():
        our_time, our_costs = medians(partial(ours, kind))
        their_time, their_costs = medians(partial(theirs, kind))
        work = f"{kind} against {type(peer()).__name__}"
        pace = f"{1e6 * our_time / (len(FUNCTIONS) * SEEDS * EVALUATIONS):.1f} µs an evaluation"
        yield Measurement(f"{work}: speed", their_time / our_time, "x", at_least=10, detail=pace)
        pairs = list(zip(FUNCTIONS, our_costs, their_costs, strict=True))
        yield Measurement(
            f"{work}: functions with an equal or lower cost",
            sum(our <= their for _, our, their in pairs),
            at_least=len(FUNCTIONS),
            detail="; ".join(f"{name} {our:.2g} : {their:.2g}" for name, our, their in pairs),
        )


if __name__ == "__main__":
    show(measure())
