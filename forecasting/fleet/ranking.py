"""The series of a fleet, ranked by how well they were forecast."""

from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np
import pandas as pd

from forecasting.core.arrays import Array

SUMMARY = ["rank", "series", "method", "MAE", "MAE % of load", "note", "error"]


def errors_of(actual: Array, forecast: Array) -> dict[str, float]:
    seen = ~np.isnan(actual + forecast)
    if not seen.any():
        return {"MAE": np.nan, "MAE % of load": np.nan}
    mae, size = np.abs(actual - forecast)[seen].mean(), np.abs(actual[seen]).mean()
    return {"MAE": mae, "MAE % of load": 100 * mae / size if size else np.nan}


def ranked(rows: Iterable[Mapping[str, Any]]) -> pd.DataFrame:
    """Easiest first, by error relative to the series' own size; failures last."""
    summary = pd.DataFrame(rows).reindex(columns=SUMMARY)
    summary = summary.sort_values("MAE % of load", kind="stable", ignore_index=True)
    ranks = summary.groupby("method", dropna=False)["MAE % of load"].rank(method="first")
    return summary.assign(rank=ranks.astype("Int64"))
