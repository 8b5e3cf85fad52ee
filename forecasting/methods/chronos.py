"""Chronos-2, a pretrained transformer that forecasts with no fitting. An optional extra.

Ansari and others, Chronos-2: From Univariate to Universal Forecasting.
"""

from dataclasses import dataclass
from functools import cache, cached_property
from importlib.util import find_spec
from typing import Any, ClassVar, Self

import numpy as np

from forecasting.core.arrays import Array
from forecasting.core.errors import LoadscopeError
from forecasting.core.settings import setting
from forecasting.data.dataset import WEATHER_KINDS
from forecasting.data.view import View
from forecasting.methods.auto.means import Means
from forecasting.methods.contract import Context, Method, Model

LONGEST_ANSWER = 1024  # steps that the model gives in one pass
MOST_STEPS_A_DAY = 144  # finer data are averaged, so that the context still spans weeks


class Chronos(Method):
    warm_up_days: ClassVar[int] = 7  # each forecast takes about a second

    source: str = setting("amazon/chronos-2", "The model's name on Hugging Face, or its folder.")
    context: int = setting(2048, "Past steps that it reads.", low=64, high=8192, log=True)
    factors: int = setting(2, "Known-ahead factors that it reads, weather first.", low=0, high=8)

    def missing_extra(self) -> str | None:
        return None if find_spec("chronos") else 'pip install ".[chronos]" in the checkout'

    def days_needed(self) -> int:
        return 7

    def fit(self, view: View, context: Context) -> ChronosModel:
        context.progress(0, "Loading Chronos-2")
        _pipeline(self.source)
        return ChronosModel(self, view)


@dataclass(frozen=True, eq=False)
class ChronosModel(Model):
    """Its own 80% range shapes the band, and its record of errors sets the band's size."""

    method: Chronos
    view: View

    def update(self, view: View, context: Context) -> Self:
        return type(self)(self.method, view)

    def predict(self, view: View) -> Array:
        return self._answer(view)[1]

    def difficulty(self, view: View) -> Array:
        low, _, high = self._answer(view)
        return np.maximum(high - low, 1e-9)

    def _answer(self, view: View) -> Array:
        return self._latest if view is self.view else _quantiles(self.method, view)

    @cached_property
    def _latest(self) -> Array:
        return _quantiles(self.method, self.view)


def _quantiles(method: Chronos, view: View) -> Array:
    """The 10%, 50% and 90% quantiles at each step."""
    width = max(-(-view.slots // MOST_STEPS_A_DAY), -(-view.horizon // LONGEST_ANSWER))
    past = view.origin - width * np.arange(min(method.context, view.origin // width), 0, -1)
    ahead = np.arange(view.origin, view.origin + view.horizon, width)

    def blocks(values: Array, starts: Any) -> Array:
        seen = values[starts[0] : view.origin + view.horizon]
        return Means(seen, starts[0])(starts, starts + width).astype(np.float32)

    known = sorted(view.known.values(), key=lambda factor: factor.kind not in WEATHER_KINDS)
    series = [factor.values for factor in known[: method.factors]]
    series.append(view.day_off.repeat(view.slots).astype(float))
    task = {
        "target": blocks(view.load, past),
        "past_covariates": {str(k): blocks(values, past) for k, values in enumerate(series)},
        "future_covariates": {str(k): blocks(values, ahead) for k, values in enumerate(series)},
    }
    (found,), _ = _pipeline(method.source).predict_quantiles(
        [task], prediction_length=len(ahead), quantile_levels=[0.1, 0.5, 0.9]
    )
    steps, centres = np.arange(view.horizon), ahead - view.origin + (width - 1) / 2
    return np.array([np.interp(steps, centres, quantile) for quantile in found[0].numpy().T])


@cache
def _pipeline(source: str) -> Any:
    from chronos import Chronos2Pipeline
    from transformers.utils import logging

    logging.disable_progress_bar()
    try:
        return Chronos2Pipeline.from_pretrained(source, device_map="cpu")
    except (OSError, ValueError) as error:
        raise LoadscopeError(
            f"Chronos-2 could not be loaded from '{source}'. Check the connection to Hugging Face, "
            "or set chronos.source to a folder that holds the model."
        ) from error
