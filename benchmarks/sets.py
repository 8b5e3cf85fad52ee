"""The benchmark sets of a data folder, as listed in its `benchmark/peers.csv`."""

from collections.abc import Iterator
from pathlib import Path

import pandas as pd

from forecasting.data.dataset import Dataset
from forecasting.data.reading import ReadOptions, read
from forecasting.evaluation.plan import Plan

LAST_MONTH = Plan(days=28)


def benchmark_sets(folder: Path) -> Iterator[tuple[str, Dataset]]:
    """Each set by name. Every column after the load is known ahead."""
    for row in pd.read_csv(folder / "benchmark/peers.csv", keep_default_na=False).itertuples():
        file = folder / f"benchmark/{row.set}.csv"
        known = list(pd.read_csv(file, nrows=0).columns[2:])
        options = ReadOptions().changed(known=known, country=row.country or None)
        yield row.set, read([file], options).dataset
