"""A fleet's backtest, as `backtesting.py` makes it, and its scores."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property

import pandas as pd

from forecasting.core.displayable import Displayable
from forecasting.data.dataset import Dataset
from forecasting.data.totals import likely_total
from forecasting.fleet.ranking import Failures, errors_of, ranked
from forecasting.fleet.reconciliation import REST, Gain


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
        return ranked(rows, self.failures)

    @cached_property
    def leaderboard(self) -> pd.DataFrame:
        """A row for each method, best first: the means over the series that it forecast."""
        finished = self.summary[self.summary.error.isna()].groupby("method")
        board = finished[["MAE", "MAE % of load"]].mean().assign(series=finished.size())
        return board.sort_values("MAE % of load", kind="stable")

    @cached_property
    def unnamed_total(self) -> str | None:
        """The series that is the sum of the others, though it was not named as the total."""
        return None if self.total else likely_total(self.series)
