"""What the optimiser lab searches: test functions, and the papers' tuning problems."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from forecasting.core.arrays import Array
from forecasting.core.errors import HistoryError
from forecasting.data.dataset import Dataset
from forecasting.optimizers.base import Objective
from forecasting.optimizers.landscapes import FUNCTIONS, landscape
from forecasting.optimizers.space import Space
from forecasting.papers import material, tuning_cases
from forecasting.papers.tuning_cases import Case, first_held_out_day

FEWEST_DAYS = 14


@dataclass(frozen=True)
class Tuning:
    title: str
    cost: str
    methods: tuple[str, ...]  # that an optimiser tried here can be carried into
    case: Callable[[Dataset], Case]
    lead: str = "a day ahead"
    daily: bool = False  # its rows are days, so any step will do


TUNING = {
    "subset": Tuning(
        "Paper A: feature subset", "Subset cost", ("idpc-mkelm",), tuning_cases.features
    ),
    "mkelm": Tuning(
        "Paper A: MKELM's kernel",
        "Validation RMSE (scaled)",
        ("idpc-mkelm", "mkelm"),
        tuning_cases.kernel,
    ),
    "bp": Tuning(
        "Paper B: starting weights",
        "Training MSE (scaled)",
        ("fa-bp",),
        tuning_cases.weights,
        daily=True,
    ),
    "forest": Tuning(
        "Paper C: forest",
        "Validation MAE (scaled)",
        ("vmd-ba-rf", "ba-rf"),
        tuning_cases.forest,
        lead="one step ahead",
    ),
    "lssvr": Tuning(
        "Paper D: LSSVR",
        "Leave-one-out MAE (scaled)",
        ("acpso-lssvr",),
        tuning_cases.neighbourhoods,
    ),
}
TITLES = {name: tuning.title for name, tuning in TUNING.items()} | {
    name: f"{name.capitalize()} function" for name in FUNCTIONS
}


@dataclass(frozen=True)
class Problem:
    """A recipe, so that it can be sent to a worker and serve as a cache key."""

    name: str
    dimensions: int = 2  # of a test function
    data: Dataset | None = None  # of a tuning problem: just the window

    @property
    def cost_label(self) -> str:
        return TUNING[self.name].cost if self.data else "Cost"

    def build(self) -> tuple[Objective, Space]:
        if self.data is None:
            function = landscape(self.name, self.dimensions)
            return function, function.space
        case = self.case()
        return case.objective, case.space

    def case(self) -> Case:
        assert self.data
        return TUNING[self.name].case(self.data)

    def held_out(self) -> tuple[np.ndarray, Array]:
        """The times that a tuning problem forecasts, and the load that was observed at them."""
        assert self.data
        data, size = self.data, self.data.slots if TUNING[self.name].daily else 1
        start = first_held_out_day(data) * data.slots
        observed = np.ma.masked_invalid(data.actual[start:].reshape(-1, size))
        enough = observed.count(axis=1) >= material.OBSERVED_SHARE * size
        actual = np.where(enough, observed.mean(axis=1).filled(np.nan), np.nan)
        return data.times(start, len(data.load)).to_numpy()[::size], actual


def methods_for(name: str) -> tuple[str, ...]:
    return TUNING[name].methods if name in TUNING else ("vmd-ba-rf", "idpc-mkelm", "fa-bp")


def opening_problem(data: Dataset) -> str:
    """The problem that the lab opens on."""
    return "mkelm" if data.step <= material.HOUR else "bp"


def tuning_problem(name: str, data: Dataset, days: range) -> Problem:
    chosen = slice(days.start * data.slots, days.stop * data.slots)
    if len(days) < FEWEST_DAYS or data.trusted[chosen].mean() < 0.5:
        raise HistoryError(f"Tuning needs a window of {FEWEST_DAYS} days, most of them observed.")
    window = data.between(days.start, days.stop)
    if not TUNING[name].daily:
        window = material.coarsened(window, material.HOUR)
    problem = Problem(name, data=window)
    if np.isnan(problem.held_out()[1]).all():
        raise HistoryError("This window's last days have no load to score. End it on another day.")
    return problem
