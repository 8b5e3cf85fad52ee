"""Scramble a raw table after an origin, and demand the same forecast and band."""

import numpy as np
import pandas as pd

import forecasting
from forecasting.data.reading import tidy
from tests.made_up import town


def assert_blind_to_the_future(name, issue_hour=10):
    data = town(32, 120)
    table = tidy(data)
    test_day = data.time(28 * data.slots)
    origin = test_day - pd.Timedelta(hours=-issue_hour % 24)
    # A gap that ends at the origin tempts any filling to look past it.
    gap = table.timestamp.between(origin - pd.Timedelta(hours=4), origin, inclusive="left")
    table.loc[gap, ["load", "price"]] = np.nan
    scrambled, rng = table.copy(), np.random.default_rng(0)
    after_the_horizon = test_day + pd.Timedelta(days=1)
    for column, start in {
        "load": origin,
        "price": origin,
        "temperature": after_the_horizon,
    }.items():
        future = table.timestamp >= start
        scrambled.loc[future, column] = 1.1 * rng.permutation(table.loc[future, column])

    def issued(raw):
        options = {"start": test_day, "days": 1, "issue_time": f"{issue_hour}:00"}
        result = forecasting.backtest(raw, name, backend="serial", **options).require_any()
        return result.table[["timestamp", "origin", "forecast", "q10", "q90"]]

    honest = issued(table)
    assert (honest.origin == origin).all()
    pd.testing.assert_frame_equal(honest, issued(scrambled), check_exact=True)
