"""A Dataset as one plain table, and as a piece that further files can be laid over."""

import numpy as np
import pandas as pd

from forecasting.data.dataset import Dataset
from forecasting.data.reading.files.header import distinct_names
from forecasting.data.reading.tables.numbers import Column
from forecasting.data.reading.tables.pieces import Piece
from forecasting.data.reading.times.stamps import Stamps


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


def piece_of(dataset: Dataset, rank: int) -> Piece:
    step = int(dataset.step.total_seconds())
    wall = dataset.timestamps.as_unit("s").asi8
    stamps = Stamps(wall, None, dataset.timezone, "start", is_certain=True, step=step)
    others = {n: Column(f.values, f.unit, f.categories) for n, f in dataset.factors.items()}
    others |= {name: Column(values, dataset.unit) for name, values in dataset.rivals.items()}
    load = distinct_names([*others, dataset.name])[-1]
    columns = {load: Column(dataset.load, dataset.unit), **others}
    return Piece(stamps, np.full(len(wall), rank), columns, is_settled=True)
