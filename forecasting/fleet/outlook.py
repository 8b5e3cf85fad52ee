"""The forecasts of a fleet's series and of their total: reconciled, or under a scenario."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import timedelta
from functools import cached_property
from typing import Self

import numpy as np

from forecasting.core.arrays import Array, Mask
from forecasting.data.dataset import Dataset
from forecasting.fleet.reconciliation import Reconciliation
from forecasting.fleet.tasks import (
    Predicted,
    Response,
    model_inputs_key,
)
from forecasting.methods.bands import LEVELS
from forecasting.methods.contract import Plain
from forecasting.methods.registry import Variant
from forecasting.outlook.forecast import Forecast
from forecasting.outlook.hours import HOUR, in_hours
from forecasting.outlook.quality import OLD_LOAD
from forecasting.outlook.request import Request
from forecasting.outlook.risk import Bound
from forecasting.outlook.scenario import Scenario
from forecasting.outlook.warm_start import WarmStart

STALE = 2 * HOUR  # behind the other series
NO_CHANGE = Scenario()


@dataclass(frozen=True, eq=False)
class SeriesForecast(Forecast):
    """One series' forecast, perhaps reconciled or under a scenario."""

    data: Dataset
    variant: Variant
    request: Request
    made: Predicted  # by the series' own model
    curve: Array
    lead_in: int
    behind: int = 0  # steps by which its load ends before the fleet's
    notices: tuple[str, ...] = ()
    edit: Array | float = 0.0  # all that a scenario adds to the model's forecast
    spread: Array | float = 1.0  # of its errors under a scenario

    @property
    def origin(self) -> int:
        return self.made.origin

    @property
    def horizon(self) -> int:
        return len(self.curve)

    @property
    def model(self) -> Array:
        return self.curve

    @property
    def errors(self) -> Array:
        return self._sized(self.made.errors)

    @property
    def is_stale(self) -> bool:
        return self.behind * self.data.step > STALE

    @property
    def lacks(self) -> Mapping[str, Mask]:
        old = {OLD_LOAD: np.ones(self.horizon, dtype=bool)} if self.is_stale else {}
        return {**old, **self.made.lacks}

    @property
    def warm_starts(self) -> Sequence[WarmStart]:
        return self.made.warm_starts

    def quantiles(self, levels: tuple[float, ...] = LEVELS) -> Array:
        return self.forecast + self._sized(np.array([self.made.offsets[n] for n in levels]))

    def chance_beyond(self, bound: Bound) -> float:
        """The chance, from 0 to 1, that the load crosses `bound` at some time of the horizon."""
        return bound.chance(self.forecast + self.errors)

    def _sized(self, errors: Array) -> Array:
        return np.maximum(errors * self.spread, self.made.lowest - self.curve, dtype=float)


@dataclass(frozen=True, eq=False)
class FleetOutlook:
    """One method's forecasts. `under` gives them reconciled, and with a scenario."""

    variant: Variant
    own: Mapping[str, SeriesForecast]  # as each series' model gave them
    failures: Mapping[str, str]  # by series
    priors: Mapping[str, Plain]  # where each series' tuning started; empty for most
    reconciliation: Reconciliation | None = None  # None if the series cannot be added up
    own_total: SeriesForecast | None = None  # the plain sum's, or the named total's
    is_reconciled: bool = False
    notices: tuple[str, ...] = ()
    scenario: Scenario = NO_CHANGE

    def under(self, scenario: Scenario) -> Self:
        """Its weather and calendar must be those of a scenario that the run was given."""
        return replace(self, scenario=scenario)

    @cached_property
    def forecasts(self) -> dict[str, SeriesForecast]:
        """By series. A named total is among them."""
        named = {self.total.data.name: self.total} if self.total and self.is_reconciled else {}
        return self._parts | named

    @cached_property
    def total(self) -> SeriesForecast | None:
        if not (self.reconciliation and self.own_total):
            return None
        parts = [self._parts[name] for name in self.reconciliation.results]
        added = np.nansum([each.forecast - each.model for each in parts], axis=0)
        added += self._reconciled[-1] * self.scenario.growth / 100
        changed = self._changed(self.own_total, np.nansum(self._reconciled, axis=0))
        return replace(changed, edit=added)

    @property
    def rest(self) -> Array | None:
        """The load that stands in the total for the series that failed, if there is any."""
        if not (self.reconciliation and self._reconciled[-1].any()):
            return None
        return self._reconciled[-1] * (1 + self.scenario.growth / 100)

    def manual(self, made: SeriesForecast) -> Array | float:
        """The part of a forecast's `edit` that is the scenario's manual one."""
        if not self.scenario.edit:
            return 0.0
        edit = in_hours(self.scenario.edit, made.times, made.data.step)
        if not (self.reconciliation and made is self.total):
            return edit
        return edit * np.sum(
            [self.own[name].metered for name in self.reconciliation.results], axis=0
        )

    @cached_property
    def _parts(self) -> dict[str, SeriesForecast]:
        curves = (
            dict(zip(self.reconciliation.results, self._reconciled, strict=False))
            if self.reconciliation
            else {}
        )
        return {name: self._changed(each, curves.get(name)) for name, each in self.own.items()}

    @cached_property
    def _reconciled(self) -> Array:
        """A row for each part under the scenario, and a last one for the series that failed."""
        assert self.reconciliation and self.own_total
        curves = [self._response(self.own[name]).model for name in self.reconciliation.results]
        own = self._response(self.own_total).model
        return self.reconciliation.reconcile(np.array([*curves, self.reconciliation.rest]), own)

    @cached_property
    def _inputs_key(self) -> str:
        return model_inputs_key(self.scenario)

    def _response(self, base: SeriesForecast) -> Response:
        if self._inputs_key == UNCHANGED_INPUTS or not base.made.responses:
            return Response(base.curve)
        return base.made.responses[self._inputs_key]

    def _changed(self, base: SeriesForecast, curve: Array | None) -> SeriesForecast:
        response, growth = self._response(base), self.scenario.growth / 100
        curve = response.model if curve is None else curve
        if self.scenario is NO_CHANGE:
            return replace(base, curve=curve)
        return replace(
            base,
            curve=curve,
            edit=curve * growth + self._added(base),
            spread=response.spread * (1 + growth),
            notices=(*base.notices, *response.notices),
        )

    def _added(self, base: SeriesForecast) -> Array:
        """What the scenario adds to a series whatever its size: the same on the same steps."""
        step, known = base.data.step, self._added_by_step
        if step not in known:
            added = self.scenario.added(np.zeros(base.horizon), base.times, step).values()
            known[step] = sum(added, in_hours(self.scenario.edit, base.times, step))
        return known[step]

    @cached_property
    def _added_by_step(self) -> dict[timedelta, Array]:
        return {}


UNCHANGED_INPUTS = model_inputs_key(NO_CHANGE)
