"""A backtest from a page: whatever has finished so far, while the rest runs."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from forecasting.dashboard import jobs
from forecasting.dashboard.cache import shared
from forecasting.data.dataset import Dataset
from forecasting.evaluation.backtest import Backtest, MethodResult, backtest_method, rival_result
from forecasting.evaluation.plan import Plan
from forecasting.methods.registry import NAIVE, Variant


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
    plans = [replace(plan, seed=plan.seed + offset) for offset in range(seeds)]

    def title(variant: Variant, seeded: Plan) -> str:
        return variant.name if seeded == plans[0] else f"{variant.name}, seed {seeded.seed}"

    # The name is left out of a job, so that users who chose other names still share it.
    calls = {
        title(variant, seeded): partial(
            backtest_method, data, seeded, replace(variant, name=variant.base)
        )
        for seeded in plans
        for variant in variants
    }
    quick = {title(v, seeded) for seeded in plans for v in variants if _quick(v)}
    outcomes = jobs.run_all(slot, {name: call for name, call in calls.items() if name not in quick})
    results = outcomes.results | {name: shared(calls[name])() for name in quick}
    results |= {name: MethodResult(name, error=error) for name, error in outcomes.errors.items()}
    published = {name: shared(rival_result)(data, plan, name) for name in rivals}
    return [
        _assembled(
            data,
            seeded,
            published
            | {v.name: results[title(v, seeded)] for v in variants if title(v, seeded) in results},
        )
        for seeded in plans
    ]


def _quick(variant: Variant) -> bool:
    return variant.base in NAIVE or bool(variant.method.missing_extra())


@shared  # and with it the leaderboard, once that has been worked out
def _assembled(data: Dataset, plan: Plan, results: dict[str, MethodResult]) -> Backtest:
    named = [
        replace(result, name=name, table=result.table.assign(method=name))
        for name, result in results.items()
    ]
    return Backtest(data, plan, named)
