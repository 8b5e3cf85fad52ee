"""From an optimiser's settings, through one search, to the forecast that its best point gives."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from forecasting.core.arrays import Array
from forecasting.core.errors import SettingError
from forecasting.core.progress import Progress, silent
from forecasting.core.settings import Settings, Value, setting
from forecasting.optimizers.base import Optimizer
from forecasting.optimizers.catalog import OPTIMIZERS
from forecasting.optimizers.search import search
from forecasting.papers.problems import Problem
from forecasting.papers.tuning_cases import Tuned

BUDGETS = (100, 200, 300, 500, 1000, 2000, 3000)


class Effort(Settings):
    budget: int = setting(1000, "Points that are scored.", low=BUDGETS[0], high=BUDGETS[-1])
    seed: int = setting(0, "Starts the random numbers.", low=0, high=20)


@dataclass(frozen=True)
class Setup:
    """All that decides a search. As text, it is what differs from the defaults: `bat seed=2`."""

    kind: str
    optimizer: Optimizer
    effort: Effort

    def __str__(self) -> str:
        changes: dict[str, Value] = self.optimizer.changes_from(OPTIMIZERS[self.kind]())
        changes |= self.effort.changes_from(Effort())
        values = {n: f"{v:g}" if isinstance(v, float) else str(v) for n, v in changes.items()}
        return " ".join([self.kind, *(f"{name}={v.lower()}" for name, v in values.items())])

    @classmethod
    def parse(cls, text: str) -> Self:
        kind, *pairs = text.split() or [""]
        if kind not in OPTIMIZERS:
            raise SettingError(f"There is no optimiser '{kind}'. Try: {', '.join(OPTIMIZERS)}.")
        changes: dict[str, Any] = dict(pair.partition("=")[::2] for pair in pairs)
        effort = {name: changes.pop(name) for name in Effort.model_fields if name in changes}
        return cls(kind, OPTIMIZERS[kind]().changed(changes), Effort().changed(effort))


@dataclass(frozen=True, eq=False)
class SearchResult:
    convergence: Array  # (iterations, 2): the evaluations spent, and the least cost so far
    tuned: Tuned
    forecast: Array


def tune(problem: Problem, setup: Setup, *, progress: Progress = silent) -> SearchResult:
    """Each progress carries the convergence so far."""
    case, budget, convergence = problem.case(), setup.effort.budget, []
    for state in search(
        setup.optimizer, case.objective, case.space, seed=setup.effort.seed, evaluations=budget
    ):
        convergence.append((state.evaluations, state.best_cost))
        progress(state.evaluations / budget, "", convergence)
    best = case.space.decode(state.best)
    return SearchResult(np.array(convergence), case.tuned(best), case.forecast(best))


def untuned(problem: Problem, *, progress: Progress = silent) -> SearchResult:
    """The baseline: the learner's own defaults, with every feature."""
    return SearchResult(np.empty((0, 2)), {}, problem.case().forecast(None))
