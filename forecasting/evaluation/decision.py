"""Whether to replace the forecast in use: the gain, its interval, and the days behind it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from math import isfinite
from typing import Literal, Self

import numpy as np
import pandas as pd

from forecasting.core.displayable import Displayable
from forecasting.core.errors import DataError, SettingError
from forecasting.data.dataset import Dataset
from forecasting.data.energy import energy_per_step
from forecasting.evaluation import significance
from forecasting.evaluation.backtest import Backtest
from forecasting.evaluation.plan import Plan
from forecasting.evaluation.published import published_forecasts
from forecasting.evaluation.running import LAST_WEEK, backtest_method, rival_result
from forecasting.evaluation.scores import daily_means
from forecasting.evaluation.seeds import SeededBacktest, forecasts_by_seed
from forecasting.methods.registry import BASELINE

YEAR_DAYS = 365.25
LISTED_DAYS = 10
HIGHEST_PRICE = 1e12

type Verdict = Literal["switch", "keep", "unproven", "untested"]


@dataclass(frozen=True)
class Prices:
    """What a unit of energy costs when it was forecast too high, and when too low."""

    over: float
    under: float
    currency: str = ""

    def __post_init__(self) -> None:
        prices = (self.over, self.under)
        if not all(0 <= price <= HIGHEST_PRICE for price in prices) or not any(prices):
            raise SettingError(
                "Prices lie between 0 and 1e12, and one must be above 0, "
                f"unlike {self.over:g} and {self.under:g}."
            )

    @classmethod
    def given(cls, over: float | None, under: float | None, currency: str = "") -> Self | None:
        if over is None and under is None:
            return None
        if over is None or under is None:
            raise SettingError("Give both prices: of forecasting too high, and too low.")
        return cls(over, under, currency.strip())


@dataclass(frozen=True)
class Gain:
    """A mean loss of the incumbent and of the challenger."""

    incumbent: float
    challenger: float
    margin: float  # half the width of the 95% interval; NaN if there are too few days

    @property
    def value(self) -> float:
        return self.incumbent - self.challenger

    @property
    def interval(self) -> tuple[float, float]:
        """No forecast can save more than the whole loss."""
        return self.value - self.margin, min(self.value + self.margin, self.incumbent)

    @property
    def verdict(self) -> Verdict:
        if not isfinite(self.margin):
            return "untested"
        if abs(self.value) <= self.margin:
            return "unproven"
        return "switch" if self.value > 0 else "keep"


@dataclass(frozen=True, eq=False, repr=False)
class Decision(Displayable):
    """The best of a backtest's other forecasts, against the incumbent.

    With prices, the best is the cheapest, and the verdict rests on cost. Otherwise both go by MAE.
    """

    backtest: Backtest
    incumbent: str
    prices: Prices | None = None

    @classmethod
    def of(cls, backtest: Backtest, incumbent: str, prices: Prices | None = None) -> Self:
        """A published forecast, or `last-week`, is scored now if the backtest lacks it."""
        names = [result.name for result in backtest.results]
        name = incumbent_named(incumbent, backtest.data, backtest.plan, names)
        if name not in names:
            backtest = _including(backtest, name)
        if why := backtest.failures.get(name):
            raise DataError(f"The incumbent, {name}, could not be scored. {why}")
        if len(backtest.finished) < 2:
            failed = "".join(f" {other} failed: {why}" for other, why in backtest.failures.items())
            raise SettingError(f"A decision needs a method to set against {name}.{failed}")
        return cls(backtest, name, prices)

    @property
    def runs(self) -> Sequence[Backtest]:
        """One for each seed."""
        return self.backtest.runs if isinstance(self.backtest, SeededBacktest) else [self.backtest]

    @cached_property
    def candidates(self) -> list[str]:
        return [result.name for result in self.backtest.finished if result.name != self.incumbent]

    @cached_property
    def challenger(self) -> str:
        return str(self.standings.drop(self.incumbent).index[0])

    @property
    def pair(self) -> list[str]:
        return [self.incumbent, self.challenger]

    @property
    def verdict(self) -> Verdict:
        return (self.saving or self.accuracy).verdict

    @cached_property
    def accuracy(self) -> Gain:
        """In MAE."""
        return self._gain("MAE")

    @cached_property
    def saving(self) -> Gain | None:
        """In the cost of a year's errors."""
        return self._gain("cost") if self.prices else None

    @cached_property
    def standings(self) -> pd.DataFrame:
        """Every forecast's MAE, bias and yearly cost, best first."""
        columns = ["MAE", "bias", "cost"] if self.prices else ["MAE", "bias"]
        means = self._steps.groupby("method")[columns].mean()
        return means.sort_values("cost" if self.prices else "MAE", kind="stable")

    @cached_property
    def days(self) -> pd.DataFrame:
        """The pair's MAE on each scored day."""
        return self._errors_by(self._steps.timestamp.dt.normalize())

    @cached_property
    def months(self) -> pd.DataFrame:
        return self._errors_by(self._steps.timestamp.dt.to_period("M"))

    @cached_property
    def leads(self) -> pd.DataFrame:
        """The pair's MAE by the hours from the origin to the end of the step, rounded up."""
        lead = self._steps.timestamp - self._steps.origin + self.backtest.data.step
        return self._errors_by(np.ceil(lead / pd.Timedelta(hours=1)).astype(int))

    @cached_property
    def peaks(self) -> tuple[pd.Series, pd.DataFrame]:
        """The highest daily peaks by their times, and the pair's errors in those peaks' heights.

        A day that was forecast several times, or under several seeds, has their mean error.
        """
        steps = self._steps
        actual, day = steps.groupby("timestamp").actual.first(), steps.timestamp.dt.normalize()
        times = actual.groupby(actual.index.normalize()).idxmax()
        highest = actual[times.to_numpy()].nlargest(LISTED_DAYS)
        edition = steps.groupby(["method", "timestamp"]).cumcount()
        tops = steps.forecast.groupby([day, steps.method, edition]).max()
        forecast = tops.groupby(level=[0, 1]).mean().unstack().loc[highest.index.normalize()]
        return highest, forecast[self.pair].set_axis(highest.index).sub(highest, axis=0)

    def worst_days(self, name: str) -> pd.DataFrame:
        return self.days.nlargest(LISTED_DAYS, name)

    @cached_property
    def _steps(self) -> pd.DataFrame:
        """Every scored forecast under every seed, with losses whose means are the scores."""
        steps = forecasts_by_seed(self.runs)
        steps = steps[steps.actual.notna() & steps.method.isin([self.incumbent, *self.candidates])]
        error = steps.forecast - steps.actual
        steps = steps.assign(MAE=error.abs(), bias=error)
        if not self.prices:
            return steps
        data = self.backtest.data
        yearly_energy = steps.MAE * energy_per_step(data) * data.metered.sum() * YEAR_DAYS
        price = np.where(error > 0, self.prices.over, self.prices.under)
        return steps.assign(cost=yearly_energy * price)

    def _errors_by(self, groups: pd.Series) -> pd.DataFrame:
        return self._steps.MAE.groupby([groups, self._steps.method]).mean().unstack()[self.pair]

    def _gain(self, loss: str) -> Gain:
        steps, tried = self._steps, len(self.candidates)
        old, new = daily_means(steps, steps[loss])[self.pair].to_numpy().T
        margin = significance.margin(old - new, tried, horizon_days=self.backtest.horizon_days)
        if len(self.runs) > 1:  # one seed's luck lasts through all the days, and looks like skill
            seeds = steps.groupby(["seed", "method"])[loss].mean().unstack()
            gains = (seeds[self.incumbent] - seeds[self.challenger]).to_numpy()
            margin = float(np.maximum(margin, significance.independent_margin(gains, tried)))
        return Gain(float(old.mean()), float(new.mean()), margin)


def incumbent_named(typed: str, data: Dataset, plan: Plan, methods: Sequence[str]) -> str:
    """One of the methods, or a published forecast, for which part of its name is enough."""
    published, part = published_forecasts(data), typed.strip().casefold()
    names = list(dict.fromkeys([*methods, *published, BASELINE]))
    found = (
        [name for name in names if name == typed]
        or [name for name in names if name.casefold() == part]
        or [name for name in published if part and part in name.casefold()]
    )
    if len(found) != 1:
        choices = ", ".join(f"'{name}'" for name in found or names)
        raise SettingError(f"'{typed}' does not name one incumbent. Choose from {choices}.")
    (name,) = found
    if name not in methods and name in published:
        alone = Backtest(data, plan, [rival_result(data, plan, name)])
        if why := alone.failures.get(name):
            raise DataError(f"The incumbent, {name}, could not be scored. {why}")
    return name


def _including(backtest: Backtest, name: str) -> Backtest:
    if isinstance(backtest, SeededBacktest):
        return SeededBacktest.of([_including(run, name) for run in backtest.runs], backtest.ablated)
    data, plan = backtest.data, backtest.plan
    is_published = name in data.rivals
    added = (
        rival_result(data, plan, name) if is_published else backtest_method(data, plan, LAST_WEEK)
    )
    return replace(backtest, results=[*backtest.results, added])
