"""What a worker does with one series. It returns plain arrays, and leaves the models behind."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime, time
from math import ceil
from typing import Self

import numpy as np

from forecasting.core.arrays import Array, Mask, values_at
from forecasting.core.errors import DataError, HistoryError, SettingError, explain
from forecasting.core.progress import Progress, portion, silent
from forecasting.data.dataset import DAY, Dataset
from forecasting.data.totals import BRIDGED_DAYS
from forecasting.data.view import View
from forecasting.evaluation.plan import Plan
from forecasting.evaluation.running import check_testable, seen_data
from forecasting.methods.bands import LEVELS
from forecasting.methods.contract import Context, Plain
from forecasting.methods.limits import lowest
from forecasting.methods.record import Issued
from forecasting.methods.registry import Variant
from forecasting.methods.run import run_method
from forecasting.outlook.outlook import PATHS, Outlook, outlook
from forecasting.outlook.request import Request
from forecasting.outlook.scenario import Scenario
from forecasting.outlook.warm_start import WarmStart
from forecasting.outlook.weather_error import PAIRS
from forecasting.outlook.what_if import what_if

PAST_DAYS = 56  # of earlier forecasts, from which a total's weights and band are learnt
MODEL_INPUTS = {"temperature", "shift", "scale", "hours", "weather_from", "day"}


@dataclass(frozen=True, eq=False)
class Job:
    """One series, and what it may start from."""

    data: Dataset
    warm_starts: Sequence[WarmStart] = ()
    priors: Mapping[str, Plain] = field(default_factory=dict)  # by method

    def prior(self, variant: Variant) -> Plain:
        """Where this method's tuning starts, as `Context.tuned` takes it."""
        return self.priors.get(variant.name, {})

    @property
    def start_keys(self) -> list[tuple[object, ...]]:
        """What tells its warm starts from others, without their arrays."""
        return [(start.key, start.basis, start.origin) for start in self.warm_starts]


@dataclass(frozen=True, eq=False)
class Past:
    """A run's forecasts up to its last, one origin a row, and the load that came."""

    forecasts: Array
    difficulties: Array
    actual: Array  # NaN where it is not known or not trusted

    @classmethod
    def of(cls, issued: Sequence[Issued], actual: Array) -> Self:
        forecasts = np.array([item.forecast for item in issued])
        steps = np.add.outer([item.origin for item in issued], np.arange(forecasts.shape[1]))
        difficulties = np.array([item.difficulty for item in issued])
        return cls(forecasts, difficulties, values_at(actual, steps))


@dataclass(frozen=True, eq=False)
class Result:
    """Of one method on one series."""

    past: Past
    lowest: float  # that the load can be


@dataclass(frozen=True, eq=False)
class Backtested(Result):
    bands: Array  # q10 and q90, each with a row for each of the plan's origins


@dataclass(frozen=True, eq=False)
class Response:
    """The model's answer to a scenario's weather and calendar."""

    model: Array
    spread: Array | float = 1.0
    notices: tuple[str, ...] = ()


@dataclass(frozen=True, eq=False)
class Predicted(Result):
    origin: int
    stride: int
    errors: Array
    offsets: Mapping[float, Array]  # of each quantile from the forecast, by level
    weather_errors: Array
    lacks: Mapping[str, Mask]
    notices: tuple[str, ...] = ()
    warm_starts: Sequence[WarmStart] = ()
    responses: Mapping[str, Response] = field(default_factory=dict)  # by `model_inputs_key`

    def latest(self, steps: int) -> tuple[Array, Array]:
        """The load and its forecasts, from the origins of the last so many steps."""
        rows = slice(-(steps // self.stride) - 1, None)
        return self.past.actual[rows], self.past.forecasts[rows]


type Results[Kind] = dict[str, Kind | str]  # by method; text says why there is none


@dataclass(frozen=True)
class SeriesTask[Kind: Result](ABC):
    """What to do with each series. Its `repr` identifies the results that it gives."""

    variants: Sequence[Variant]

    def __call__(self, job: Job, progress: Progress = silent) -> Results[Kind]:
        """A failure is reported, not raised."""
        results: Results[Kind] = {}
        for done, variant in enumerate(self.variants):
            share = portion(progress, done / len(self.variants), (done + 1) / len(self.variants))
            try:
                results[variant.name] = self.run(job, variant, share)
            except Exception as error:
                results[variant.name] = explain(error)
        return results

    @abstractmethod
    def run(self, job: Job, variant: Variant, progress: Progress) -> Kind: ...

    @abstractmethod
    def earliest_origin(self, data: Dataset) -> datetime:
        """No forecast that counts starts before this."""


@dataclass(frozen=True)
class Backtesting(SeriesTask[Backtested]):
    plan: Plan

    def earliest_origin(self, data: Dataset) -> datetime:
        return data.time(self.plan.origins(data)[0])

    def run(self, job: Job, variant: Variant, progress: Progress) -> Backtested:
        data, plan = job.data, self.plan
        check_testable(data, plan)
        origins, schedule = plan.origins(data), plan.schedule(data)
        context = Context(plan.seed, progress, job.prior(variant))
        seen = seen_data(data, plan)
        issued: list[Issued] = []
        bands = []
        for run in run_method(variant.method, seen, schedule, origins[0], origins[-1], context):
            issued += run.record.issued[-1:] if issued else run.record.issued
            bands.append(run.quantiles())
        past = Past.of(issued, seen.actual)
        return Backtested(past, lowest(run.view), np.stack(bands, axis=1))


@dataclass(frozen=True)
class Forecasting(SeriesTask[Predicted]):
    request: Request
    until: datetime  # where the fleet's load ends; every series is forecast as if its own did
    levels: tuple[float, ...] = LEVELS
    scenarios: Sequence[Scenario] = ()
    paths: int = PATHS  # to keep of each series
    fetch_failed: bool = False  # so any weather forecast is an earlier one

    def earliest_origin(self, data: Dataset) -> datetime:
        day = self.request.day or self.until.date()
        return datetime.combine(day, time()) - DAY  # it may be issued the day before

    def run(self, job: Job, variant: Variant, progress: Progress) -> Predicted:
        data, end = job.data, job.data.position(self.until)
        if end - data.end > BRIDGED_DAYS * data.slots and not self.request.day:
            raise DataError(
                f"Its load ends on {data.time(data.end):%d %b %Y}, over {BRIDGED_DAYS} days "
                "before that of the other series."
            )
        if end <= 0:
            raise HistoryError("Its load starts after that of the other series ends.")
        if end > len(data.load):
            data = data.between(0, ceil(end / data.slots))
        tuned = job.prior(variant)
        made = outlook(
            data, variant, self.request, job.warm_starts, end=end, tuned=tuned, progress=progress
        )
        made = replace(made, fetch_failed=self.fetch_failed)
        run, draws = made.groups[0].run, (2 * PAIRS, 1)
        return Predicted(
            _past_of(made),
            lowest(run.view),
            made.origin,
            run.view.stride,
            thinned(made.errors, self.paths),
            dict(zip(self.levels, made.quantiles(self.levels) - made.model, strict=True)),
            made.joined(np.ones(draws) * group.weather_errors for group in made.groups),
            made.lacks,
            made.notices,
            made.warm_starts,
            {model_inputs_key(each): _response(made, each) for each in self.scenarios},
        )


def model_inputs_key(scenario: Scenario) -> str:
    """Equal for scenarios that ask a model the same. The rest of them is arithmetic."""
    return scenario.model_dump_json(include=MODEL_INPUTS)


def thinned(errors: Array, paths: int) -> Array:
    """Paths come in order of size, so evenly spaced ones stand for all."""
    kept = (np.arange(paths) + 0.5) * len(errors) // paths
    return errors[kept.astype(int)].astype(np.float32)


def trusted_load(view: View) -> Array:
    return np.where(view.trusted, view.load, np.nan)


def _past_of(made: Outlook) -> Past:
    """Each day of the horizon has the record of the model that forecasts it."""
    view, records = made.groups[0].run.view, [group.run.record.issued for group in made.groups]
    count = min(PAST_DAYS * view.slots // view.stride + 1, *map(len, records))
    forecasts = made.joined(np.array([i.forecast for i in own[-count:]]) for own in records)
    difficulties = made.joined(np.array([i.difficulty for i in own[-count:]]) for own in records)
    origins = [item.origin for item in records[0][-count:]]
    issued = list(map(Issued, origins, forecasts, difficulties, strict=True))
    return Past.of(issued, trusted_load(view))


def _response(made: Outlook, scenario: Scenario) -> Response:
    try:
        outcome = what_if(made, scenario)
    except SettingError as error:  # this series may lack a factor that the others have
        return Response(made.model, notices=(str(error),))
    return Response(outcome.model, outcome.spread, outcome.notices)
