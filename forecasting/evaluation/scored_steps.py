"""Which steps of a backtest count. Every figure, sentence and download rests on the same ones."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd

from forecasting.data.clock import occurrences

LEAST_SHARE = 0.75  # of the observed steps; a forecast that would leave fewer is not ranked


@dataclass(frozen=True, eq=False)
class ScoredSteps:
    stamps: pd.DatetimeIndex
    unranked: dict[str, str]  # the reason, by method
    at_clock_changes: int  # observed steps that are left out for this cause
    not_forecast: int  # and those left out because a ranked method has no value

    @classmethod
    def common_to(cls, tables: Mapping[str, pd.DataFrame], timezone: str | None) -> Self:
        """The observed steps that every ranked method forecasts; `tables` may not be empty."""
        seen = [table.timestamp[table.actual.notna()] for table in tables.values()]
        observed = pd.DatetimeIndex(pd.concat(seen).unique())
        # A time that the clocks repeat holds the mean of two readings, and one they skip has none.
        usable = observed[occurrences(observed, timezone) == 1]
        covered = {
            name: usable.isin(table.timestamp[table.forecast.notna()])
            for name, table in tables.items()
        }
        common, unranked = np.ones(len(usable), bool), {}
        for name in sorted(covered, key=lambda name: -covered[name].sum()):
            shared = common & covered[name]
            if not len(usable):
                unranked[name] = "The test period holds no observed load to score against."
            elif shared.mean() < LEAST_SHARE:
                unranked[name] = (
                    f"It shares only {shared.sum():,} of the {len(usable):,} observed steps with "
                    "the other forecasts, too few to rank it. Choose test days that it covers."
                )
            else:
                common = shared
        return cls(usable[common], unranked, len(observed) - len(usable), int((~common).sum()))

    def apply(self, table: pd.DataFrame) -> pd.DataFrame:
        """The table with `actual` empty at every other step."""
        return table.assign(actual=table.actual.where(table.timestamp.isin(self.stamps)))
