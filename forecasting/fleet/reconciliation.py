"""Forecasts that add up, origin by origin, and the record that the total's band is drawn from."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import groupby

import numpy as np

from forecasting.core.arrays import Array, Indices, Mask
from forecasting.core.metrics import mae
from forecasting.data.dataset import Dataset
from forecasting.data.totals import FURTHEST, bridged, on_grid_of
from forecasting.data.view import View, view_at
from forecasting.fleet.mint import gap_shares
from forecasting.fleet.tasks import PAST_DAYS, Result
from forecasting.methods.contract import Model
from forecasting.methods.record import KEPT_FORECASTS, Issued, Record
from forecasting.methods.run import Run
from forecasting.methods.schedule import Schedule

REST = "(not forecast)"  # stands for the series that failed, so that the rows still add up
FEWEST_ERRORS = 48  # to learn weights from, or a week's for daily data; until then, the plain sum
ERRORS_A_DAY = 48  # more would only repeat their neighbours


@dataclass(frozen=True)
class Gain:
    """Whether reconciling helped: MAEs of forecasts whose weights were learnt before them."""

    days: int
    own: float  # of the total's own forecast
    summed: float  # of the plain sum of the parts' forecasts
    reconciled: float
    parts_before: float  # the mean over the parts
    parts_after: float
    gap: float  # the mean distance between the own forecast and the sum


@dataclass(frozen=True, eq=False)
class _Given(Model):
    """A forecast that is made already, in the place of a run's model."""

    forecast: Array

    def predict(self, view: View) -> Array:
        return self.forecast


@dataclass(frozen=True, eq=False)
class Reconciliation:
    """Arrays have the axes part, origin and step. The last part is the REST.

    Every run ends at the origin `last`. With no forecast of its `own`, the total is the plain sum.
    """

    total: Dataset
    own: Result | None
    parts: Mapping[str, Dataset]
    results: Mapping[str, Result]  # of the parts that did not fail
    last: int
    schedule: Schedule

    @cached_property
    def origins(self) -> Indices:
        """Those from which most parts, and the total, were forecast."""
        count = int(np.median([len(result.past.forecasts) for result in self.results.values()]))
        count = min(count, len(self.own.past.forecasts)) if self.own else count
        return self.last - self.schedule.stride * np.arange(count)[::-1]

    @cached_property
    def base(self) -> Array:
        """The parts' own forecasts. Where a part has none, its latest load stands in."""
        rows, times_of_day = [], self._steps % self.total.slots
        for name, result in self.results.items():
            own = result.past.forecasts[-len(self.origins) :]
            if lacking := len(self.origins) - len(own):
                own = np.vstack([self._repeated(self._load([name]))[:lacking], own])
            rows.append(np.where(self.parts[name].metered[times_of_day], own, np.nan))
        return np.array([*rows, self._repeated(self._rest_load)])

    @property
    def rest(self) -> Array:
        """What stands in for the failed series at the last origin; zero if none failed."""
        return self.base[-1, -1]

    @cached_property
    def shares(self) -> Array:
        """By origin and part. Each day's are learnt from the errors of the whole days before it."""
        shares, slots = np.zeros((len(self.origins), len(self.base))), self.total.slots
        if self.own is None:
            return shares
        errors = np.concatenate([[self._actual - self._own], self._parts_actual - self.base])
        # Where the readings themselves do not add up, one of them is faulty.
        miss = np.abs(self._actual - self._parts_actual.sum(axis=0))
        usable = ~np.isnan(errors[0]) & ~(miss > 2 * FURTHEST * np.abs(self._actual))
        usable &= self._steps % max(slots // ERRORS_A_DAY, 1) == 0
        days = self._steps // slots
        for day, rows in groupby(range(len(shares)), lambda row: days[row, 0]):
            known = usable & (day - PAST_DAYS <= days) & (days < day)
            if known.sum() >= min(FEWEST_ERRORS, 7 * slots):
                # A day that runs high does so for hours, so days are what is independent.
                shares[list(rows)] = gap_shares(errors[:, known], len(np.unique(days[known])))
        return shares

    @cached_property
    def reconciled(self) -> Array:
        return self._reconcile(self.base, self._own, self.shares.T[..., None])

    @cached_property
    def sums(self) -> Array:
        """The total's reconciled forecasts."""
        return np.nansum(self.reconciled, axis=0)

    def reconcile(self, forecasts: Array, own: Array) -> Array:
        """Other forecasts from the last origin, as in a what-if, reconciled."""
        return self._reconcile(forecasts, own, self.shares[-1][:, None])

    def run_at(self, row: int) -> Run:
        """The total as a run, for its bands and paths.

        Each of its past errors is the sum of the parts' errors from one origin, so the paths that
        are drawn from them keep the parts' correlation.
        """
        origin, schedule = int(self.origins[row]), self.schedule
        view = view_at(self._bare_total, origin, schedule.horizon, schedule.stride, schedule.late)
        record = Record(self._issued[: row % len(self.origins) + 1][-KEPT_FORECASTS:])
        return Run(_Given(self.sums[row]), view, record, int(self.origins[0]))

    def gain(self, scored: Mask | None = None) -> Gain | None:
        """Over these steps of each origin, or else wherever weights had been learnt."""
        scored = self.shares.any(axis=1)[:, None] if scored is None else scored
        scored = scored & ~np.isnan(self._actual + self._own)
        if not scored.any():
            return None
        summed, actual = np.nansum(self.base, axis=0), self._parts_actual[:-1, scored]
        return Gain(
            days=len(np.unique(self._steps[scored] // self.total.slots)),
            own=mae(self._actual[scored], self._own[scored]),
            summed=mae(self._actual[scored], summed[scored]),
            reconciled=mae(self._actual[scored], self.sums[scored]),
            parts_before=mae(actual, self.base[:-1, scored]),
            parts_after=mae(actual, self.reconciled[:-1, scored]),
            gap=mae(self._own[scored], summed[scored]),
        )

    def _reconcile(self, forecasts: Array, own: Array, shares: Array) -> Array:
        """The total is then the parts' sum, even where one of them had to be held at zero."""
        gap = np.nan_to_num(own - np.nansum(forecasts, axis=0))
        lowest = np.array([*(result.lowest for result in self.results.values()), -np.inf])
        return np.maximum(forecasts + shares * gap, lowest.reshape(-1, *[1] * gap.ndim))

    def _load(self, names: Iterable[str]) -> Array:
        grid = self._bare_total
        loads = (on_grid_of(grid, self.parts[name], self.parts[name].admitted) for name in names)
        return sum((bridged(load, grid.slots) for load in loads), np.zeros(len(grid.load)))

    def _repeated(self, load: Array) -> Array:
        """The 24 hours before each origin, as its forecast."""
        slots = self.total.slots
        steps = self.origins[:, None] - slots + np.arange(self.schedule.horizon) % slots
        return load.take(steps, mode="clip")

    def _by_origin(self, rows: Array) -> Array:
        """A row for each of `origins`; NaN before the first that is given."""
        latest, kept = np.full(self._steps.shape, np.nan), rows[-len(self.origins) :]
        latest[-len(kept) :] = kept
        return latest

    @cached_property
    def _steps(self) -> Indices:
        return np.add.outer(self.origins, np.arange(self.schedule.horizon))

    @cached_property
    def _rest_load(self) -> Array:
        return self._load(name for name in self.parts if name not in self.results)

    @cached_property
    def _own(self) -> Array:
        return self._by_origin(self.own.past.forecasts if self.own else np.full((1, 1), np.nan))

    @cached_property
    def _actual(self) -> Array:
        return self._by_origin(self.own.past.actual if self.own else np.full((1, 1), np.nan))

    @cached_property
    def _parts_actual(self) -> Array:
        rows = [self._by_origin(result.past.actual) for result in self.results.values()]
        return np.array([*rows, self._rest_load.take(self._steps, mode="clip")])

    @cached_property
    def _bare_total(self) -> Dataset:
        bare = replace(self.total, factors={}, rivals={}, archives={})
        return bare.between(0, max(bare.days, int(self._steps.max()) // bare.slots + 1))

    @cached_property
    def _issued(self) -> tuple[Issued, ...]:
        difficulties = self._by_origin(self.own.past.difficulties if self.own else np.ones((1, 1)))
        origins = self.origins.tolist()
        return tuple(
            map(Issued, origins, self.sums, np.nan_to_num(difficulties, nan=1), strict=True)
        )
