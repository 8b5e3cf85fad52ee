"""Every series of a fleet forecast from one origin, and their total made from the results."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime
from functools import cached_property
from typing import Self

import numpy as np

from forecasting.core.arrays import Mask
from forecasting.data.dataset import DAY, Dataset
from forecasting.data.reading.journal import listed
from forecasting.data.totals import likely_total, summed, why_no_sum
from forecasting.fleet.outlook import UNCHANGED_INPUTS, FleetOutlook, SeriesForecast
from forecasting.fleet.reconciliation import REST, Reconciliation
from forecasting.fleet.runs import Runner, run_fleet
from forecasting.fleet.sharing import with_priors
from forecasting.fleet.tasks import (
    Forecasting,
    Job,
    Past,
    Predicted,
    model_inputs_key,
    trusted_load,
)
from forecasting.methods.bands import LEVELS
from forecasting.methods.limits import lowest
from forecasting.methods.registry import Variant
from forecasting.methods.schedule import Schedule
from forecasting.outlook.forecast import with_band_levels
from forecasting.outlook.outlook import PATHS, error_paths, widened
from forecasting.outlook.quality import NOT_METERED
from forecasting.outlook.request import Request, origin_and_schedule
from forecasting.outlook.scenario import Scenario
from forecasting.outlook.warm_start import WarmStart, latest_before
from forecasting.study.study import Study

SUM = "Sum of the series"
PATH_VALUES = 12_000_000  # kept over all series; a large fleet keeps fewer paths of each
FEWEST_PATHS = 100


@dataclass(frozen=True, eq=False)
class Fleet:
    """What a fleet's forecast is made from."""

    series: Mapping[str, Dataset]
    total: str | None = None
    warm_starts: Mapping[str, Sequence[WarmStart]] = field(default_factory=dict)

    @classmethod
    def of(cls, study: Study) -> Self:
        starts = {name: series.warm_starts for name, series in study.series.items()}
        return cls(study.datasets(), study.total.name if study.total else None, starts)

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
        task = Forecasting(
            variants,
            request,
            self.until,
            with_band_levels(levels),
            [each for each in scenarios if model_inputs_key(each) != UNCHANGED_INPUTS],
            self._paths_kept(request),
            bool(fetch_failure),
        )
        jobs = with_priors(self.jobs(request), task, runner.backend)
        results = run_fleet(jobs, task, runner)
        outlooks = []
        for variant in variants:
            made = {name: each[variant.name] for name, each in results.items()}
            own = {
                name: self._forecast(self.series[name], variant, request, each)
                for name, each in made.items()
                if not isinstance(each, str)
            }
            failures = {name: why for name, why in made.items() if isinstance(why, str)}
            priors = {name: job.prior(variant) for name, job in jobs.items()}
            notices = (fetch_failure,) if fetch_failure else ()
            alone = FleetOutlook(variant, own, failures, priors, notices=notices)
            outlooks.append(self._with_total(alone, task))
        return outlooks

    def jobs(self, request: Request) -> dict[str, Job]:
        origin = self._earliest.time(self.schedule(self._earliest, request)[0])
        return {
            name: Job(data, latest_before(data.position(origin), self.warm_starts.get(name, ())))
            for name, data in self.series.items()
        }

    @cached_property
    def unnamed_total(self) -> str | None:
        """The series that is the sum of the others, though it was not named as the total."""
        return None if self.total else likely_total(self.series)

    @cached_property
    def _earliest(self) -> Dataset:
        return min(self.series.values(), key=lambda data: data.first_day)

    def schedule(self, data: Dataset, request: Request) -> tuple[int, Schedule]:
        return origin_and_schedule(data, request, data.position(self.until))

    def _paths_kept(self, request: Request) -> int:
        days = self.schedule(self._earliest, request)[1].horizon / self._earliest.slots
        steps = days * sum(data.slots for data in self.series.values())
        paths = int(PATH_VALUES / steps) // FEWEST_PATHS * FEWEST_PATHS
        return min(max(paths, FEWEST_PATHS), PATHS)

    def _forecast(
        self, data: Dataset, variant: Variant, request: Request, made: Predicted
    ) -> SeriesForecast:
        lead_in, behind = self.schedule(data, request)[1].lead_in, max(made.origin - data.end, 0)
        curve = made.past.forecasts[-1]
        return SeriesForecast(data, variant, request, made, curve, lead_in, behind, made.notices)

    def _with_total(self, alone: FleetOutlook, task: Forecasting) -> FleetOutlook:
        """A plain sum leaves out a series that looks like the total, or all would count twice."""
        apart = self.total or self.unnamed_total
        parts = {name: data for name, data in self.series.items() if name != apart}
        results = {name: each.made for name, each in alone.own.items() if name != apart}
        if len(parts) < 2 or not results:
            return alone
        if reason := why_no_sum(parts.values()):
            return replace(alone, notices=(*alone.notices, reason))
        data = self.series[self.total] if self.total else summed(parts.values(), SUM)
        own = alone.own[self.total].made if self.total and self.total in alone.own else None
        origin, schedule = self.schedule(data, task.request)
        reconciliation = Reconciliation(data, own, parts, results, origin, schedule)
        total = self._forecast(
            data, alone.variant, task.request, _predicted(reconciliation, own, task)
        )
        notices = [*alone.notices]
        if reconciliation.rest.any():
            failed = listed(name for name in parts if name not in results)
            notices.append(f"In the total, the latest load of {failed} stands in, as {REST}.")
        if self.unnamed_total:
            notices.append(likely_total_notice(self.unnamed_total))
        if self.total and not own:
            notices.append(f"'{self.total}' failed, so it is the plain sum of the others.")
        return replace(
            alone,
            reconciliation=reconciliation,
            own_total=total,
            is_reconciled=bool(self.total),
            notices=tuple(notices),
        )


def likely_total_notice(name: str) -> str:
    return (
        f"'{name}' is the sum of the other series. Take it as the total, and forecasts add up too."
    )


def _predicted(
    reconciliation: Reconciliation, own: Predicted | None, task: Forecasting
) -> Predicted:
    """The total's own forecast, or the plain sum, with the error paths of the reconciled one."""
    parts = [each for each in reconciliation.results.values() if isinstance(each, Predicted)]
    weather = sum(np.nan_to_num(each.weather_errors) for each in parts) + np.zeros((1, 1))
    if own:
        weather += reconciliation.shares[-1].sum() * np.nan_to_num(own.weather_errors - weather)
    run = reconciliation.run_at(-1)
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
    view = run.view
    return Predicted(past, lowest(view), view.origin, view.stride, errors, offsets, weather, lacks)
