"""The forecast that an operator acts on: from the last observed load to the coming days."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np
import pandas as pd

from forecasting.core.arrays import Array, Mask
from forecasting.core.displayable import Displayable
from forecasting.core.errors import HistoryError
from forecasting.core.progress import Progress, portion, silent
from forecasting.data.clock import to_zone
from forecasting.data.dataset import Dataset
from forecasting.data.foresight import as_known, with_todays_files
from forecasting.data.stations import weighted
from forecasting.methods.bands import LEVELS
from forecasting.methods.contract import Context, Plain
from forecasting.methods.limits import lowest, plausible_errors
from forecasting.methods.registry import DEFAULT, Variant
from forecasting.methods.run import Run
from forecasting.outlook.coverage import cover, knowing_only
from forecasting.outlook.forecast import Forecast, forecast_table
from forecasting.outlook.hours import in_hours
from forecasting.outlook.notices import archive_notices, cover_notices, range_notices
from forecasting.outlook.quality import lacks, quality
from forecasting.outlook.request import Request, origin_and_schedule
from forecasting.outlook.warm_start import WarmStart, run_to
from forecasting.outlook.weather_error import (
    WeatherUncertainty,
    load_errors,
    weather_uncertainty,
)

PATHS = 1000


@dataclass(frozen=True, eq=False)
class DayGroup:
    """The days of an outlook that have the same known-ahead factors, and so share a model."""

    steps: Mask  # of the outlook's horizon; the run's own ends with the last of them
    factors: tuple[str, ...]
    run: Run
    warm_start: WarmStart
    errors: Array  # PATHS rows: the model's own errors plus those that the weather causes
    own_errors: Array
    weather_errors: Array  # the same seed gives every series the same weather in each row


@dataclass(frozen=True, eq=False, repr=False)
class Outlook(Forecast, Displayable):
    """A forecast with its error paths. It keeps the fitted models, so a what-if needs no refit."""

    data: Dataset
    variant: Variant
    request: Request
    groups: tuple[DayGroup, ...]
    notices: tuple[str, ...]
    lead_in: int = 0  # the steps up to the end of the day of issue
    edit: Array | float = 0.0  # load that the operator adds to the model's forecast
    late: int = 0  # steps from the origin to the time of issue
    fetch_failed: bool = False  # so any weather forecast is an earlier one
    reconciled: Forecast | None = None  # with a fleet's total; it gives the curve, paths and band

    @property
    def origin(self) -> int:
        return self.groups[0].run.view.origin

    @property
    def horizon(self) -> int:
        return len(self.groups[0].steps)

    @cached_property
    def model(self) -> Array:
        return self.reconciled.model if self.reconciled else self._own

    @cached_property
    def reconciling(self) -> Array:
        """What a fleet's total adds to the forecast of the series' own models."""
        return np.nan_to_num(self.model - self._own)

    @cached_property
    def _own(self) -> Array:
        return self.joined(group.run.forecast for group in self.groups)

    def edited(self, edit: Mapping[str, float]) -> Self:
        """With load added in some hours of every day, as in `{"18-20": 50}`."""
        return replace(self, edit=in_hours(edit, self.times, self.data.step))

    @cached_property
    def errors(self) -> Array:
        if self.reconciled:
            return self.reconciled.errors
        return self.joined(group.errors for group in self.groups)

    @cached_property
    def lacks(self) -> Mapping[str, Mask]:
        return lacks(self)

    @property
    def warm_starts(self) -> Sequence[WarmStart]:
        return [group.warm_start for group in self.groups]

    def quantiles(self, levels: tuple[float, ...] = LEVELS) -> Array:
        if self.reconciled:
            return self.reconciled.quantiles(levels) + self.edit
        bands = (widened(g.run, g.errors, g.own_errors, levels) for g in self.groups)
        return self.joined(bands) + self.edit

    def table(self, levels: Iterable[float] = LEVELS) -> pd.DataFrame:
        """Columns timestamp, method, forecast, q10, q90, any further quantiles, and quality."""
        return self.exported(forecast_table(self, self.forecast, self.quantiles, levels))

    def exported(self, table: pd.DataFrame) -> pd.DataFrame:
        """A table over its steps in the data's zone. A past day's also has `actual` and `error`."""
        if self.request.day and not np.isnan(self.actual).all():
            table = table.assign(actual=self.actual, error=table.forecast - self.actual)
        return to_zone(table.assign(quality=quality(self)), self.data.timezone)

    def run_at(self, position: int) -> Run:
        """The run that forecast this position of the data."""
        return next(group.run for group in self.groups if group.steps[position - self.origin])

    def joined(self, pieces: Iterable[Array]) -> Array:
        """One array over the whole horizon, from one for each group; NaN where not `metered`."""
        whole = None
        for group, piece in zip(self.groups, pieces, strict=True):
            if whole is None:
                whole = np.empty((*piece.shape[:-1], self.horizon))
            whole[..., group.steps] = piece[..., np.flatnonzero(group.steps)]
        assert whole is not None
        whole[..., ~self.metered] = np.nan
        return whole


def outlook(
    data: Dataset,
    variant: Variant | None = None,
    request: Request | None = None,
    warm_starts: Sequence[WarmStart] = (),
    *,
    end: int | None = None,
    tuned: Plain | None = None,
    progress: Progress = silent,
) -> Outlook:
    """Forecast with one method. `warm_starts` of earlier outlooks spare it the tuning.

    So do `tuned` values from elsewhere, where no warm start holds. `end` is the position at which
    the load is taken to end, for a series that must keep in step with others.
    """
    variant, request = variant or Variant(DEFAULT, DEFAULT), request or Request()
    origin, schedule = origin_and_schedule(data, request, end)
    if not data.metered[(origin + np.arange(schedule.horizon)) % data.slots].any():
        raise HistoryError("The load was never observed at the times of day that are asked for.")
    data = weighted(data if request.day else with_todays_files(data, origin), origin)
    seen = as_known(data, origin, origin + schedule.horizon, schedule.late)
    covered = cover(seen, origin, schedule.horizon)
    groups = []
    for index, (names, steps) in enumerate(covered.items()):
        share = portion(progress, index / len(covered), (index + 1) / len(covered))
        context = Context(request.seed, share, tuned or {})
        reach = replace(schedule, horizon=int(np.flatnonzero(steps)[-1]) + 1)
        run, warm_start = run_to(
            origin, variant, knowing_only(data, names), reach, context, warm_starts
        )
        uncertainty = weather_uncertainty(data, run, request.weather_error, schedule.late)
        weather = load_errors(run, uncertainty, request.seed)
        errors, own = error_paths(run, request, weather)
        groups.append(DayGroup(steps, names, run, warm_start, errors, own, weather))
    notices = cover_notices(seen, groups[0].run.view, covered)
    notices += archive_notices(data, origin, schedule, is_live=not request.day)
    notices += [text for group in groups for text in range_notices(group.run.view)]
    texts = tuple(dict.fromkeys(notices))
    return Outlook(
        data, variant, request, tuple(groups), texts, schedule.lead_in, late=schedule.late
    )


def error_paths(run: Run, request: Request, weather: Array | None = None) -> tuple[Array, Array]:
    """The method's own error paths with errors that the weather causes added, and without."""
    if weather is None:
        weather = load_errors(run, WeatherUncertainty(request.weather_error), request.seed)
    own, rng = run.error_paths(), np.random.default_rng(request.seed)
    own = own[np.resize(rng.permutation(len(own)), PATHS)]
    both = own + weather[rng.permutation(PATHS) % len(weather)]
    errors = plausible_errors(run.view, run.forecast, both)
    # In order of size, so that a path which runs high in one group runs high in the next.
    return errors[np.argsort(errors.mean(axis=1))], own


def widened(run: Run, errors: Array, own_errors: Array, levels: tuple[float, ...]) -> Array:
    """The method's own quantiles, moved out by as much as the weather widens the paths."""
    widening = np.quantile(errors, levels, axis=0) - np.quantile(own_errors, levels, axis=0)
    return np.sort(np.maximum(run.quantiles(levels) + widening, lowest(run.view)), axis=0)
