"""Forecasts as they were issued, set against what then happened."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime, timedelta
from typing import Any, Self

import numpy as np
import pandas as pd

from forecasting.core import metrics
from forecasting.core.arrays import Array
from forecasting.data.dataset import Dataset
from forecasting.outlook.coverage import day_spans
from forecasting.outlook.forecast import Forecast
from forecasting.outlook.outlook import Outlook
from forecasting.study.relabelling import regridded

MODEL_SCORES = [
    "day", "method", "issued", "hours", "MAE", "MAPE %", "bias", "peak error", "coverage %",
]  # fmt: skip
SCORES = [*MODEL_SCORES, "edited MAE", "edit reason", "issued at (UTC)"]
CURVES = ("forecast", "q10", "q90", "edit")


@dataclass(frozen=True, eq=False)
class IssuedForecast:
    """A forecast that was given out: the model's curve and band, and any edit on top of them."""

    method: str
    origin: datetime
    step: timedelta
    load_until: datetime  # the study knew the load up to here, so only later load is scored
    issued_at: datetime | None
    forecast: Array
    q10: Array
    q90: Array
    edit: Array
    reason: str

    def __post_init__(self) -> None:
        if len({getattr(self, curve).shape for curve in CURVES}) > 1:
            raise ValueError("The curves must cover the same steps.")

    @classmethod
    def of(cls, outlook: Forecast, reason: str = "") -> Self:
        data, edit = outlook.data, outlook.edit + np.zeros(outlook.horizon)
        low, high = outlook.quantiles() - edit
        origin, end = (data.time(at).to_pydatetime() for at in (outlook.origin, data.end))
        now = datetime.now(UTC).replace(microsecond=0)
        name = outlook.variant.name
        return cls(name, origin, data.step, end, now, outlook.model, low, high, edit, reason)

    def has_model_of(self, outlook: Forecast) -> bool:
        return _close(self.forecast, outlook.model)

    def repeats(self, other: Self) -> bool:
        same = all(_close(getattr(self, curve), getattr(other, curve)) for curve in CURVES)
        return same and self.reason == other.reason

    def scaled(self, factor: float) -> Self:
        return replace(self, **{curve: getattr(self, curve) * factor for curve in CURVES})

    def at_step(self, step: timedelta) -> Self:
        if step == self.step:
            return self
        midnight = datetime.combine(self.origin.date(), datetime.min.time())
        before, skipped = (self.origin - midnight) // self.step, (self.origin - midnight) // step

        def moved(values: Array) -> Array:
            whole = np.pad(values, (before, 0), constant_values=np.nan)
            return regridded(whole, self.step, step)[skipped:]

        curves: dict[str, Any] = {curve: moved(getattr(self, curve)) for curve in CURVES}
        return replace(self, origin=midnight + skipped * step, step=step, **curves)

    def continued_by(self, earlier: Self) -> Self:
        """With the steps that an earlier one from the same origin has beyond this one's end."""
        pairs = ((curve, getattr(self, curve), getattr(earlier, curve)) for curve in CURVES)
        curves: dict[str, Any] = {c: np.append(own, old[len(own) :]) for c, own, old in pairs}
        return replace(self, **curves)


@dataclass(frozen=True, eq=False)
class Previous:
    """The latest day with observed load, and the forecast that came before this one."""

    times: pd.DatetimeIndex
    actual: Array  # NaN from the origin on
    forecast: Array
    issued: bool  # false if it is only what the method would have said

    @property
    def bias(self) -> float:
        return metrics.bias(self.actual, self.forecast)

    @property
    def mae(self) -> float:
        return metrics.mae(self.actual, self.forecast)


def scorable(data: Dataset, issued: Sequence[IssuedForecast]) -> list[IssuedForecast]:
    """Those that count, on the data's grid, and blank where the load was known when they came.

    A forecast gives way to a later one from the same origin, until load arrives for it.
    """
    latest: dict[tuple[str, datetime, datetime], IssuedForecast] = {}
    for forecast in (each.at_step(data.step) for each in issued):
        key = (forecast.method, forecast.origin, forecast.load_until)
        latest[key] = forecast.continued_by(latest[key]) if key in latest else forecast
    blanked = []
    for forecast in latest.values():
        known_steps = (forecast.load_until - forecast.origin) / data.step
        known = np.arange(len(forecast.forecast)) < known_steps
        blanked.append(replace(forecast, forecast=np.where(known, np.nan, forecast.forecast)))
    return sorted(blanked, key=lambda forecast: forecast.origin)


def previous(outlook: Outlook, issued: Sequence[IssuedForecast] = ()) -> Previous | None:
    data, origin = outlook.data, outlook.origin
    start = (origin - 1) // data.slots * data.slots
    actual = np.pad(data.actual[start:origin], (0, -origin % data.slots), constant_values=np.nan)
    mine = scorable(data, [each for each in issued if each.method == outlook.variant.name])
    given_out = [(data.position(each.origin), each.forecast + each.edit) for each in mine]
    replayed = [(item.origin, item.forecast) for item in outlook.groups[0].run.record.issued]
    for forecasts in (given_out, replayed):
        latest = np.full(data.slots, np.nan)
        for made_at, values in forecasts:
            steps = np.arange(start, start + data.slots) - made_at
            inside = (steps >= 0) & (steps < len(values)) & (made_at < origin)
            new = values[steps[inside]]
            latest[inside] = np.where(np.isnan(new), latest[inside], new)
        latest[~data.metered] = np.nan
        if not np.isnan(latest - actual).all():
            times = data.times(start, start + data.slots)
            return Previous(times, actual, latest, issued=forecasts is given_out)
    return None


def scores(data: Dataset, issued: Sequence[IssuedForecast]) -> pd.DataFrame:
    """A row for each day of each forecast for which some load has since been observed."""
    rows = [row for forecast in scorable(data, issued) for row in _scored_days(data, forecast)]
    return pd.DataFrame(rows, columns=SCORES).sort_values(SCORES[:3], ignore_index=True)


def _scored_days(data: Dataset, issued: IssuedForecast) -> Iterator[tuple[object, ...]]:
    origin = data.position(issued.origin)
    seen = data.actual[origin : origin + len(issued.forecast)] if origin >= 0 else np.zeros(0)
    scored = ~np.isnan(seen + issued.forecast[: len(seen)])
    for span in day_spans(origin, len(seen), data.slots):
        steps = np.flatnonzero(scored[span]) + span.start
        if not steps.size:
            continue
        actual, forecast, edit = seen[steps], issued.forecast[steps], issued.edit[steps]
        yield (
            data.time(origin + span.start).normalize(),
            issued.method,
            pd.Timestamp(issued.origin),
            len(steps) * 24 / data.slots,
            metrics.mae(actual, forecast),
            metrics.mape(actual, forecast),
            metrics.bias(actual, forecast),
            forecast.max() - actual.max(),
            metrics.coverage(actual, issued.q10[steps], issued.q90[steps]),
            metrics.mae(actual, forecast + edit) if edit.any() else np.nan,
            issued.reason if edit.any() else "",
            pd.Timestamp(issued.issued_at).tz_localize(None),
        )


def _close(one: Array, other: Array) -> bool:
    return one.shape == other.shape and np.allclose(one, other, rtol=1e-9, atol=0, equal_nan=True)
