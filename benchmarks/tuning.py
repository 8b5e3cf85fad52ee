"""Is each tuned pipeline's budget enough? Its validation error beside ten times the budget's.

python -m benchmarks.tuning DATA_FOLDER [METHOD...]
"""

import sys
from collections.abc import Iterator, Sequence
from pathlib import Path

from benchmarks.local_model import PLAN, benchmark_sets
from benchmarks.report import Measurement, show
from forecasting.data.view import View, view_at
from forecasting.methods.contract import Context
from forecasting.methods.pipeline.method import Pipeline
from forecasting.methods.registry import METHODS

TUNED = ("idpc-mkelm", "fa-bp", "vmd-ba-rf")


def validation_errors(method: Pipeline, view: View) -> list[float]:
    """Where each search ended: one for each cluster or group of modes."""
    found = method.fit(view, Context()).findings
    return [p["convergence"][-1] for p in found.get("clusters") or found.get("groups") or [found]]


def measure(folder: Path, names: Sequence[str]) -> Iterator[Measurement]:
    for title, data in benchmark_sets(folder):
        view = view_at(data, PLAN.origins(data)[0], data.slots)
        for name in names:
            method = METHODS[name].method
            assert isinstance(method, Pipeline)
            usual = validation_errors(method, view)
            longer = validation_errors(method.changed({"budget": 10 * method.budget}), view)
            gaps = [100 * (ours / best - 1) for ours, best in zip(usual, longer, strict=True)]
            yield Measurement(
                f"{name} on {title}: worst search, above ten times the budget",
                max(gaps),
                "%",
                at_most=3,
                detail=f"searches: {len(gaps)}; candidates in each: {method.budget}",
            )


if __name__ == "__main__":
    show(measure(Path(sys.argv[1]), sys.argv[2:] or TUNED))
