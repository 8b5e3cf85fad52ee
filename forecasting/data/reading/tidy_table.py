"""A Dataset as one plain table."""

import numpy as np
import pandas as pd

from forecasting.data.dataset import Dataset
from forecasting.data.reading.files.cells import distinct_names


def tidy(dataset: Dataset) -> pd.DataFrame:
    """`timestamp`, `load`, the factors, any published forecasts, and `holiday`.

    Stamps are starts on the wall clock. Values are as observed, and empty where they were not.
    `workday` is added where weekend days are worked.
    """
    columns: list[tuple[str, object]] = [("timestamp", dataset.timestamps), ("load", dataset.load)]
    for name, factor in dataset.factors.items():
        codes = np.nan_to_num(factor.values, nan=-1).astype(int) if factor.categories else None
        labels = np.array([*factor.categories, None], dtype=object)
        columns.append((name, factor.values if codes is None else labels[codes]))
    columns += dataset.rivals.items()
    calendar, dates = dataset.calendar, dataset.dates
    if calendar.holidays:
        columns.append(("holiday", calendar.is_holiday(dates).repeat(dataset.slots).astype(int)))
    if calendar.is_make_up_workday(dates).any():
        columns.append(("workday", (~calendar.is_day_off(dates)).repeat(dataset.slots).astype(int)))
    names = distinct_names([name for name, _ in columns])
    return pd.DataFrame({name: values for name, (_, values) in zip(names, columns, strict=True)})
