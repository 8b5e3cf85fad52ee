"""What each part of `auto` is worth, on the days before each set's test period."""

from contextlib import ExitStack
from pathlib import Path
from typing import Any
from unittest.mock import patch

import pandas as pd

from benchmarks.report import geometric_mean, print_table
from benchmarks.sets import benchmark_sets, peer_figures
from benchmarks.trials import backtest_table
from forecasting.data.dataset import Dataset
from forecasting.evaluation.plan import Plan
from forecasting.evaluation.scores import scores
from forecasting.methods.auto.prior import SIZES
from forecasting.methods.registry import Variant

HALF_A_YEAR = Plan(days=182)
OFF = -40.0  # a logarithm that tuning cannot climb back from

# A title, with the method, its settings, and the constants of `methods.auto` to replace.
TRIALS: dict[str, tuple[str, dict[str, Any], dict[str, Any]]] = {
    "`auto`": ("auto", {}, {}),
    "`auto` without its lasting errors added": ("auto", {}, {"drift.LONGEST_DAYS": 0}),
    "`day-kernel` alone": ("day-kernel", {}, {}),
    "… with one kernel for the whole day": ("day-kernel", {"parts": 1}, {}),
    "… untuned": ("day-kernel", {"tuning_steps": 0}, {}),
    "… unsmoothed": ("day-kernel", {}, {"layout.SMOOTH_SHARE": 0}),
    "… without each step's own regression": ("day-kernel", {}, {"part.OWN_PENALTY": 1e12}),
    "… without the terms for recent days and holidays": (
        "day-kernel",
        {},
        {"prior.SIZES": (SIZES[0], OFF, OFF, SIZES[3])},
    ),
    "… with abnormal days at full weight": (
        "day-kernel",
        {},
        {"process.ABNORMAL": 1e12, "tuning.TAIL": 1e12},
    ),
    "`additive` alone": ("additive", {}, {}),
    "`ridge` alone": ("ridge", {}, {}),
    "`boosting` alone": ("boosting", {}, {}),
}


def ablation(folder: Path) -> None:
    """Each cell is an MAE over `auto`'s."""
    peers, errors = peer_figures(folder), {}
    for name, data in benchmark_sets(folder):
        earlier = data.between(0, data.days - peers.test_days[name])
        errors[name] = {title: _error(earlier, *trial) for title, trial in TRIALS.items()}
    table = pd.DataFrame(errors)
    table = (table / table.iloc[0]).iloc[1:].rename_axis("Variant")
    print_table(table.assign(**{"Geometric mean": table.apply(geometric_mean, axis=1)}), digits=3)


def _error(data: Dataset, base: str, changes: dict[str, Any], constants: dict[str, Any]) -> float:
    with ExitStack() as patches:
        for name, value in constants.items():
            patches.enter_context(patch(f"forecasting.methods.auto.{name}", value))
        return scores(backtest_table(data, HALF_A_YEAR, Variant(base, base, changes)))["MAE"]
