"""How an optimiser set in the lab is carried into a method."""

from typing import Any

from forecasting.dashboard.views.analysis_methods import as_stage
from forecasting.optimizers.base import Optimizer
from forecasting.papers.problems import Problem

BUDGETS = (100, 200, 300, 500, 1000, 2000, 3000)


def changes_for(problem: Problem, optimizer: Optimizer, budget: int) -> dict[str, Any]:
    """What makes one of the problem's methods search with this optimiser, for about as long."""
    path = "reduce.optimizer" if problem.name == "subset" else "optimizer"
    changes = as_stage(path, optimizer, skip=("iterations",))
    if problem.name in ("subset", "lssvr"):  # these count iterations, not evaluations
        return changes | {f"{path}.iterations": -(-budget // optimizer.population)}
    return changes | {"budget": budget}
