"""From the settings of an analysis page to a method of the pipeline."""

from collections.abc import Collection
from typing import Any

from forecasting.analysis.rfe import RfeSettings
from forecasting.core.errors import HistoryError
from forecasting.core.progress import Progress, silent
from forecasting.core.settings import Settings
from forecasting.data.dataset import Dataset
from forecasting.data.view import view_at
from forecasting.methods.contract import Context
from forecasting.methods.registry import Variant

ATTENDING = "rfe-lstm-attention"


def as_stage(stage: str, settings: Settings, *, skip: Collection[str] = ()) -> dict[str, Any]:
    """The changes that make `settings` a pipeline's `decompose`, `reduce` or `cluster`."""
    values = settings.model_dump(exclude=set(skip))
    return {stage: values.pop("kind")} | {f"{stage}.{name}": v for name, v in values.items()}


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
