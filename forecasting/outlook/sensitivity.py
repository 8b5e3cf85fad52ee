"""The errors that the weather causes, carried over to other weather without asking the model."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from forecasting.core.arrays import Array
from forecasting.data.dataset import TEMPERATURES
from forecasting.data.view import View
from forecasting.methods.run import Run
from forecasting.outlook.weather_error import (
    WeatherUncertainty,
    error_growth,
    per_celsius,
    unit_noise,
)

SHIFTS = np.arange(-18.0, 19.0, 2.0)  # °C


@dataclass(frozen=True, eq=False)
class Sensitivity:
    """A degree's error costs little on a mild day, and much on a hot one."""

    view: View
    variances: Array  # (SHIFTS, horizon): what the temperature's error causes, at each shift

    @classmethod
    def of(cls, run: Run, uncertainty: WeatherUncertainty) -> Self | None:
        view = run.view
        if view.temperature is None or not uncertainty.size * uncertainty.share:
            return None
        loads = np.array([run.predict(_warmer(view, shift)) for shift in SHIFTS])
        degrees = uncertainty.size * error_growth(view.horizon, view.step)
        return cls(view, uncertainty.share * (degrees * np.gradient(loads, SHIFTS, axis=0)) ** 2)

    def carried(self, errors: Array, view: View) -> Array:
        """The errors that were drawn for its own view, one draw a row, at another's temperature."""
        assert view.temperature is not None and self.view.temperature is not None
        shifts = (view.temperature - self.view.temperature)[view.origin :][: view.horizon]
        gained = [
            np.interp(shift, SHIFTS, own) - np.interp(0, SHIFTS, own)
            for shift, own in zip(shifts, self.variances.T, strict=True)
        ]
        spread = np.sqrt(np.mean(errors**2, axis=0))
        noise = unit_noise(np.random.default_rng(0), len(errors), view.horizon, view.step)
        shapes = np.divide(errors, spread, out=noise, where=spread > 0)
        return shapes * np.sqrt(np.maximum(spread**2 + gained, 0))


def _warmer(view: View, celsius: float) -> View:
    warmed = {
        name: factor.values[view.origin :] + celsius * per_celsius(factor)
        for name, factor in view.known.items()
        if factor.kind in TEMPERATURES
    }
    return view.with_ahead(warmed)
