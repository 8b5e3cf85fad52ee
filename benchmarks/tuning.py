"""Is each tuned method's budget enough? Its validation error beside ten times the budget's.

python -m benchmarks.tuning DATA_FOLDER [METHOD...]
"""

import sys
from collections.abc import Iterator, Sequence
from pathlib import Path

from benchmarks.report import Measurement, show
from benchmarks.sets import LAST_MONTH, benchmark_sets
from forecasting.data.view import View, view_at
from forecasting.methods.contract import Context, Method
from forecasting.methods.registry import METHODS

TUNED = ("idpc-mkelm", "fa-bp", "vmd-ba-rf", "acpso-lssvr")


def tenfold(method: Method) -> Method:
    values = {control.path: control.value for control in method.controls()}
    if "budget" in values:
        return method.changed({"budget": 10 * int(values["budget"])})
    # A swarm's start costs as much as one iteration, hence the nine more.
    return method.changed({"optimizer.iterations": 10 * int(values["optimizer.iterations"]) + 9})


def searches(method: Method, view: View) -> list[list[float]]:
    """The convergence curves: one, or one for each cluster or group of modes."""
    found = method.fit(view, Context()).findings
    return [part["convergence"] for part in found.get("clusters") or found.get("groups") or [found]]


def measure(folder: Path, names: Sequence[str]) -> Iterator[Measurement]:
    for title, data in benchmark_sets(folder):
        view = view_at(data, LAST_MONTH.origins(data)[0], data.slots)
        for name in names:
            method = METHODS[name].method
            usual, longer = searches(method, view), searches(tenfold(method), view)
            gaps = [ours[-1] / best[-1] - 1 for ours, best in zip(usual, longer, strict=True)]
            yield Measurement(
                f"{name} on {title}: worst search, above ten times the budget",
                100 * max(gaps),
                "%",
                at_most=3,
                detail=f"searches: {len(usual)}; candidates in each: {len(usual[0])}",
            )


if __name__ == "__main__":
    show(measure(Path(sys.argv[1]), sys.argv[2:] or TUNED))
