"""What the optimiser lab searches: test functions, and the papers' tuning problems made small."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from forecasting.analysis.phase_space.embedding import Shape
from forecasting.core.errors import HistoryError
from forecasting.data.dataset import Dataset
from forecasting.data.view import view_at
from forecasting.learners.base import Resources, mean_error, mean_squared_error
from forecasting.learners.bp import BP
from forecasting.learners.forest import Forest
from forecasting.learners.lssvr import LSSVR
from forecasting.methods.local.model import tuning_groups
from forecasting.methods.local.states import Path
from forecasting.optimizers.base import Objective
from forecasting.optimizers.landscapes import FUNCTIONS, landscape
from forecasting.optimizers.space import Space
from forecasting.papers import material, paper_a, paper_a_searches, paper_b, paper_c
from forecasting.papers.tasks import Task

FEWEST_DAYS = 14
KERNEL_ROWS = 120  # with more, a race would no longer be watched but waited for
MOST_TREES = 60


@dataclass(frozen=True)
class Problem:
    """A recipe, so that it can be sent to a worker and serve as a cache key."""

    name: str
    dimensions: int = 2  # of a test function
    data: Dataset | None = None  # of a tuning problem: just the days to tune on

    @property
    def cost_label(self) -> str:
        return TUNING[self.name].cost if self.data else "Cost"

    @property
    def methods(self) -> tuple[str, ...]:
        """The methods that an optimiser tried here can be carried into."""
        return TUNING[self.name].methods if self.data else ("vmd-ba-rf", "idpc-mkelm", "fa-bp")

    def build(self) -> tuple[Objective, Space]:
        if self.data is None:
            function = landscape(self.name, self.dimensions)
            return function, function.space
        return TUNING[self.name].build(self.data)


def tuning_problem(name: str, data: Dataset, days: range) -> Problem:
    chosen = slice(days.start * data.slots, days.stop * data.slots)
    if len(days) < FEWEST_DAYS or data.trusted[chosen].mean() < 0.5:
        raise HistoryError(f"Tuning needs a window of {FEWEST_DAYS} days, most of them observed.")
    window = data.between(days.start, days.stop)
    if name != "bp":  # the network's rows are days, so any step will do
        window = material.coarsened(window, material.HOUR)
    return Problem(name, data=window)


def _hours(data: Dataset) -> Task:
    hours = np.arange(7 * data.slots, len(data.load))
    rows = np.sort(np.random.default_rng(0).permutation(hours)[:KERNEL_ROWS])
    return paper_a.task_for(data, rows, len(rows))


def _weights(data: Dataset) -> tuple[Objective, Space]:
    task = paper_b.task_for(data, np.arange(1, data.days), data.days - 1)
    return task.problem(BP(), Resources(), mean_squared_error, validate=False)


def _forest(data: Dataset) -> tuple[Objective, Space]:
    task = paper_c.load_task(data)
    return task.problem(Forest(most_trees=MOST_TREES), Resources(), mean_error)


def _neighbourhoods(data: Dataset) -> tuple[Objective, Space]:
    path = Path(view_at(data, len(data.load), data.slots), data.days)
    groups = tuning_groups(path, Shape(max(data.slots // 4, 1), 4, 30))[:4]
    return LSSVR().cross_validation(groups), LSSVR().space(groups[0])


@dataclass(frozen=True)
class Tuning:
    title: str
    cost: str
    methods: tuple[str, ...]
    build: Callable[[Dataset], tuple[Objective, Space]]


TUNING = {
    "subset": Tuning(
        "Paper A: feature subset",
        "Subset cost",
        ("idpc-mkelm",),
        lambda data: paper_a_searches.subset_problem(_hours(data)),
    ),
    "mkelm": Tuning(
        "Paper A: MKELM's kernel",
        "Validation RMSE (scaled)",
        ("idpc-mkelm", "mkelm"),
        lambda data: paper_a_searches.kernel_problem(_hours(data)),
    ),
    "bp": Tuning("Paper B: starting weights", "Training MSE (scaled)", ("fa-bp",), _weights),
    "forest": Tuning("Paper C: forest", "Validation MAE (scaled)", ("vmd-ba-rf", "ba-rf"), _forest),
    "lssvr": Tuning(
        "Paper D: LSSVR", "Leave-one-out MAE (scaled)", ("acpso-lssvr",), _neighbourhoods
    ),
}
TITLES = {name: f"{name.capitalize()} function" for name in FUNCTIONS} | {
    name: tuning.title for name, tuning in TUNING.items()
}
