"""Made-up sets of series that share their weather."""

import numpy as np
import pandas as pd

from tests.made_up import town

NAMES = ("North", "South", "East")


def feeders(days=50, *, total=None, ahead=1, seed=0, shared_noise=0.0):
    """A wide table. Its last `ahead` days hold the weather alone."""
    data, rng = town(days + ahead), np.random.default_rng(seed)
    common = shared_noise * rng.normal(size=days + ahead).repeat(24)
    loads = {
        name: size * (data.load + common + rng.normal(0, 20, len(data.load)))
        for name, size in zip(NAMES, (1, 0.5, 0.1), strict=True)
    }
    table = pd.DataFrame({"timestamp": data.timestamps, **loads}).round(dict.fromkeys(NAMES, 2))
    if total:
        table[total] = table[list(NAMES)].sum(axis=1)
    table.iloc[days * 24 :, 1:] = np.nan
    return table.assign(temperature=data.factors["temperature"].values.round(2))


def long(table):
    rows = table.melt(["timestamp", "temperature"], var_name="feeder", value_name="load")
    return rows[["timestamp", "feeder", "load", "temperature"]]


def gaps(table, total, keys=("timestamp",)):
    """In each row, the total's forecast less the sum of the other series'."""
    wide = table.pivot(index=list(keys), columns="series", values="forecast")
    return (wide[total] - wide.drop(columns=total).sum(axis=1)).abs()
