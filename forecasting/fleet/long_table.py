"""One table for many series, made in one go. A frame for each would cost more than its forecast."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from itertools import groupby
from typing import Any

import numpy as np
import pandas as pd

from forecasting.data.clock import to_zone
from forecasting.data.dataset import Dataset


@dataclass(frozen=True, eq=False)
class Block:
    """Some rows of one series, on the wall clock. A column may be one value for all of them."""

    timezone: str | None
    columns: Mapping[str, Any]


def stamps(data: Dataset, positions: np.ndarray) -> np.ndarray:
    return np.datetime64(data.first_day, "us") + positions * np.timedelta64(data.step)


def long_table(
    blocks: Iterable[Block], finish: Callable[[pd.DataFrame, str | None], pd.DataFrame] = to_zone
) -> pd.DataFrame:
    """`finish` gets the rows of each time zone."""
    tables = []
    for zone, group in groupby(blocks, lambda block: block.timezone):
        parts = [block.columns for block in group]
        sizes = [len(part["timestamp"]) for part in parts]
        columns = {name: _joined([part[name] for part in parts], sizes) for name in parts[0]}
        tables.append(finish(pd.DataFrame(columns), zone))
    return pd.concat(tables, ignore_index=True) if tables else pd.DataFrame()


def _joined(values: list[Any], sizes: list[int]) -> Any:
    if isinstance(values[0], str):
        return pd.array(values, "str").repeat(sizes)
    return np.concatenate(list(map(np.broadcast_to, values, sizes, strict=True)))
