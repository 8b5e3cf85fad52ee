"""Scores of one method's backtest table."""

from typing import Literal, get_args

import numpy as np
import pandas as pd

from forecasting.core import metrics
from forecasting.core.errors import SettingError
from forecasting.data.calendar import WEEKDAYS
from forecasting.data.dataset import Dataset

Grouping = Literal["hour", "weekday", "day", "kind of day"]
SEEN_FOR_A_PEAK = 0.75  # of a day's steps
HOTTEST = 0.1  # of the test days


def scores(table: pd.DataFrame) -> dict[str, float]:
    actual, forecast, low, high = (
        table[c].to_numpy() for c in ("actual", "forecast", "q10", "q90")
    )
    measures = {
        "MAE": metrics.mae,
        "MSE": metrics.mse,
        "RMSE": metrics.rmse,
        "MAPE %": metrics.mape,
        "bias": metrics.bias,
    }
    found = {name: measure(actual, forecast) for name, measure in measures.items()}
    if np.isnan(low).all():
        return found
    levels = {0.1: low, 0.5: forecast, 0.9: high}
    pinball = np.mean([metrics.pinball(actual, q, level) for level, q in levels.items()])
    return found | {"coverage %": metrics.coverage(actual, low, high), "pinball": float(pinball)}


def peak_scores(table: pd.DataFrame, slots: int) -> dict[str, float]:
    """Mean absolute error of the daily peak and of its time, over each forecast of each day."""
    seen = table.dropna(subset=["actual", "forecast"]).set_index("timestamp")
    edition = seen.groupby("timestamp").cumcount().to_numpy()
    days = seen.groupby([seen.index.normalize(), edition])[["actual", "forecast"]]
    complete = days.size() >= SEEN_FOR_A_PEAK * slots
    if not complete.any():
        return {}
    peaks, times = days.max()[complete], days.idxmax()[complete]
    return {
        "peak MAE": (peaks.forecast - peaks.actual).abs().mean(),
        "peak time error (min)": (times.forecast - times.actual).abs().mean().total_seconds() / 60,
    }


def daily_losses(table: pd.DataFrame) -> pd.DataFrame:
    """A row a day and a column a method, whose mean is the method's MAE."""
    scored = table.dropna(subset="actual")
    return daily_means(scored, (scored.forecast - scored.actual).abs())


def daily_means(scored: pd.DataFrame, losses: pd.Series) -> pd.DataFrame:
    """Each day's loss by method, weighted by its steps so that the days' mean is the steps'."""
    days = losses.groupby([scored.timestamp.dt.normalize(), scored.method])
    return days.sum().unstack() / days.size().unstack().mean()


def errors_by(table: pd.DataFrame, grouping: Grouping, data: Dataset) -> pd.DataFrame:
    """MAE with a row for each group and a column for each method."""
    if grouping not in get_args(Grouping):
        raise SettingError(f"Group by one of {', '.join(get_args(Grouping))}, not '{grouping}'.")
    error = (table.forecast - table.actual).abs()
    stamps = table.timestamp.dt
    if grouping == "kind of day":
        kinds = _kinds_of_day(stamps.normalize(), data)
        rows = {kind: error[mask].groupby(table.method).mean() for kind, mask in kinds.items()}
        grouped = pd.DataFrame(rows).T.dropna(how="all")
    else:
        keys = {"hour": stamps.hour, "weekday": stamps.day_of_week, "day": stamps.normalize()}
        grouped = error.groupby([keys[grouping], table.method]).mean().unstack()
        if grouping == "weekday":
            grouped = grouped.rename(index=WEEKDAYS.__getitem__)
    return grouped.reindex(columns=table.method.unique()).rename_axis(index=grouping, columns=None)


def _kinds_of_day(days: pd.Series, data: Dataset) -> dict[str, np.ndarray]:
    dates = days.to_numpy()
    holiday, day_off = data.calendar.is_holiday(dates), data.calendar.is_day_off(dates)
    kinds = {"Workdays": ~day_off, "Weekends": day_off & ~holiday, "Holidays": holiday}
    name = next((n for n, f in data.factors.items() if f.kind == "temperature"), "")
    if name in data.cleaned_factors:
        highs = data.cleaned_factors[name].values.reshape(-1, data.slots).max(axis=1)
        tested = pd.Series(highs, data.dates).reindex(days.unique())
        hottest = tested.nlargest(max(round(HOTTEST * len(tested)), 1)).index
        kinds["Hottest days"] = days.isin(hottest).to_numpy()
    return kinds
