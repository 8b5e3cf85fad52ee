"""The series of a fleet, ranked by how well they were forecast."""

from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np
import pandas as pd

from forecasting.core.arrays import Array
from forecasting.core.errors import DataError

SUMMARY = ["rank", "series", "method", "MAE", "MAE % of load", "note", "error"]
type Failures = dict[tuple[str, str], str]  # by series and method, which is empty for all of them


def errors_of(actual: Array, forecast: Array) -> dict[str, float]:
    seen = ~np.isnan(actual + forecast)
    if not seen.any():
        return {"MAE": np.nan, "MAE % of load": np.nan}
    mae, size = np.abs(actual - forecast)[seen].mean(), np.abs(actual[seen]).mean()
    return {"MAE": mae, "MAE % of load": 100 * mae / size if size else np.nan}


def ranked(rows: Iterable[Mapping[str, Any]], failures: Failures) -> pd.DataFrame:
    """Easiest first, by error relative to the series' own size; failures last."""
    failed = (
        {"series": name, "method": method or None, "error": why}
        for (name, method), why in failures.items()
    )
    summary = pd.DataFrame([*rows, *failed]).reindex(columns=SUMMARY)
    summary = summary.sort_values("MAE % of load", kind="stable", ignore_index=True)
    ranks = summary.groupby("method", dropna=False)["MAE % of load"].rank(method="first")
    return summary.assign(rank=ranks.astype("Int64"))


def nothing_forecast(failures: Failures) -> DataError:
    """The first failure of a method speaks for all. An unread series may have its own fault."""
    (name, _), why = max(failures.items(), key=lambda failure: bool(failure[0][1]))
    return DataError(f"No series could be forecast. {name}: {why}")
