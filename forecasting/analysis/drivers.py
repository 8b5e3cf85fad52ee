"""Which factors drive the load in a window: Paper E's ranking beside Paper A's subset."""

from dataclasses import dataclass

import numpy as np

from forecasting.analysis.columns import correlations
from forecasting.analysis.factors import FactorTable, beyond_calendar, hourly_factors
from forecasting.analysis.rfe import Ranking, RfeSettings, learning_rows, rfe, validation_error
from forecasting.analysis.subset import Subset, SubsetSettings, subset
from forecasting.core.arrays import Array
from forecasting.core.progress import Progress, silent
from forecasting.core.settings import Settings, setting
from forecasting.data.dataset import Dataset

MOST_ROWS = 3000
REDUNDANT = 0.95  # |r| at which two factors say the same thing


class CandidateSettings(Settings):
    lags: int = setting(2, "Earlier days whose load is a candidate.", low=0, high=7, unit="days")
    beyond_calendar: bool = setting(
        True,
        "First remove what the time and the kind of day explain, from load and factors.",
        label="Remove calendar effects",
    )


@dataclass(frozen=True, eq=False)
class Drivers:
    table: FactorTable
    ranking: Ranking
    subset: Subset
    subset_error: float
    correlations: Array  # of the load, first, and the table's columns

    @property
    def ranked(self) -> list[str]:
        return [self.table.names[column] for column in self.ranking.order]

    @property
    def kept_by_rfe(self) -> list[str]:
        return self.ranked[: self.ranking.count]

    @property
    def kept_by_subset(self) -> list[str]:
        return [self.table.names[c] for c in self.ranking.order if c in self.subset.selected]

    @property
    def overlaps(self) -> Array:
        """By column, the share of its variance that RFE's other kept columns reproduce (R²)."""
        among, shares = self.correlations[1:, 1:], []
        for column in range(len(among)):
            others = np.setdiff1d(self.ranking.selected, column)
            links = among[others, column]
            shares.append(links @ np.linalg.pinv(among[np.ix_(others, others)]) @ links)
        return np.clip(shares, 0, 1)

    @property
    def redundant(self) -> list[tuple[str, str, float]]:
        """Pairs of factors that say the same thing, with their correlation, closest first."""
        names, among = self.table.names, self.correlations[1:, 1:]
        pairs = np.argwhere(np.triu(np.abs(among) >= REDUNDANT, 1))
        found = [(names[one], names[other], float(among[one, other])) for one, other in pairs]
        return sorted(found, key=lambda pair: -abs(pair[2]))


def candidates(data: Dataset, days: range, settings: CandidateSettings) -> FactorTable:
    """The window's hourly factors; of a long window, a seeded sample of the hours."""
    lags = range(1, settings.lags + 1)
    table = hourly_factors(data, days, lags, clock=not settings.beyond_calendar)
    if settings.beyond_calendar:
        table = beyond_calendar(table, data, learning_rows(len(table.load)))
    return table.rows(np.sort(np.random.default_rng(0).permutation(len(table.load))[:MOST_ROWS]))


def rank(table: FactorTable, estimator: str, progress: Progress = silent) -> Ranking:
    return rfe(
        table.values, table.load, RfeSettings().changed({"estimator": estimator}), progress=progress
    )


def find_drivers(
    table: FactorTable, ranking: Ranking, ranker: RfeSettings, chooser: SubsetSettings
) -> Drivers:
    """Set the subset beside a ranking. Both learn from the same rows and are scored alike."""
    learn = learning_rows(len(table.load))
    chosen = subset(table.values[:learn], table.load[:learn], chooser)
    return Drivers(
        table,
        ranking.keeping(ranker.count),
        chosen,
        validation_error(table.values[:, chosen.selected], table.load, ranker),
        correlations(np.column_stack([table.load, table.values])),
    )
