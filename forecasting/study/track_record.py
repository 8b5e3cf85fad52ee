"""Forecasts as they were issued, set against what then happened."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Self

import numpy as np
import pandas as pd

from forecasting.core import metrics
from forecasting.core.arrays import Array
from forecasting.data.dataset import Dataset
from forecasting.outlook.coverage import day_spans
from forecasting.outlook.outlook import Outlook

SCORES = ["day", "method", "issued", "hours", "MAE", "MAPE %", "bias", "peak error", "coverage %"]


@dataclass(frozen=True, eq=False)
class IssuedForecast:
    """A forecast that was given out. Later data never change it."""

    method: str
    origin: datetime
    forecast: Array
    q10: Array
    q90: Array

    @classmethod
    def of(cls, outlook: Outlook) -> Self:
        origin = outlook.times[0].to_pydatetime()
        return cls(outlook.variant.name, origin, outlook.forecast, *outlook.quantiles())

    def continued_by(self, other: Self) -> Self:
        """With the steps that another from the same origin has beyond this one's end."""
        pairs = ((self.forecast, other.forecast), (self.q10, other.q10), (self.q90, other.q90))
        curves = (np.concatenate([own, longer[len(own) :]]) for own, longer in pairs)
        return type(self)(self.method, self.origin, *curves)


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


def previous(outlook: Outlook, bulletins: Sequence[IssuedForecast] = ()) -> Previous | None:
    data, origin = outlook.data, outlook.origin
    start = (origin - 1) // data.slots * data.slots
    actual = np.pad(data.actual[start:origin], (0, -origin % data.slots), constant_values=np.nan)
    mine = [bulletin for bulletin in bulletins if bulletin.method == outlook.variant.name]
    given_out = sorted(((data.position(b.origin), b.forecast) for b in mine), key=lambda b: b[0])
    replayed = [(item.origin, item.forecast) for item in outlook.parts[0].run.record.issued]
    for forecasts in (given_out, replayed):
        latest = np.full(data.slots, np.nan)
        for made_at, values in forecasts:
            steps = np.arange(start, start + data.slots) - made_at
            inside = (steps >= 0) & (steps < len(values)) & (made_at < origin)
            latest[inside] = values[steps[inside]]
        if not np.isnan(latest - actual).all():
            times = data.times(start, start + data.slots)
            return Previous(times, actual, latest, issued=forecasts is given_out)
    return None


def scores(data: Dataset, bulletins: Sequence[IssuedForecast]) -> pd.DataFrame:
    """A row for each day of each bulletin for which some load has since been observed."""
    rows = []
    for bulletin in bulletins:
        origin = data.position(bulletin.origin)
        seen = data.actual[origin : origin + len(bulletin.forecast)]
        for span in day_spans(origin, len(seen), data.slots):
            observed = np.flatnonzero(~np.isnan(seen[span])) + span.start
            if not observed.size:
                continue
            actual, forecast = seen[observed], bulletin.forecast[observed]
            row = (
                data.time(origin + span.start).normalize(),
                bulletin.method,
                pd.Timestamp(bulletin.origin),
                len(observed) * 24 / data.slots,
                metrics.mae(actual, forecast),
                metrics.mape(actual, forecast),
                metrics.bias(actual, forecast),
                forecast.max() - actual.max(),
                metrics.coverage(actual, bulletin.q10[observed], bulletin.q90[observed]),
            )
            rows.append(row)
    return pd.DataFrame(rows, columns=SCORES).sort_values(SCORES[:3], ignore_index=True)
