"""An outlook's fitted models, asked again with another weather forecast."""

from collections.abc import Sequence
from dataclasses import replace
from math import ceil

import numpy as np
import pandas as pd

from forecasting.core.arrays import Mask
from forecasting.core.progress import Progress, silent
from forecasting.core.threads import one_thread
from forecasting.data.dataset import Dataset
from forecasting.data.foresight import as_known, with_todays_files
from forecasting.data.merge import Rows, merge, with_mornings_forecast
from forecasting.data.stations import weighted
from forecasting.data.view import view_at
from forecasting.methods.registry import Variant
from forecasting.outlook.coverage import cover, knowing_only, usable_factors
from forecasting.outlook.notices import cover_notices, range_notices
from forecasting.outlook.outlook import DayGroup, Outlook, error_paths, outlook
from forecasting.outlook.request import Request
from forecasting.outlook.sensitivity import Sensitivity
from forecasting.outlook.warm_start import WarmStart
from forecasting.outlook.weather_error import weather_uncertainty


class FittedOutlook:
    """A model is fitted for one set of known-ahead factors, so one is kept for each set in use."""

    def __init__(
        self,
        data: Dataset,
        variant: Variant,
        request: Request,
        starts: Sequence[WarmStart] = (),
        progress: Progress = silent,
    ) -> None:
        self.outlook = made = outlook(data, variant, request, starts, progress=progress)
        self._starts = starts
        self._groups: dict[DayGroup, Sensitivity | None] = {}  # every model fitted so far
        days = ceil((made.origin + made.horizon) / data.slots)
        self._whole = made.data.between(0, max(days, data.days))  # with the horizon's days
        for group in made.groups:
            self._keep(group, made.data)
        # The data may lack the weather ahead, which is the very thing that will be given later.
        self._group(tuple(usable_factors(made.data, made.origin)), made.horizon, progress)

    def given(self, data: Dataset) -> Outlook:
        """The outlook for the same data with other known-ahead values from the origin on."""
        base = self.outlook
        origin, stop = base.origin, base.origin + base.horizon
        data = data.between(0, self._whole.days).cleaned_as(self._whole)
        data = weighted(with_todays_files(data, origin), origin).cleaned_as(self._whole)
        seen = as_known(data, origin, stop, base.late)
        covered = cover(seen, origin, base.horizon)
        with one_thread():  # as in the fit, so that the figures agree
            groups = tuple(self._asked(data, names, steps) for names, steps in covered.items())
        notices = cover_notices(seen, groups[0].run.view, covered)
        notices += [text for group in groups for text in range_notices(group.run.view)]
        return replace(base, data=data, groups=groups, notices=tuple(dict.fromkeys(notices)))

    def _asked(self, data: Dataset, names: tuple[str, ...], steps: Mask) -> DayGroup:
        group = self._group(names, int(np.flatnonzero(steps)[-1]) + 1)
        run, old = group.run, group.run.view
        new = view_at(data, old.origin, old.horizon, old.stride, self.outlook.late)
        ahead = {name: new.factors[name].values[old.origin :] for name in old.known}
        view = replace(old.with_ahead(ahead), calendar=data.calendar)
        *earlier, last = run.record.issued
        last = replace(last, forecast=run.predict(view), difficulty=run.model.difficulty(view))
        moved = replace(run, view=view, record=replace(run.record, issued=(*earlier, last)))
        weather = group.weather_errors
        if sensitivity := self._groups[group]:  # drawn anew, they would take 32 predictions
            weather = sensitivity.carried(weather, view)
        errors, own = error_paths(moved, self.outlook.request, weather)
        return replace(
            group, steps=steps, run=moved, errors=errors, own_errors=own, weather_errors=weather
        )

    def _keep(self, group: DayGroup, data: Dataset) -> None:
        uncertainty = weather_uncertainty(
            data, group.run, self.outlook.request.weather_error, self.outlook.late
        )
        with one_thread():
            self._groups[group] = Sensitivity.of(group.run, uncertainty)

    def _group(self, names: tuple[str, ...], reach: int, progress: Progress = silent) -> DayGroup:
        """The model that knows just these factors ahead, and forecasts at least so many steps."""
        for group in self._groups:
            if group.factors == names and group.run.view.horizon >= reach:
                return group
        base = self.outlook
        data = knowing_only(_carried_on(self._whole, base, names), names)
        (group,) = outlook(data, base.variant, base.request, self._starts, progress=progress).groups
        self._keep(group, data)
        return group


def _carried_on(data: Dataset, base: Outlook, names: tuple[str, ...]) -> Dataset:
    """The data with stand-ins for these factors ahead: each missing day repeats the one before."""
    stop, slots = base.origin + base.horizon, base.data.slots
    seen, factors = as_known(data, base.origin, stop, base.late), {}
    for name in names:
        days = pd.DataFrame(seen.factors[name].values.reshape(-1, slots))
        values = days.ffill().ffill(axis=1).bfill(axis=1).to_numpy(copy=True).ravel()
        values[: base.origin] = np.nan
        factors[name] = replace(data.factors[name], values=values)
    rows = Rows(data.first_day, data.step, np.full(len(data.load), np.nan), factors)
    return with_mornings_forecast(merge(data, rows), rows)
