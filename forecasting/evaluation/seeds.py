"""A backtest repeated over seeds, with every method tested against one of them."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial

import numpy as np
import pandas as pd

from forecasting.core.backends import Backend
from forecasting.core.errors import LoadscopeError, SettingError
from forecasting.core.progress import Progress, portion, silent
from forecasting.data.dataset import Dataset
from forecasting.evaluation import significance
from forecasting.evaluation.ablation import with_ablations
from forecasting.evaluation.backtest import Backtest, run_backtest
from forecasting.evaluation.plan import Plan
from forecasting.evaluation.scores import daily_losses
from forecasting.methods.registry import Variant

ABLATION_SEEDS = 5
MOST_SEEDS = 100
IMPROVEMENT = "improvement %"


@dataclass(frozen=True, eq=False, repr=False)
class SeededBacktest(Backtest):
    """The first seed's backtest, and what all the seeds show together."""

    runs: Sequence[Backtest] = ()  # one for each seed
    ablated: str | None = None  # the full method, in an ablation

    @classmethod
    def of(cls, runs: Sequence[Backtest], ablated: str | None = None) -> SeededBacktest:
        first = runs[0]
        return cls(first.data, first.plan, first.results, first.baseline, runs, ablated)

    @property
    def failures(self) -> dict[str, str]:
        """A method that fails under any seed is left out, or its mean would skip its worst run."""
        return {name: why for run in self.runs for name, why in run.failures.items()}

    @property
    def reference(self) -> str:
        """The method that the others are tested against: the full one, or else the best."""
        if self.ablated in self.failures:
            raise LoadscopeError(f"{self.ablated} failed: {self.failures[self.ablated]}")
        return self.ablated or str(self.scores.MAE.groupby("method").mean().idxmin())

    @cached_property
    def scores(self) -> pd.DataFrame:
        """A row for each method and seed."""
        names = [result.name for result in self.require_any().finished]
        boards = {run.plan.seed: _scores(run).loc[names] for run in self.runs}
        return pd.concat(boards, names=["seed", "method"]).swaplevel()

    @cached_property
    def summary(self) -> pd.DataFrame:
        """Each score's mean and standard deviation, and how much the reference improves on it."""
        by_method = self.scores.groupby("method", sort=False)
        columns: dict[str, pd.Series] = {}
        for name in self.scores:
            columns |= {name: by_method[name].mean(), f"{name} sd": by_method[name].std()}
        table = pd.DataFrame(columns)
        others = table.MAE.drop(self.reference)
        table[IMPROVEMENT] = 100 * (1 - table.MAE[self.reference] / others.where(others > 0))
        table["p"] = self._p_values(others.index)
        return table if self.ablated else table.sort_values("MAE", kind="stable")

    @property
    def every_forecast(self) -> pd.DataFrame:
        return forecasts_by_seed(self.runs)

    @property
    def verdict(self) -> str:
        name, seeds = self.reference, len(self.runs)
        others = self.summary.drop(name)
        opening = f"Over {seeds} seeds" if seeds > 1 else "With one seed"
        if others.empty:
            return f"{opening}, nothing was compared with {name}."
        if others.p.isna().all():
            needed = significance.days_needed(self.horizon_days)
            return f"A significance test against {name} needs at least {needed} scored days."
        differs = others.p < significance.LEVEL
        groups = {
            "significantly better than": differs & (others[IMPROVEMENT] > 0),
            "significantly worse than": differs & ~(others[IMPROVEMENT] > 0),
            "not significantly different from": ~differs,
        }
        found = (f"{how} {', '.join(others.index[w])}" for how, w in groups.items() if w.any())
        return f"{opening} and at the {significance.LEVEL:.0%} level, {name} is {'; '.join(found)}."

    def _p_values(self, others: pd.Index) -> pd.Series:
        """A difference must stand out both from day to day and from seed to seed.

        One seed's luck lasts through all the days, so the days alone would take it for skill.
        """
        days = pd.concat(daily_losses(run.table) for run in self.runs).groupby(level=0).mean()
        theirs, own = (days[names].to_numpy().T for names in (others, [self.reference]))
        by_day = significance.equal_ratio(theirs, own, horizon_days=self.horizon_days)
        maes = self.scores.MAE.unstack("method")
        by_seed = [_welch(maes[self.reference], maes[name]) for name in others]
        p_values = np.maximum(by_day, by_seed)
        if self.ablated:
            return pd.Series(significance.holm(p_values), others)
        # The best was picked from these same days, so any pair of methods could have been tested.
        return pd.Series(np.minimum(p_values * len(others) * (len(others) + 1) / 2, 1), others)


def run_seeds(
    data: Dataset,
    plan: Plan,
    variants: Sequence[Variant],
    backend: Backend,
    progress: Progress = silent,
    *,
    seeds: int | None,
    ablated: str | None,
    score_rivals: bool = False,
) -> Backtest:
    """A backtest for each seed from the plan's own on; a plain one if nothing asks for seeds."""
    run = partial(run_backtest, data, score_rivals=score_rivals)
    if seeds is None and ablated is None:
        return run(plan, variants, backend, progress)
    seeds = ABLATION_SEEDS if seeds is None else seeds
    if not 1 <= seeds <= MOST_SEEDS:
        raise SettingError(f"The number of seeds must be between 1 and {MOST_SEEDS}, not {seeds}.")
    plans = [replace(plan, seed=plan.seed + offset) for offset in range(seeds)]
    variants = with_ablations(variants, ablated) if ablated else variants
    runs = [
        run(seeded, variants, backend, portion(progress, done / seeds, (done + 1) / seeds))
        for done, seeded in enumerate(plans)
    ]
    return SeededBacktest.of(runs, ablated)


def forecasts_by_seed(runs: Sequence[Backtest]) -> pd.DataFrame:
    return pd.concat((run.table.assign(seed=run.plan.seed) for run in runs), ignore_index=True)


def _scores(run: Backtest) -> pd.DataFrame:
    board = run.leaderboard
    variance = run.table.groupby("method").actual.var(ddof=0)
    explained = 1 - board.MSE / variance.where(variance > 0)
    return board.filter(["MAE", "RMSE", "MAPE %"]).assign(**{"R²": explained})


def _welch(first: pd.Series, second: pd.Series) -> float:
    """The p-value of equal means. Where the seed changes nothing, it leaves no doubt."""
    from scipy.stats import ttest_ind_from_stats

    if first.nunique() == second.nunique() == 1:
        return 0.0
    moments = (each for x in (first, second) for each in (x.mean(), x.std(), len(x)))
    return float(ttest_ind_from_stats(*moments, equal_var=False).pvalue)
