"""Clusters of a window's days or hours, and what sets each apart."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np
import pandas as pd

from forecasting.analysis.columns import min_max, standardised
from forecasting.analysis.density_peaks import (
    Clustering,
    DensityPeaksSettings,
    Kernel,
    PairDistances,
    density_peaks,
    sample_rows,
)
from forecasting.analysis.factors import (
    DAY_KINDS,
    DAY_OFF,
    FactorTable,
    daily_factors,
    day_kinds,
    hourly_factors,
    hourly_slots,
)
from forecasting.core.arrays import Array, Indices
from forecasting.core.settings import Settings, setting
from forecasting.data.dataset import Dataset

STRAYS = 5  # a cluster this small is not worth counting, unless it was asked for
PAPER_LAGS = (1, 2, 7)
SCANNED_PERCENTILES = np.array([0.5, 1, 1.5, 2, 3, 4, 6, 8, 10, 14, 18, 24, 30])


class MemberSettings(Settings):
    members: Literal["days, less their week", "days", "Paper A's hourly rows"] = setting(
        "days, less their week",
        "What to cluster: each day's load less the mean of the week around it, each day's "
        "load as it is, or each hour's lagged load, factors and time of day.",
        label="What to cluster",
    )


@dataclass(frozen=True, eq=False)
class Members:
    """The days or hours to cluster."""

    hourly: bool
    points: Array  # what the distances are taken between
    table: FactorTable  # what describes them
    load: Array  # (members, times); an hour has NaN at every other time
    hours: Array  # those times of day
    kinds: Indices  # of each member's day, in DAY_KINDS
    names: Sequence[str]  # each member's date or time

    @property
    def noun(self) -> str:
        return "hours" if self.hourly else "days"

    @property
    def graphed(self) -> dict[str, int]:
        """The members in the decision graph, by name."""
        return {self.names[row]: int(row) for row in sample_rows(len(self.points), seed=0)}


@dataclass(frozen=True, eq=False)
class Groups:
    clustering: Clustering
    kind_counts: Indices  # (clusters, DAY_KINDS)
    curves: Array  # (clusters, 3, times): the 10th, 50th and 90th percentile of the load
    traits: tuple[str, ...]
    contrasts: Array  # (clusters, traits): a cluster's mean less everyone's, in standard deviations

    @property
    def sizes(self) -> Indices:
        return self.kind_counts.sum(axis=1)


def gather(data: Dataset, days: range, settings: MemberSettings) -> Members:
    hourly = settings.members == "Paper A's hourly rows"
    if hourly:
        table = hourly_factors(data, days, PAPER_LAGS, clock=True, derived=False)
        slots, points = hourly_slots(data), min_max(table.values)
        load = np.where(table.positions[:, None] % data.slots == slots, table.load[:, None], np.nan)
    else:
        table, slots = daily_factors(data, days, ()), np.arange(data.slots)
        points = load = data.cleaned.values[table.positions[:, None] + slots]
    moments = data.timestamps[table.positions]
    if settings.members == "days, less their week":
        week = pd.DataFrame(load, moments).rolling("7D", center=True).mean()
        points = load - week.to_numpy()
    kinds = day_kinds(data, data.dates[table.positions // data.slots])
    names = np.datetime_as_string(moments.to_numpy(), "m" if hourly else "D").tolist()
    return Members(hourly, points, table, load, slots * 24 / data.slots, kinds, names)


def find_groups(
    members: Members, settings: DensityPeaksSettings, centres: Sequence[int] = ()
) -> Groups:
    """`centres` are members, by number, to take as the centres."""
    smallest = 1 if settings.count or centres else STRAYS
    settings = settings.changed({"smallest": smallest})
    clustering = density_peaks(members.points, settings, centres=centres)
    table = members.table.keep([name for name in members.table.names if name != DAY_OFF])
    kinds = np.eye(len(DAY_KINDS), dtype=int)[members.kinds]
    scores = standardised(np.column_stack([kinds, table.load, table.values]))
    clusters = [clustering.labels == label for label in range(clustering.count)]
    return Groups(
        clustering,
        np.array([kinds[rows].sum(axis=0) for rows in clusters]),
        np.array([_percentiles(members.load[rows]) for rows in clusters]),
        (*DAY_KINDS, "load", *table.names),
        np.array([scores[rows].mean(axis=0) for rows in clusters]),
    )


def scan_cutoffs(members: Members, kernel: Kernel) -> Array:
    """The Bonferroni index at each of `SCANNED_PERCENTILES`."""
    graphed = members.points[list(members.graphed.values())]
    return PairDistances(graphed, kernel).inequality(SCANNED_PERCENTILES)


def _percentiles(load: Array) -> Array:
    """By time of day; NaN at a time when the cluster has hardly a member."""
    found = np.full((3, load.shape[1]), np.nan)
    counts = np.count_nonzero(~np.isnan(load), axis=0)
    present = counts > counts.max() / 10
    percentile = np.nanpercentile if np.isnan(load).any() else np.percentile
    found[:, present] = percentile(load[:, present], [10, 50, 90], axis=0)
    return found
