"""The table and the chart of forecasts that every experiment ends with."""

from collections.abc import Mapping
from typing import Any

from forecasting.core import metrics
from forecasting.core.arrays import Array
from forecasting.core.text import with_unit
from forecasting.papers.exhibits import Cell, Chart, PaperTable, figure

ERRORS = {"MAE": metrics.mae, "MSE": metrics.mse, "RMSE": metrics.rmse, "MAPE": metrics.mape}


def errors(name: str, actual: Array, forecasts: Mapping[str, Array]) -> dict[str, float]:
    """One measure, such as "MAE", for each model."""
    return {model: ERRORS[name](actual, forecast) for model, forecast in forecasts.items()}


def error_table(
    title: str,
    actual: Array,
    forecasts: Mapping[str, Array],
    unit: str,
    names: tuple[str, ...] = ("MAE", "RMSE", "MAPE"),
) -> PaperTable:
    units = {"MAPE": "%", "MSE": unit and f"{unit}²"}
    columns = ("Model", *(with_unit(name, units.get(name, unit)) for name in names))
    rows: list[tuple[Cell, ...]] = [
        (model, *(ERRORS[name](actual, forecast) for name in names))
        for model, forecast in forecasts.items()
    ]
    return PaperTable(title, columns, rows)


def forecast_chart(
    title: str, times: Any, actual: Array, forecasts: Mapping[str, Array], unit: str
) -> Chart:
    maes = errors("MAE", actual, forecasts)
    best, worst = min(maes, key=maes.__getitem__), max(maes, key=maes.__getitem__)
    missed = f"{figure(maes[best])} {unit}".strip()
    caption = f"{best} misses by {missed} on average"
    if worst != best:
        caption = f"{best} comes closest, missing by {missed} on average; {worst} by "
        caption += figure(maes[worst])
    series = {"Actual": actual, **forecasts}
    return Chart(title, "Time", with_unit("Load", unit), times, series, f"{caption}.")
