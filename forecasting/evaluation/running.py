"""Runs methods over a plan's origins. `backtest.py` scores what they issue."""

import time
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import partial

import numpy as np
import pandas as pd

from forecasting.core.arrays import Array, values_at
from forecasting.core.backends import Backend
from forecasting.core.errors import DataError, SettingError, explain
from forecasting.core.progress import Progress, silent
from forecasting.data.dataset import Dataset
from forecasting.data.foresight import archived, with_observed_weather
from forecasting.data.stations import weighted
from forecasting.evaluation.plan import Plan
from forecasting.evaluation.published import at_origins, published_forecasts
from forecasting.methods.contract import Context, Plain
from forecasting.methods.registry import BASELINE, NAIVE, Variant, slow_first
from forecasting.methods.run import Run, run_method

LAST_WEEK = Variant(BASELINE, BASELINE)
NO_RIVALS = "The data hold no published forecast to rank."
COLUMNS = ["timestamp", "method", "forecast", "q10", "q90", "origin", "actual"]


@dataclass(frozen=True, eq=False)
class MethodResult:
    """One method's forecasts, or the reason why it has none. `Backtest` picks those that count."""

    name: str
    table: pd.DataFrame = field(default_factory=lambda: pd.DataFrame(columns=COLUMNS))
    seconds: float = np.nan
    trained_on: str = ""
    findings: Plain = field(default_factory=dict)
    error: str | None = None


def seen_data(data: Dataset, plan: Plan) -> Dataset:
    """As the methods get them: with the weather that was asked for, and the stations weighted."""
    data = with_observed_weather(data) if plan.weather == "observed" else data
    return weighted(data, max(plan.origins(data)[0], 0))


def backtest_method(
    data: Dataset, plan: Plan, variant: Variant, progress: Progress = silent
) -> MethodResult:
    """Forecast the plan's days with one method. Its failure is reported, not raised."""
    origins, schedule = plan.origins(data), plan.schedule(data)
    context = Context(plan.seed, lambda share, text="", partial=None: progress(share, variant.name))
    started, issued = time.perf_counter(), []
    try:
        method = variant.method
        for run in run_method(
            method, seen_data(data, plan), schedule, origins[0], origins[-1], context
        ):
            issued.append(np.vstack([run.forecast, run.quantiles()]))
        findings = run.model.findings
    except Exception as error:
        return MethodResult(variant.name, error=explain(error))
    table = _table(data, plan, variant.name, np.stack(issued, axis=1))
    trained_on = _trained_on(data, run, method.window_days())
    return MethodResult(variant.name, table, time.perf_counter() - started, trained_on, findings)


def backtest_methods(
    data: Dataset, plan: Plan, variants: Sequence[Variant], backend: Backend, progress: Progress
) -> dict[str, MethodResult]:
    """Each method's result, by name. The naive ones are quicker than a trip to a worker."""
    task = partial(backtest_method, data, plan)
    fitted = slow_first(variant for variant in variants if variant.base not in NAIVE)
    results = {result.name: result for result in backend.watch(task, fitted, progress)}
    return results | {variant.name: task(variant) for variant in variants if variant.base in NAIVE}


def rival_result(data: Dataset, plan: Plan, column: str) -> MethodResult:
    """A publisher's own forecast column, scored like a method."""
    curves = at_origins(data, column, plan.origins(data), plan.schedule(data).horizon)
    source = "Taken as it had been issued by each origin."
    if column not in data.archives:
        source = "Published in the file; its origin is not known."
    return MethodResult(column, _table(data, plan, column, curves), trained_on=source)


def check_observed(data: Dataset, plan: Plan) -> None:
    if np.isnan(data.actual[plan.test_steps(data)]).all():
        raise DataError("The test period holds no observed load to score against.")


def check_testable(data: Dataset, plan: Plan) -> None:
    check_observed(data, plan)
    if plan.weather == "forecast" and not archived(data):
        raise DataError("The data hold no weather forecast with its time of issue.")


def rival_results(data: Dataset, plan: Plan, beside: Sequence[Variant]) -> list[MethodResult]:
    rivals = [rival_result(data, plan, name) for name in published_forecasts(data)]
    if taken := {rival.name for rival in rivals} & {variant.name for variant in beside}:
        raise SettingError(f"'{min(taken)}' names both a method and a column. Rename one of them.")
    return rivals


def _table(data: Dataset, plan: Plan, name: str, issued: Array) -> pd.DataFrame:
    """`issued` holds the forecast, q10 and q90, each with a row for each origin."""
    positions, lead_in = plan.positions(data), plan.schedule(data).lead_in
    stamps = data.times(positions[0, 0], positions[-1, -1] + 1)
    scored = positions[:, lead_in:]
    columns = (
        stamps[scored.ravel() - positions[0, 0]],
        name,
        *(values[:, lead_in:].ravel() for values in issued),
        stamps[positions[:, 0] - positions[0, 0]].repeat(scored.shape[1]),
        values_at(data.actual, scored).ravel(),
    )
    return pd.DataFrame(dict(zip(COLUMNS, columns, strict=True)))


def _trained_on(data: Dataset, run: Run, window_days: int | None) -> str:
    start = max(run.fitted_at - window_days * data.slots, 0) if window_days else 0
    return (
        f"Fitted on {data.time(start):%Y-%m-%d} to {data.time(run.fitted_at - 1):%Y-%m-%d}, "
        "then advanced origin by origin on the data up to each."
    )
