"""Why was that day missed? Compare and Studies both ask."""

from datetime import date, datetime

from forecasting.core.arrays import Array
from forecasting.dashboard import display, jobs
from forecasting.data.dataset import Dataset
from forecasting.methods.registry import Variant
from forecasting.outlook.miss import explain_miss
from forecasting.reports.forecast.miss import miss_chart, miss_table

TITLE = "Why was that day missed?"


def show(
    data: Dataset, variant: Variant | None, origin: datetime, forecast: Array, day: date, seed: int
) -> None:
    variant = None if variant and variant.missing else variant
    question = (data, variant, data.position(origin), forecast, day, seed)
    if miss := jobs.run("miss", explain_miss, *question, label="Forecasting that day again"):
        display.chart(*miss_chart(miss, data.unit), key="miss", data=miss_table(miss))
