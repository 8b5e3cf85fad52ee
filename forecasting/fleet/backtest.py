"""A backtest of every series of a fleet, reconciled if one of them is the total."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np
import pandas as pd

from forecasting.core.arrays import Array, Indices, Mask
from forecasting.core.displayable import Displayable
from forecasting.core.errors import DataError, HistoryError, LoadscopeError
from forecasting.data.clock import to_zone
from forecasting.data.dataset import DAY, Dataset
from forecasting.data.totals import likely_total
from forecasting.evaluation.plan import Plan
from forecasting.evaluation.running import COLUMNS, NO_RIVALS, rival_results
from forecasting.evaluation.scored_steps import ScoredSteps
from forecasting.fleet.long_table import Block, long_table, stamps
from forecasting.fleet.ranking import errors_of, ranked
from forecasting.fleet.reconciliation import REST, Gain, Reconciliation
from forecasting.fleet.runs import Runner, run_fleet
from forecasting.fleet.sharing import with_priors
from forecasting.fleet.tasks import Backtested, Backtesting, Job
from forecasting.methods.registry import Variant
from forecasting.study.study import Study

type Failures = dict[tuple[str, str], str]  # by series and method, which is empty for all of them


@dataclass(frozen=True, eq=False, repr=False)
class FleetBacktest(Displayable):
    """`table` has the usual columns, then `series`."""

    series: Mapping[str, Dataset]
    table: pd.DataFrame
    failures: Failures
    total: str | None = None
    gains: Mapping[str, Gain] = field(default_factory=dict)  # by method
    notes: Mapping[str, str] = field(default_factory=dict)  # by series

    @cached_property
    def summary(self) -> pd.DataFrame:
        """The series ranked by MAE as a share of their load, with notes and failures."""
        actual, forecast = self.table.actual.to_numpy(), self.table.forecast.to_numpy()
        rows = [
            {"series": name, "method": method, "note": self.notes.get(name, "")}
            | errors_of(actual[own], forecast[own])
            for (name, method), own in self.table.groupby(["series", "method"]).indices.items()
            if name != REST
        ]
        failed = (
            {"series": name, "method": method or None, "error": why}
            for (name, method), why in self.failures.items()
        )
        return ranked([*rows, *failed])

    @cached_property
    def leaderboard(self) -> pd.DataFrame:
        """A row for each method, best first: the means over the series that it forecast."""
        finished = self.summary[self.summary.error.isna()].groupby("method")
        board = finished[["MAE", "MAE % of load"]].mean().assign(series=finished.size())
        return board.sort_values("MAE % of load", kind="stable")

    @cached_property
    def lookalike(self) -> str | None:
        """The series that is the sum of the others, though it was not named as the total."""
        return None if self.total else likely_total(self.series)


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
        data, days = series[total], plan.test_days(series[total])
        start, stop = (data.first_day + day * DAY for day in (days[0], days[-1]))
        plan = replace(_SameDays(**vars(plan)), days=None, start=start, stop=stop)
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
            gains |= {method: gain} if gain else {}
        for name, each in issued.items():
            curves[name][method] = each
    if not any(curves.values()):
        (name, _), why = next(iter(failures.items()))
        raise DataError(f"No series could be forecast. {name}: {why}")
    blocks: list[Block] = []
    for name, own_curves in curves.items():
        if own_curves:
            data = series.get(name) or series[total or ""]
            rows = [*_blocks(name, data, plan, own_curves)]
            if score_rivals and data.rivals and name != REST:
                rows = _beside_rivals(rows, data, plan, variants, failures)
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
    system = Reconciliation(data, made.get(total), parts, results, origins[-1], plan.schedule(data))
    tested, curves = slice(-len(origins), None), {}
    for (name, result), after in zip(results.items(), system.after[:-1, tested], strict=True):
        own = _curves(result)
        bands = np.maximum(own.issued[1:] + after - own.issued[0], result.lowest)
        curves[name] = _Curves(np.stack([after, *bands]), own.actual)
    if (rest := system.after[-1, tested]).any():
        unknown = np.full(rest.shape, np.nan)
        curves[REST] = _Curves(np.stack([rest, unknown, unknown]), unknown)
    bands = np.stack([system.run_at(row).quantiles() for row in range(-len(origins), 0)], axis=1)
    steps, kept = _tested_steps(data, plan)
    actual = np.append(data.actual, np.nan).take(steps, mode="clip")
    curves[total] = _Curves(np.stack([system.sums[tested], *bands]), actual)
    return curves, system.gain(np.pad(kept, ((len(system.origins) - len(origins), 0), (0, 0))))


def _tested_steps(data: Dataset, plan: Plan) -> tuple[Indices, Mask]:
    """Each origin's steps, and those of them that are forecasts of a test day."""
    days, schedule = plan.test_days(data), plan.schedule(data)
    leads = np.arange(schedule.horizon)
    steps = np.add.outer(plan.origins(data), leads)
    inside = (days.start * data.slots <= steps) & (steps < days.stop * data.slots)
    return steps, inside & (leads >= schedule.lead_in)


def _blocks(name: str, data: Dataset, plan: Plan, curves: Mapping[str, _Curves]) -> Iterator[Block]:
    steps, kept = _tested_steps(data, plan)
    times = stamps(data, steps[kept])
    origins = stamps(data, steps[:, 0].repeat(kept.sum(axis=1)))
    for method, own in curves.items():
        columns = (times, method, *own.issued[:, kept], origins, own.actual[kept], name)
        yield Block(data.timezone, dict(zip((*COLUMNS, "series"), columns, strict=True)))


def _beside_rivals(
    own: Sequence[Block], data: Dataset, plan: Plan, variants: Sequence[Variant], failures: Failures
) -> list[Block]:
    """With the series' published forecasts, and all scored on the steps that those cover."""
    name = own[0].columns["series"]
    try:
        rivals = rival_results(data, plan, variants)
    except LoadscopeError as error:
        failures[name, ""] = str(error)
        return list(own)
    tables = {block.columns["method"]: pd.DataFrame(block.columns) for block in own}
    times = own[0].columns["timestamp"]
    tables |= {rival.name: rival.table[rival.table.timestamp.isin(times)] for rival in rivals}
    steps = ScoredSteps.common_to(tables, data.timezone)
    failures |= {(name, method): why for method, why in steps.unranked.items()}
    return [
        Block(data.timezone, {**steps.apply(table), "method": method, "series": name})
        for method, table in tables.items()
        if method not in steps.unranked
    ]


def _scored(table: pd.DataFrame, zone: str | None) -> pd.DataFrame:
    """Steps that a change of the clocks repeats or skips are not scored."""
    return to_zone(ScoredSteps.common_to({"": table}, zone).apply(table), zone) if zone else table
