"""From the settings of an analysis page to a method of the pipeline."""

from collections.abc import Collection
from typing import Any

from forecasting.analysis.factors import FactorTable
from forecasting.analysis.rfe import RfeSettings
from forecasting.core.errors import HistoryError
from forecasting.core.progress import Progress, silent
from forecasting.core.settings import Settings
from forecasting.data.dataset import Dataset
from forecasting.data.view import view_at
from forecasting.methods.contract import Context
from forecasting.methods.registry import Variant

ATTENDING = "rfe-lstm-attention"
# The pipeline's names for the factors that the analysis pages derive.
INPUT_NAMES = {
    "heating degree hours": "heating degrees",
    "cooling degree hours": "cooling degrees",
    "load, day before": "load a day before",
    "load, 7 days before": "load a week before",
}


def as_stage(stage: str, settings: Settings, *, skip: Collection[str] = ()) -> dict[str, Any]:
    """The changes that make `settings` a pipeline's `decompose`, `reduce` or `cluster`."""
    values = settings.model_dump(exclude=set(skip))
    return {stage: values.pop("kind")} | {f"{stage}.{name}": v for name, v in values.items()}


def as_inputs(
    data: Dataset, table: FactorTable, left_out: Collection[str]
) -> tuple[list[str], list[str]]:
    """The pipeline's inputs that these factors stand for, and the factors that have none.

    The pipeline has one temperature, the mean of those known ahead, so it goes only with them all.
    """
    thermometers = {
        name
        for name, factor in data.factors.items()
        if factor.kind == "temperature" and factor.known_ahead and name in table.names
    }
    inputs, unmatched = [], []
    for name in left_out:
        source = table.sources.get(name)
        if name in thermometers and thermometers <= set(left_out):
            inputs.append("temperature")
        elif name in INPUT_NAMES and name != source:
            inputs.append(INPUT_NAMES[name])
        elif source and name not in thermometers and name in (source, f"{source}, day before"):
            inputs.append(source)
        else:
            unmatched.append(name)
    return list(dict.fromkeys(inputs)), unmatched


def attention_weights(
    data: Dataset, days: range, ranker: RfeSettings, progress: Progress = silent
) -> dict[str, float]:
    """Train Paper E's system on a window, and read its mean attention to each factor it kept."""
    method = Variant(ATTENDING, ATTENDING, as_stage("reduce", ranker)).method
    if len(days) < method.days_needed():
        raise HistoryError(f"The network needs a window of at least {method.days_needed()} days.")
    window = data.between(days.start, days.stop)
    view = view_at(window, len(window.load), data.slots)
    return dict(method.fit(view, Context(progress=progress)).findings["attention"])
