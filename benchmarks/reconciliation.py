"""Whether totals add up, and at what cost in accuracy, on Texas and New England.

python -m benchmarks.reconciliation DATA_FOLDER [METHOD]

If `hierarchicalforecast` is installed, its MinT is set against ours on the same real errors.
"""

import sys
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.report import Measurement, show
from forecasting.core.metrics import coverage
from forecasting.core.pool import Pool
from forecasting.data.reading import ReadOptions, read_all
from forecasting.evaluation.plan import Plan
from forecasting.fleet.backtesting import backtest_study
from forecasting.fleet.mint import gap_shares
from forecasting.fleet.runs import Runner
from forecasting.methods.registry import DEFAULT, choose
from forecasting.study.study import Study


@dataclass(frozen=True)
class Case:
    files: tuple[str, ...]
    options: ReadOptions
    total: str
    plan: Plan


TEXAS = tuple(f"edge/texas/{name}.csv" for name in ("load", "weather", "weather_forecasts"))
CASES = {
    "Texas, issued at 10:00": Case(
        TEXAS,
        ReadOptions(country="US"),
        "ERCOT",
        Plan(start=date(2021, 4, 27), stop=date(2021, 6, 20), issue_time="10:00"),
    ),
    "Texas, the last 28 days": Case(TEXAS, ReadOptions(), "ERCOT", Plan(days=28)),
    "Texas, the last 14 days": Case(TEXAS, ReadOptions(), "ERCOT", Plan(days=14)),
    "New England": Case(
        ("formats/2017_smd_hourly.xls",), ReadOptions(load="DEMAND"), "ISO NE CA", Plan(days=56)
    ),
    "New England, the last 28 days": Case(
        ("formats/2017_smd_hourly.xls",), ReadOptions(load="DEMAND"), "ISO NE CA", Plan(days=28)
    ),
    "New England, the last 14 days": Case(
        ("formats/2017_smd_hourly.xls",), ReadOptions(load="DEMAND"), "ISO NE CA", Plan(days=14)
    ),
}


def measure(folder: Path, method: str) -> Iterator[Measurement]:
    for name, case in CASES.items():
        series = read_all([folder / file for file in case.files], case.options).series
        result = backtest_study(
            Study.of_series(series).with_total(case.total),
            case.plan,
            choose(method),
            Runner(Pool()),
        )
        gain, table = result.gains[method], result.table
        total = table[table.series == case.total]
        band = coverage(*(total[column].to_numpy() for column in ("actual", "q10", "q90")))
        yield Measurement(
            f"{name}: the total's MAE over the better of its own and the sum's",
            100 * (gain.reconciled / min(gain.own, gain.summed) - 1),
            "%",
            at_most=2,
            detail=f"{gain.days} days; own {gain.own:.1f}, sum {gain.summed:.1f}, reconciled "
            f"{gain.reconciled:.1f}; zones {gain.parts_after / gain.parts_before - 1:+.1%}; "
            f"gap before {gain.gap:.0f}; the 80% band covers {band:.0f}%",
        )
        wide = table.pivot(index=["origin", "timestamp"], columns="series", values="forecast")
        gap = (wide.drop(columns=case.total).sum(axis=1) - wide[case.total]).abs().max()
        yield Measurement(f"{name}: the largest gap in any row", gap, "MW", at_most=1e-6)


def against_hierarchicalforecast(folder: Path) -> Measurement:
    peer = import_module("hierarchicalforecast.methods")
    case = CASES["New England"]
    series = read_all([folder / file for file in case.files], case.options).series
    table = backtest_study(
        Study.of_series(series), case.plan, choose("vanilla"), Runner(Pool())
    ).table
    wide = table.pivot(index="timestamp", columns="series", values=["actual", "forecast"]).dropna()
    order = sorted(series, key=lambda name: name != case.total)
    actual, forecast = (
        pd.DataFrame(wide[kind])[order].to_numpy().T for kind in ("actual", "forecast")
    )
    errors = actual - forecast
    centred = errors - errors.mean(axis=1, keepdims=True)  # as theirs are
    summing = np.vstack([np.ones(len(order) - 1), np.eye(len(order) - 1)])
    theirs = peer.MinTrace("mint_shrink").fit_predict(
        S=summing, y_hat=forecast, y_insample=actual, y_hat_insample=forecast
    )["mean"]
    gaps = forecast[0] - forecast[1:].sum(axis=0)
    ours = summing @ (forecast[1:] + np.outer(gap_shares(centred), gaps))
    work = "The largest difference from `hierarchicalforecast`'s `mint_shrink`"
    detail = f"reconciling moves a forecast by up to {np.abs(theirs - forecast).max():.0f} MW"
    return Measurement(work, float(np.abs(ours - theirs).max()), "MW", detail=detail)


if __name__ == "__main__":
    data = Path(sys.argv[1])
    if find_spec("hierarchicalforecast"):
        show([against_hierarchicalforecast(data)])
    show(measure(data, sys.argv[2] if sys.argv[2:] else DEFAULT))
