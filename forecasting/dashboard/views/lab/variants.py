"""How an optimiser set in the lab is carried into a method."""

from typing import Any

from forecasting.dashboard.views.analysis_methods import as_stage
from forecasting.optimizers.base import Optimizer


def changes_for(problem: str, optimizer: Optimizer, budget: int) -> dict[str, Any]:
    """What makes one of the problem's methods search with this optimiser, for about as long."""
    path = "reduce.optimizer" if problem == "subset" else "optimizer"
    changes = as_stage(path, optimizer, skip=("iterations",))
    if problem in ("subset", "lssvr"):  # these count iterations, not evaluations
        return changes | {f"{path}.iterations": -(-budget // optimizer.population)}
    return changes | {"budget": budget}
