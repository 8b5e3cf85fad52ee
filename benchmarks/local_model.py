"""Is the local model's budget enough? Its validation error beside ten times the budget's.

python -m benchmarks.local_model DATA_FOLDER [METHOD...]
"""

import sys
from collections.abc import Iterator, Sequence
from pathlib import Path

import pandas as pd

from benchmarks.report import Measurement, show
from forecasting.data.dataset import Dataset
from forecasting.data.reading import ReadOptions, read
from forecasting.data.view import view_at
from forecasting.evaluation.plan import Plan
from forecasting.methods.contract import Context
from forecasting.methods.local.model import LocalMethod
from forecasting.methods.registry import METHODS

PLAN = Plan(days=28)


def benchmark_sets(folder: Path) -> Iterator[tuple[str, Dataset]]:
    for row in pd.read_csv(folder / "benchmark/peers.csv", keep_default_na=False).itertuples():
        file = folder / f"benchmark/{row.set}.csv"
        known = list(pd.read_csv(file, nrows=0).columns[2:])
        options = ReadOptions().changed(known=known, country=row.country or None)
        yield row.set, read([file], options).dataset


def budget_shortfall(method: LocalMethod, data: Dataset) -> float:
    """How far the validation error lies above that of a search ten times as long, in percent."""
    assert method.optimizer is not None
    view = view_at(data, PLAN.origins(data)[0], data.slots)
    usual = method.fit(view, Context()).findings["convergence"]
    # A swarm's start costs as much as one iteration, hence the nine more.
    longer = method.changed({"optimizer.iterations": 10 * method.optimizer.iterations + 9})
    return 100 * (usual[-1] / longer.fit(view, Context()).findings["convergence"][-1] - 1)


def measure(folder: Path, names: Sequence[str]) -> Iterator[Measurement]:
    for title, data in benchmark_sets(folder):
        for name in names:
            method = METHODS[name].method
            assert isinstance(method, LocalMethod)
            work = f"{name} on {title}: above ten times the budget"
            yield Measurement(work, budget_shortfall(method, data), "%", at_most=3)


if __name__ == "__main__":
    show(measure(Path(sys.argv[1]), sys.argv[2:] or ("acpso-lssvr",)))
