"""The benchmark sets of a data folder, as listed in its `benchmark/peers.csv`."""

from collections.abc import Iterator
from pathlib import Path

import pandas as pd

from forecasting.data.dataset import Dataset
from forecasting.data.reading import ReadOptions, read
from forecasting.evaluation.plan import Plan

LAST_MONTH = Plan(days=28)


def peer_figures(folder: Path) -> pd.DataFrame:
    """A row for each set: its test days, its country, and the peers' errors on those days."""
    return pd.read_csv(folder / "benchmark/peers.csv", keep_default_na=False, index_col="set")


def benchmark_sets(folder: Path) -> Iterator[tuple[str, Dataset]]:
    """Each set by name. Every column after the load is known ahead."""
    for name, row in peer_figures(folder).iterrows():
        file = folder / f"benchmark/{name}.csv"
        known = list(pd.read_csv(file, nrows=0).columns[2:])
        options = ReadOptions().changed(known=known, country=row.country or None)
        yield name, read([file], options).dataset
