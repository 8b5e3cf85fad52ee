"""Why a day was missed: how much the weather forecast caused, and how much is left."""

from dataclasses import dataclass, replace
from datetime import date

import numpy as np
import pandas as pd

from forecasting.core.arrays import Array, Mask
from forecasting.core.progress import Progress, silent
from forecasting.data.dataset import Dataset
from forecasting.data.foresight import archived, forecast_share, with_observed_weather
from forecasting.data.stations import weighted
from forecasting.data.view import View, view_at
from forecasting.methods.contract import Context
from forecasting.methods.registry import Variant
from forecasting.methods.schedule import Schedule
from forecasting.outlook.warm_start import run_to


@dataclass(frozen=True, eq=False)
class Miss:
    """One day of a past forecast. The miss is forecast minus actual."""

    times: pd.DatetimeIndex
    forecast: Array
    load: Array  # as it was read, faults and all
    is_faulty: Mask
    by_weather: Array | None = None  # None if no weather forecast was kept for that day
    forecast_temperature: Array | None = None  # in °C
    observed_temperature: Array | None = None

    @property
    def actual(self) -> Array:
        return np.where(self.is_faulty, np.nan, self.load)

    @property
    def error(self) -> Array:
        return self.forecast - self.actual

    @property
    def rest(self) -> Array:
        """The miss that the forecast would have had with the weather that came."""
        return self.error if self.by_weather is None else self.error - self.by_weather


def explain_miss(
    data: Dataset,
    variant: Variant | None,
    origin: int,
    forecast: Array,
    day: date,
    seed: int = 0,
    progress: Progress = silent,
) -> Miss:
    """`forecast` runs from the origin. The method is run again, and asked about both weathers.

    Without a `variant`, as for someone else's forecast, the miss is not split.
    """
    start = max(data.position(day), origin)
    stop = min(data.position(day) + data.slots, origin + len(forecast), len(data.load))
    steps, load = slice(start - origin, stop - origin), data.load[start:stop]
    is_faulty = ~data.trusted[start:stop] & ~np.isnan(load)
    miss = Miss(data.times(start, stop), forecast[steps], load, is_faulty)
    data, horizon = weighted(data, origin), len(forecast)
    observed = view_at(with_observed_weather(data), origin, horizon)
    miss = replace(miss, observed_temperature=_temperature(observed, start, stop))
    if not forecast_share(data, origin, horizon):
        return miss
    expected, by_weather = view_at(data, origin, horizon), None
    if variant:
        schedule = Schedule(horizon, data.slots)
        run, _ = run_to(origin, variant, data, schedule, Context(seed, progress))
        came = {
            n: observed.factors[n].values[origin:] for n in archived(data) if n in run.view.known
        }
        by_weather = (run.forecast - run.predict(run.view.with_ahead(came)))[steps]
    return replace(
        miss, by_weather=by_weather, forecast_temperature=_temperature(expected, start, stop)
    )


def _temperature(view: View, start: int, stop: int) -> Array | None:
    return None if view.temperature is None else view.temperature[start:stop]
