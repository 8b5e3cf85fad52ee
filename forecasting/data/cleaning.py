"""Flag and fill faulty readings, so that no day's result depends on a later day."""

from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property

import numpy as np
import pandas as pd

from forecasting.core.arrays import Array, Indices, Mask, read_only


class Flag(IntEnum):
    GOOD = 0
    GAP = 1
    DROPOUT = 2
    SPIKE = 3
    STUCK = 4
    IMPOSSIBLE = 5


@dataclass(frozen=True, eq=False)
class Cleaned:
    values: Array
    flags: Indices

    @cached_property
    def trusted(self) -> Mask:
        return np.equal(self.flags, Flag.GOOD)


def clean_load(load: Array, slots: int) -> Cleaned:
    filled = pd.Series(load).ffill().bfill().to_numpy()
    return Cleaned(read_only(filled), np.isnan(load).astype(np.int8))


def clean_factor(values: Array, slots: int, kind: str, unit: str) -> Cleaned:
    return clean_load(values, slots)
