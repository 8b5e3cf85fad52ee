"""A rolling-origin backtest's scores and verdict. `running.py` makes its forecasts."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from math import ceil
from typing import Self

import numpy as np
import pandas as pd

from forecasting.core import metrics
from forecasting.core.backends import Backend
from forecasting.core.displayable import Displayable
from forecasting.core.errors import LoadscopeError
from forecasting.core.progress import Progress, silent
from forecasting.data.dataset import Dataset
from forecasting.evaluation import significance
from forecasting.evaluation.plan import Plan
from forecasting.evaluation.running import (
    COLUMNS,
    LAST_WEEK,
    MethodResult,
    backtest_method,
    backtest_methods,
    check_testable,
    rival_results,
    seen_data,
)
from forecasting.evaluation.scored_steps import ScoredSteps
from forecasting.evaluation.scores import Grouping, daily_losses, errors_by, peak_scores, scores
from forecasting.evaluation.weather_notes import weather_notes
from forecasting.methods.registry import BASELINE, DEFAULT, Variant

LEADERBOARD = [
    "MAE", "MSE", "RMSE", "MAPE %", "bias", "peak MAE", "peak time error (min)",
    "skill %", "coverage %", "pinball", "seconds",
]  # fmt: skip


@dataclass(frozen=True, eq=False, repr=False)
class Backtest(Displayable):
    """Results on one Dataset and one plan. It may hold any subset of the methods asked for.

    Every figure is worked out from `table`, which is also what users download.
    """

    data: Dataset
    plan: Plan
    results: Sequence[MethodResult]
    baseline: MethodResult | None = None  # `last-week` on the same plan; run here if not given

    @property
    def finished(self) -> list[MethodResult]:
        """The results that are ranked."""
        failures = self.failures
        return [result for result in self.results if result.name not in failures]

    @property
    def failures(self) -> dict[str, str]:
        errors = {result.name: result.error for result in self.results if result.error}
        return errors | (self._steps.unranked if self._tables else {})

    def require_any(self) -> Self:
        """Raise the failures, if no method finished."""
        if not self.finished:
            raise LoadscopeError(" ".join(f"{name}: {why}" for name, why in self.failures.items()))
        return self

    @property
    def published(self) -> list[str]:
        return [result.name for result in self.results if result.name in self.data.rivals]

    @cached_property
    def table(self) -> pd.DataFrame:
        """Every forecast of the test days, on the wall clock. Unscored steps have no `actual`."""
        return self._steps.apply(self._forecasts) if self.finished else self._forecasts

    @cached_property
    def curves(self) -> pd.DataFrame:
        """For drawing: each method's earliest forecast of each step, and all the observed load."""
        return self._forecasts.drop_duplicates(["method", "timestamp"])

    @cached_property
    def leaderboard(self) -> pd.DataFrame:
        """A row for each method, best first. Skill is the cut in MAE against `last-week`."""
        tables = dict(list(self.table.groupby("method")))
        rows = {
            result.name: scores(tables[result.name])
            | peak_scores(tables[result.name], self.data.slots)
            | {"skill %": self._skill(tables[result.name]), "seconds": result.seconds}
            for result in self.finished
        }
        board = pd.DataFrame.from_dict(rows, orient="index").reindex(columns=LEADERBOARD)
        if rows and board["MAPE %"].isna().all():
            board = board.drop(columns="MAPE %")
        return board.sort_values("MAE", kind="stable").rename_axis("method")

    def errors_by(self, grouping: Grouping) -> pd.DataFrame:
        return errors_by(self.table, grouping, self.data)

    @property
    def horizon_days(self) -> int:
        schedule = self.plan.schedule(self.data)
        return ceil((schedule.horizon - schedule.lead_in) / self.data.slots)

    @cached_property
    def leads(self) -> pd.DataFrame:
        """Whether the best method is significantly better than each of the others."""
        ranked = self.leaderboard.index
        losses = daily_losses(self.table)[ranked]
        return significance.leads(
            losses, ranked[0], horizon_days=self.horizon_days, planned=(DEFAULT, BASELINE)
        )

    @property
    def verdict(self) -> str:
        """Who leads, and how surely."""
        if not self.finished:
            return "No method finished."
        opening = f"{self.leaderboard.index[0]} has the lowest MAE"
        if len(self.finished) == 1:
            return f"{opening}; nothing was compared with it."
        if self.leads.p.isna().all():
            needed = significance.days_needed(self.horizon_days)
            return f"{opening}. A significance test needs at least {needed} scored days."
        names, real = self.leads.index, self.leads.real
        groups = {
            "significantly better than": names[real],
            "not significantly different from": names[~real],
        }
        findings = [f"{words} {', '.join(group)}" for words, group in groups.items() if len(group)]
        advice = "" if real.all() else " A longer test period may tell them apart."
        level = f"At the {significance.LEVEL:.0%} level"
        return f"{opening}. {level} it is {', and '.join(findings)}.{advice}"

    @cached_property
    def notes(self) -> list[str]:
        """What a reader must know to judge the figures."""
        data, tested = self.data, self.plan.test_steps(self.data)
        notes = ["The data are synthetic."] * data.synthetic
        notes += weather_notes(seen_data(data, self.plan), self.plan)
        if unscored := int((~data.trusted[tested]).sum()):
            notes.append(f"{unscored} missing or flagged load values were not scored.")
        if not self.finished:
            return notes
        if changing := self._steps.at_clock_changes:
            notes.append(f"Steps that a clock change repeats or skips were not scored: {changing}.")
        if lacking := self._steps.not_forecast:
            notes.append(
                f"Steps that a published forecast lacks were scored for no method: {lacking:,}."
            )
        if "MAPE %" not in self.leaderboard:
            notes.append("MAPE is left out: the load nears zero, where percentages say nothing.")
        return notes

    @cached_property
    def _tables(self) -> dict[str, pd.DataFrame]:
        """What each method issued for the test days; a long horizon also reaches other days."""
        tested = self.plan.test_steps(self.data)
        start, stop = self.data.time(tested.start), self.data.time(tested.stop)
        return {
            result.name: result.table[result.table.timestamp.between(start, stop, "left")]
            for result in self.results
            if not result.error
        }

    @cached_property
    def _steps(self) -> ScoredSteps:
        return ScoredSteps.common_to(self._tables, self.data.timezone)

    @cached_property
    def _forecasts(self) -> pd.DataFrame:
        tables = [self._tables[result.name] for result in self.finished]
        return pd.concat(tables, ignore_index=True) if tables else pd.DataFrame(columns=COLUMNS)

    @cached_property
    def _baseline(self) -> pd.DataFrame:
        return (self.baseline or backtest_method(self.data, self.plan, LAST_WEEK)).table

    def _skill(self, table: pd.DataFrame) -> float:
        if self._baseline.empty:
            return np.nan
        keys = ["origin", "timestamp"]
        repeated = table[keys].merge(self._baseline, "left", on=keys).forecast.to_numpy()
        actual = table.actual.to_numpy()
        baseline = metrics.mae(actual, repeated)
        error = metrics.mae(actual, table.forecast.to_numpy())
        return 100 * (1 - error / baseline) if baseline else np.nan


def run_backtest(
    data: Dataset,
    plan: Plan,
    variants: Sequence[Variant],
    backend: Backend,
    progress: Progress = silent,
    *,
    score_rivals: bool = False,
) -> Backtest:
    """Backtest the methods side by side, and the file's published forecasts if asked."""
    check_testable(data, plan)
    rivals = rival_results(data, plan, variants) if score_rivals else []
    results = backtest_methods(data, plan, variants, backend, progress)
    baseline = results[BASELINE] if LAST_WEEK in variants else None
    return Backtest(data, plan, [*(results[v.name] for v in variants), *rivals], baseline)
