"""Backtests every series of a fleet, and reconciles them if one of them is the total."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from forecasting.core.arrays import Array, Indices, Mask, values_at
from forecasting.core.errors import HistoryError, LoadscopeError
from forecasting.data.clock import to_zone
from forecasting.data.dataset import Dataset
from forecasting.evaluation.plan import Plan
from forecasting.evaluation.running import COLUMNS, NO_RIVALS, rival_results
from forecasting.evaluation.scored_steps import ScoredSteps
from forecasting.fleet.backtest import FleetBacktest
from forecasting.fleet.long_table import Block, long_table, stamps
from forecasting.fleet.ranking import Failures, nothing_forecast
from forecasting.fleet.reconciliation import REST, Gain, Reconciliation
from forecasting.fleet.runs import Runner, run_fleet
from forecasting.fleet.sharing import with_priors
from forecasting.fleet.tasks import Backtested, Backtesting, Job
from forecasting.methods.registry import Variant
from forecasting.study.study import Study


@dataclass(frozen=True)
class _SameDays(Plan):
    """From `start` to `stop` for every series, even one whose load ends sooner."""

    def test_days(self, data: Dataset) -> range:
        assert self.start and self.stop
        if self.start <= data.first_day:
            raise HistoryError(f"Its load starts on {data.first_day}, inside the test period.")
        return range((self.start - data.first_day).days, (self.stop - data.first_day).days + 1)


@dataclass(frozen=True, eq=False)
class _Curves:
    """One method's forecast, q10 and q90 of one series, each with a row for each origin."""

    issued: Array
    actual: Array


def backtest_study(
    study: Study,
    plan: Plan,
    variants: Sequence[Variant],
    runner: Runner,
    *,
    score_rivals: bool = False,
) -> FleetBacktest:
    """With a total, every series is tested on the total's days; otherwise each on its own."""
    series, total = study.datasets(), study.total.name if study.total else None
    if total:
        plan = _SameDays(**vars(plan.by_date(series[total])))
    jobs, task = {name: Job(data) for name, data in series.items()}, Backtesting(variants, plan)
    results = run_fleet(with_priors(jobs, task, runner.backend), task, runner)
    failures: Failures = {(name, ""): why for name, why in study.unread.items()}
    curves: dict[str, dict[str, _Curves]] = {name: {} for name in (*series, REST)}
    gains: dict[str, Gain] = {}
    for method in (variant.name for variant in variants):
        own = {name: each[method] for name, each in results.items()}
        failures |= {(name, method): why for name, why in own.items() if isinstance(why, str)}
        made = {name: each for name, each in own.items() if not isinstance(each, str)}
        issued = {name: _curves(result) for name, result in made.items()}
        if total and made.keys() - {total}:
            reconciled, gain = _reconciled(series, total, made, plan)
            issued |= reconciled
            if gain:
                gains[method] = gain
        for name, each in issued.items():
            curves[name][method] = each
    if not any(curves.values()):
        raise nothing_forecast(failures)
    blocks: list[Block] = []
    for name, by_method in curves.items():
        if not by_method:
            continue
        data = series[total if total and name == REST else name]
        rows = list(_blocks(name, data, plan, by_method))
        if score_rivals and data.rivals and name != REST:
            rows, unranked = _beside_rivals(rows, data, plan, variants)
            failures |= {(name, method): why for method, why in unranked.items()}
        blocks += rows
    notes = {name: NO_RIVALS for name, data in series.items() if score_rivals and not data.rivals}
    return FleetBacktest(series, long_table(blocks, _scored), failures, total, gains, notes)


def _curves(result: Backtested) -> _Curves:
    count = result.bands.shape[1]
    return _Curves(
        np.stack([result.past.forecasts[-count:], *result.bands]), result.past.actual[-count:]
    )


def _reconciled(
    series: Mapping[str, Dataset], total: str, made: Mapping[str, Backtested], plan: Plan
) -> tuple[dict[str, _Curves], Gain | None]:
    """A part's band moves with its forecast. The total's is drawn from its reconciled errors."""
    data, origins = series[total], plan.origins(series[total])
    parts = {name: each for name, each in series.items() if name != total}
    results = {name: each for name, each in made.items() if name != total}
    reconciliation = Reconciliation(
        data, made.get(total), parts, results, origins[-1], plan.schedule(data)
    )
    tested, curves = slice(-len(origins), None), {}
    *of_parts, rest = reconciliation.reconciled[:, tested]
    for (name, result), moved in zip(results.items(), of_parts, strict=True):
        own = _curves(result)
        bands = np.maximum(own.issued[1:] + moved - own.issued[0], result.lowest)
        curves[name] = _Curves(np.stack([moved, *bands]), own.actual)
    if rest.any():
        unknown = np.full(rest.shape, np.nan)
        curves[REST] = _Curves(np.stack([rest, unknown, unknown]), unknown)
    bands = np.stack(
        [reconciliation.run_at(row).quantiles() for row in range(-len(origins), 0)], axis=1
    )
    steps, kept = _tested_steps(data, plan)
    actual = values_at(data.actual, steps)
    curves[total] = _Curves(np.stack([reconciliation.sums[tested], *bands]), actual)
    earlier = len(reconciliation.origins) - len(origins)  # which only lend their errors
    return curves, reconciliation.gain(np.pad(kept, ((earlier, 0), (0, 0))))


def _tested_steps(data: Dataset, plan: Plan) -> tuple[Indices, Mask]:
    """Each origin's steps, and those of them that are forecasts of a test day."""
    steps, tested, schedule = plan.positions(data), plan.test_steps(data), plan.schedule(data)
    inside = (tested.start <= steps) & (steps < tested.stop)
    return steps, inside & (np.arange(schedule.horizon) >= schedule.lead_in)


def _blocks(name: str, data: Dataset, plan: Plan, curves: Mapping[str, _Curves]) -> Iterator[Block]:
    steps, kept = _tested_steps(data, plan)
    times = stamps(data, steps[kept])
    origins = stamps(data, steps[:, 0].repeat(kept.sum(axis=1)))
    for method, own in curves.items():
        columns = (times, method, *own.issued[:, kept], origins, own.actual[kept], name)
        yield Block(data.timezone, dict(zip((*COLUMNS, "series"), columns, strict=True)))


def _beside_rivals(
    own: Sequence[Block], data: Dataset, plan: Plan, variants: Sequence[Variant]
) -> tuple[list[Block], dict[str, str]]:
    """With the published forecasts, all on the steps that those cover; and why any is left out."""
    name = own[0].columns["series"]
    try:
        rivals = rival_results(data, plan, variants)
    except LoadscopeError as error:
        return list(own), {"": str(error)}
    tables = {block.columns["method"]: pd.DataFrame(block.columns) for block in own}
    times = own[0].columns["timestamp"]
    tables |= {rival.name: rival.table[rival.table.timestamp.isin(times)] for rival in rivals}
    steps = ScoredSteps.common_to(tables, data.timezone)
    blocks = [
        Block(data.timezone, {**steps.apply(table), "method": method, "series": name})
        for method, table in tables.items()
        if method not in steps.unranked
    ]
    return blocks, steps.unranked


def _scored(table: pd.DataFrame, zone: str | None) -> pd.DataFrame:
    """Steps that a change of the clocks repeats or skips are not scored."""
    return to_zone(ScoredSteps.common_to({"": table}, zone).apply(table), zone) if zone else table
