"""The coming days of every series of a fleet, from one origin, and of their total."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime
from functools import cached_property
from typing import Self

import numpy as np

from forecasting.core.arrays import Array, Mask
from forecasting.data.dataset import DAY, Dataset
from forecasting.data.reading.journal import listed
from forecasting.data.totals import likely_total, summed, why_no_sum
from forecasting.fleet.reconciliation import REST, Reconciliation
from forecasting.fleet.runs import Runner, run_fleet
from forecasting.fleet.tasks import (
    Forecasting,
    Job,
    Past,
    Predicted,
    Response,
    model_inputs_key,
    trusted_load,
)
from forecasting.methods.bands import LEVELS
from forecasting.methods.limits import lowest
from forecasting.methods.registry import Variant
from forecasting.methods.schedule import Schedule
from forecasting.outlook.hours import HOUR, in_hours
from forecasting.outlook.outlook import (
    PATHS,
    Forecast,
    Request,
    error_paths,
    origin_and_schedule,
    widened,
)
from forecasting.outlook.quality import NOT_METERED, OLD_LOAD
from forecasting.outlook.scenario import Scenario
from forecasting.outlook.warm_start import WarmStart, latest_before

SUM = "Sum of the series"
PATH_VALUES = 12_000_000  # kept over all series; a large fleet keeps fewer paths of each
FEWEST_PATHS = 100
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

    def _sized(self, errors: Array) -> Array:
        return np.maximum(errors * self.spread, self.made.lowest - self.curve, dtype=float)


@dataclass(frozen=True, eq=False)
class FleetOutlook:
    """One method's forecasts. `under` gives them reconciled, and with a scenario."""

    variant: Variant
    own: Mapping[str, SeriesForecast]  # as each series' model gave them
    failures: Mapping[str, str]  # by series
    system: Reconciliation | None = None  # None if the series cannot be added up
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
        if not (self.system and self.own_total):
            return None
        parts = [self._parts[name] for name in self.system.results]
        added = np.nansum([each.forecast - each.model for each in parts], axis=0)
        added += self._balanced[-1] * self.scenario.growth / 100
        changed = self._changed(self.own_total, np.nansum(self._balanced, axis=0))
        return replace(changed, edit=added)

    @property
    def rest(self) -> Array | None:
        """The load that stands in the total for the series that failed, if there is any."""
        if not (self.system and self._balanced[-1].any()):
            return None
        return self._balanced[-1] * (1 + self.scenario.growth / 100)

    def manual(self, made: SeriesForecast) -> Array | float:
        """The part of a forecast's `edit` that is the scenario's manual one."""
        if not self.scenario.edit:
            return 0.0
        edit = in_hours(self.scenario.edit, made.times, made.data.step)
        if not (self.system and made is self.total):
            return edit
        return edit * np.sum([self.own[name].metered for name in self.system.results], axis=0)

    @cached_property
    def _parts(self) -> dict[str, SeriesForecast]:
        curves = dict(zip(self.system.results, self._balanced, strict=False)) if self.system else {}
        return {name: self._changed(each, curves.get(name)) for name, each in self.own.items()}

    @cached_property
    def _balanced(self) -> Array:
        assert self.system and self.own_total
        curves = [self._response(self.own[name]).model for name in self.system.results]
        own = self._response(self.own_total).model
        return self.system.balanced(np.array([*curves, self.system.before[-1, -1]]), own)

    @cached_property
    def _inputs_key(self) -> str:
        return model_inputs_key(self.scenario)

    def _response(self, base: SeriesForecast) -> Response:
        if self._inputs_key == _UNCHANGED_INPUTS or not base.made.responses:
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
    def _added_by_step(self) -> dict[object, Array]:
        return {}


_UNCHANGED_INPUTS = model_inputs_key(NO_CHANGE)


@dataclass(frozen=True, eq=False)
class Fleet:
    """What a fleet's forecast is made from."""

    series: Mapping[str, Dataset]
    total: str | None = None
    warm_starts: Mapping[str, Sequence[WarmStart]] = field(default_factory=dict)

    @cached_property
    def until(self) -> datetime:
        """Where the load ends: for the middle one of the series that came in the last day."""
        ends = sorted(data.time(data.end) for data in self.series.values())
        fresh = [end for end in ends if end > ends[-1] - DAY]
        return fresh[len(fresh) // 2].to_pydatetime()

    def outlooks(
        self,
        variants: Sequence[Variant],
        request: Request,
        runner: Runner,
        *,
        levels: Iterable[float] = LEVELS,
        scenarios: Iterable[Scenario] = (),
        fetch_failure: str = "",
    ) -> list[FleetOutlook]:
        """One for each method. It can then be put `under` any of these scenarios."""
        days = self._schedule(self._eldest, request)[1].horizon / self._eldest.slots
        steps = days * sum(data.slots for data in self.series.values())
        paths = int(PATH_VALUES / steps) // FEWEST_PATHS * FEWEST_PATHS
        task = Forecasting(
            variants,
            request,
            self.until,
            tuple(sorted({*LEVELS, *levels})),
            [each for each in scenarios if model_inputs_key(each) != _UNCHANGED_INPUTS],
            min(max(paths, FEWEST_PATHS), PATHS),
            bool(fetch_failure),
        )
        results = run_fleet(self.jobs(request), task, runner)
        outlooks = []
        for variant in variants:
            made = {name: each[variant.name] for name, each in results.items()}
            own = {
                name: self._forecast(self.series[name], variant, request, each)
                for name, each in made.items()
                if not isinstance(each, str)
            }
            failures = {name: why for name, why in made.items() if isinstance(why, str)}
            notices = (fetch_failure,) * bool(fetch_failure)
            outlooks.append(
                self._with_total(FleetOutlook(variant, own, failures, notices=notices), task)
            )
        return outlooks

    def jobs(self, request: Request) -> dict[str, Job]:
        origin = self._eldest.time(self._schedule(self._eldest, request)[0])
        return {
            name: Job(data, latest_before(data.position(origin), self.warm_starts.get(name, ())))
            for name, data in self.series.items()
        }

    @cached_property
    def lookalike(self) -> str | None:
        """The series that is the sum of the others, though it was not named as the total."""
        return None if self.total else likely_total(self.series)

    @cached_property
    def _eldest(self) -> Dataset:
        return min(self.series.values(), key=lambda data: data.first_day)

    def _schedule(self, data: Dataset, request: Request) -> tuple[int, Schedule]:
        return origin_and_schedule(data, request, data.position(self.until))

    def _forecast(
        self, data: Dataset, variant: Variant, request: Request, made: Predicted
    ) -> SeriesForecast:
        lead_in, behind = self._schedule(data, request)[1].lead_in, max(made.origin - data.end, 0)
        curve = made.past.forecasts[-1]
        return SeriesForecast(data, variant, request, made, curve, lead_in, behind, made.notices)

    def _with_total(self, alone: FleetOutlook, task: Forecasting) -> FleetOutlook:
        """A plain sum leaves out a series that looks like the total, or all would count twice."""
        apart = self.total or self.lookalike
        parts = {name: data for name, data in self.series.items() if name != apart}
        results = {name: each.made for name, each in alone.own.items() if name != apart}
        if len(parts) < 2 or not results:
            return alone
        if reason := why_no_sum(parts.values()):
            return replace(alone, notices=(*alone.notices, reason))
        data = self.series[self.total] if self.total else summed(parts.values(), SUM)
        own = alone.own[self.total].made if self.total and self.total in alone.own else None
        origin, schedule = self._schedule(data, task.request)
        system = Reconciliation(data, own, parts, results, origin, schedule)
        total = self._forecast(data, alone.variant, task.request, _predicted(system, own, task))
        notices = [*alone.notices]
        if system.before[-1, -1].any():
            failed = listed(name for name in parts if name not in results)
            notices.append(f"In the total, the latest load of {failed} stands in, as {REST}.")
        if self.lookalike:
            notices.append(lookalike_notice(self.lookalike))
        if self.total and not own:
            notices.append(f"'{self.total}' failed, so it is the plain sum of the others.")
        return replace(
            alone,
            system=system,
            own_total=total,
            is_reconciled=bool(self.total),
            notices=tuple(notices),
        )


def lookalike_notice(name: str) -> str:
    return (
        f"'{name}' is the sum of the other series. Take it as the total, and forecasts add up too."
    )


def _predicted(system: Reconciliation, own: Predicted | None, task: Forecasting) -> Predicted:
    """The total's own forecast, or the plain sum, with the error paths of the reconciled one."""
    parts = [each for each in system.results.values() if isinstance(each, Predicted)]
    weather = sum(np.nan_to_num(each.weather_errors) for each in parts) + np.zeros((1, 1))
    if own:
        weather += system.shares[-1].sum() * np.nan_to_num(own.weather_errors - weather)
    run = system.run_at(-1)
    errors, own_errors = error_paths(run, task.request, weather)
    bands = widened(run, errors, own_errors, task.levels) - run.forecast
    offsets = dict(zip(task.levels, bands, strict=True))
    if own:
        return replace(own, errors=errors, offsets=offsets, weather_errors=weather)
    lacks: dict[str, Mask] = {}
    for name, steps in (lack for each in parts for lack in each.lacks.items()):
        lacks[name] = lacks.get(name, False) | steps
    lacks.pop(NOT_METERED, None)
    past = Past.of(run.record.issued, trusted_load(run.view))
    origin, stride = run.view.origin, run.view.stride
    return Predicted(
        past, lowest(run.view), {}, origin, stride, errors, offsets, weather, lacks, (), (), {}
    )
