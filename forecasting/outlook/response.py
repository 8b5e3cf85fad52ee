"""How a day's peak responds to temperature: in the model, and on past days."""

from dataclasses import dataclass

import numpy as np

from forecasting.core.arrays import Array
from forecasting.outlook.outlook import Outlook
from forecasting.outlook.scenario import Scenario
from forecasting.outlook.weather_error import per_celsius
from forecasting.outlook.what_if import changed_view

RESPONSE_SHIFTS = np.arange(-10.0, 11.0, 2.0)  # °C


@dataclass(frozen=True, eq=False)
class Response:
    """A day's peak against its highest temperature, in `unit`."""

    temperature: Array  # one for each of RESPONSE_SHIFTS
    peak: Array
    past_temperature: Array  # of past days of the same kind, worked or off
    past_peak: Array
    unit: str


def response(base: Outlook) -> Response | None:
    """The first whole day's peak as it is made colder or hotter; None without a temperature."""
    day = base.days[base.first_whole]
    run = base.run_at(day.start)
    view, number = run.view, day.start // base.data.slots
    if view.temperature is None:
        return None
    steps = slice(day.start - base.origin, day.start - base.origin + len(day.forecast))
    views = (changed_view(base, view, Scenario(temperature=shift)) for shift in RESPONSE_SHIFTS)
    peaks = [(run.predict(each)[steps] + base.reconciling[steps]).max() for each in views]
    # With a column of daily maxima beside others, the hottest column is the one people know.
    columns = [factor for factor in view.known.values() if factor.kind == "temperature"]
    hottest = max(columns, key=lambda factor: factor.celsius.mean())
    highs = hottest.values.reshape(-1, view.slots).max(axis=1)
    finished = view.origin // view.slots

    def by_day(values: np.ndarray) -> np.ndarray:
        return values[: finished * view.slots].reshape(finished, -1)

    alike = (view.day_off[:finished] == view.day_off[number]) & by_day(view.trusted).all(axis=1)
    return Response(
        highs[number] + RESPONSE_SHIFTS * per_celsius(hottest),
        np.array(peaks),
        highs[:finished][alike],
        by_day(view.load).max(axis=1)[alike],
        hottest.unit or "°C",
    )
