"""A backtest from a page: whatever has finished so far, while the rest runs."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from forecasting.dashboard import jobs, state
from forecasting.dashboard.cache import shared
from forecasting.data.dataset import Dataset
from forecasting.evaluation.backtest import Backtest
from forecasting.evaluation.plan import Plan
from forecasting.evaluation.running import (
    LAST_WEEK,
    MethodResult,
    backtest_method,
    check_observed,
    rival_result,
)
from forecasting.methods.registry import BASELINE, NAIVE, Variant, slow_first

QUICK_ORIGINS = 100


class MethodJob(NamedTuple):
    title: str
    call: Callable[..., MethodResult]
    quick: bool  # answered in the page's own thread


def usual_plan(data: Dataset) -> Plan:
    """Home and Compare open on the same plan, and so share their jobs."""
    return Plan(days=len(Plan().test_days(data)))


def backtests(
    slot: str,
    data: Dataset,
    plan: Plan,
    variants: Sequence[Variant],
    *,
    seeds: int = 1,
    rivals: Sequence[str] = (),
) -> list[Backtest]:
    """One backtest for each seed, from the plan's own on. Draws the progress bar."""
    check_observed(data, plan)
    plans = [replace(plan, seed=plan.seed + offset) for offset in range(seeds)]
    runs = {
        (variant.name, seeded): _run(data, plan if variant.base in NAIVE else seeded, variant)
        for seeded in plans
        for variant in (*slow_first(variants), LAST_WEEK)
    }
    kept = state.study().comparison
    done = {
        runs[variant.name, plan].title: result
        for variant, result in (kept.results_for(data, plan) if kept else ())
        if variant in variants
    }
    slow = {run.title: run.call for run in runs.values() if not (run.quick or run.title in done)}
    outcomes = jobs.run_all(slot, slow)
    by_title = done | outcomes.results
    by_title |= {
        r.title: shared(r.call)() for r in runs.values() if r.quick and r.title not in done
    }
    by_title |= {title: MethodResult(title, error=why) for title, why in outcomes.errors.items()}
    results = {key: by_title[run.title] for key, run in runs.items() if run.title in by_title}
    baseline = results.get((BASELINE, plan), MethodResult(BASELINE))
    published = {name: shared(rival_result)(data, plan, name) for name in rivals}

    def so_far(seeded: Plan) -> Backtest:
        mine = {v.name: results[v.name, seeded] for v in variants if (v.name, seeded) in results}
        return _assembled(data, seeded, mine | published, baseline)

    return [so_far(seeded) for seeded in plans]


def _run(data: Dataset, plan: Plan, variant: Variant) -> MethodJob:
    # The name is left out of the call, so that users who chose other names still share it.
    call = partial(backtest_method, data, plan, replace(variant, name=variant.base))
    naive = variant.base in NAIVE and len(plan.origins(data)) <= QUICK_ORIGINS
    title = f"{variant.name}, seed {plan.seed}" if plan.seed else variant.name
    if why := variant.missing:
        return MethodJob(title, partial(MethodResult, variant.name, error=why), True)
    return MethodJob(title, call, naive or bool(variant.method.missing_extra()))


@shared  # and with it the leaderboard, once that has been worked out
def _assembled(
    data: Dataset, plan: Plan, results: dict[str, MethodResult], baseline: MethodResult
) -> Backtest:
    named = [
        replace(result, name=name, table=result.table.assign(method=name))
        for name, result in results.items()
    ]
    return Backtest(data, plan, named, baseline)
