"""The last comparison of methods, as a study keeps it."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

from forecasting.data.dataset import Dataset
from forecasting.evaluation.backtest import Backtest
from forecasting.evaluation.plan import Plan
from forecasting.evaluation.running import MethodResult
from forecasting.methods.registry import Variant


@dataclass(frozen=True, eq=False)
class Comparison:
    plan: Plan  # with its days fixed by date
    variants: tuple[Variant, ...]
    results: tuple[MethodResult, ...]
    digest: str  # of the data that it was run on

    @classmethod
    def of(cls, backtest: Backtest, variants: Sequence[Variant]) -> Self:
        plan = backtest.plan.by_date(backtest.data)
        return cls(plan, tuple(variants), tuple(backtest.results), backtest.data.digest)

    def results_for(self, data: Dataset, plan: Plan) -> list[tuple[Variant, MethodResult]]:
        """The results that a new run on these data and this plan would only repeat."""
        if self.digest != data.digest or _meaning(self.plan, data) != _meaning(plan, data):
            return []
        finished = {result.name: result for result in self.results if not result.error}
        return [(v, finished[v.name]) for v in self.variants if v.name in finished]

    def repeats(self, other: Self) -> bool:
        def what(comparison: Self) -> object:
            outcomes = [(result.name, result.error) for result in comparison.results]
            return comparison.plan, comparison.variants, comparison.digest, outcomes

        return what(self) == what(other)


def _meaning(plan: Plan, data: Dataset) -> object:
    """Equal for plans that differ only in their words, as 1d does from 24h."""
    return plan.test_days(data), plan.origins(data), plan.schedule(data), plan.seed, plan.weather
