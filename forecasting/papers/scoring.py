"""The models' forecasts of a test span: their errors, their leads, their table and their chart."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from forecasting.core import metrics
from forecasting.core.arrays import Array
from forecasting.core.text import with_unit
from forecasting.papers.claims import Lead, gain
from forecasting.papers.exhibits import Cell, Chart, PaperTable, number_text

ERRORS = {"MAE": metrics.mae, "MSE": metrics.mse, "RMSE": metrics.rmse, "MAPE": metrics.mape}
FLAT_LINE = "Flat line (training mean)"
LEARNT = 0.25  # of the load's swings; a forecast that follows less of them is nearly a flat line


@dataclass(frozen=True, eq=False)
class Forecasts:
    times: Any
    actual: Array
    unit: str
    by_model: Mapping[str, Array]

    def error(self, measure: str, model: str) -> float:
        """One of `ERRORS`, such as "MAE"."""
        return ERRORS[measure](self.actual, self.by_model[model])

    def has_learnt(self, model: str) -> bool:
        """By the slope of its forecast on the actual load, which is 0 for a flat line."""
        seen = np.isfinite(self.actual)
        (variance, covariance), _ = np.cov(self.actual[seen], self.by_model[model][seen])
        return bool(covariance > LEARNT * variance)

    def lead(self, measure: str, model: str, rival: str) -> Lead:
        percent = gain(self.error(measure, model), self.error(measure, rival))
        return Lead(percent, self.has_learnt(rival))

    def leads(self, measure: str, model: str, rivals: Iterable[str]) -> dict[str, Lead]:
        return {f"against {rival}": self.lead(measure, model, rival) for rival in rivals}

    def table(self, title: str, measures: tuple[str, ...] = ("MAE", "RMSE", "MAPE")) -> PaperTable:
        columns = ("Model", *(error_label(measure, self.unit) for measure in measures))
        rows: list[tuple[Cell, ...]] = [
            (model, *(self.error(measure, model) for measure in measures))
            for model in self.by_model
        ]
        return PaperTable(title, columns, rows)

    def chart(self, title: str, models: Iterable[str], steps: slice = slice(None)) -> Chart:
        actual, shown = self.actual[steps], {name: self.by_model[name][steps] for name in models}
        maes = {name: metrics.mae(actual, forecast) for name, forecast in shown.items()}
        best, worst = min(maes, key=maes.__getitem__), max(maes, key=maes.__getitem__)
        missed = f"{number_text(maes[best])} {self.unit}".strip()
        caption = f"{best} misses by {missed} on average"
        if worst != best:
            caption = f"{best} comes closest, missing by {missed} on average; {worst} by "
            caption += number_text(maes[worst])
        series, label = {"Actual": actual, **shown}, with_unit("Load", self.unit)
        return Chart(title, "Time", label, self.times[steps], series, f"{caption}.")


def error_label(measure: str, unit: str) -> str:
    return with_unit(measure, {"MAPE": "%", "MSE": unit and f"{unit}²"}.get(measure, unit))
