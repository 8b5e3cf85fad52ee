"""The coming days' weather as a short table that can be typed into."""

from dataclasses import replace
from datetime import timedelta

import numpy as np
import pandas as pd

from forecasting.core.arrays import Array
from forecasting.data.dataset import Dataset
from forecasting.outlook.outlook import Request, origin_and_schedule
from forecasting.outlook.weather_error import is_daily
from forecasting.outlook.what_if import adjustable

ROW_EVERY = timedelta(hours=3)


def weather_table(data: Dataset, request: Request) -> pd.DataFrame:
    """The known-ahead factors over the horizon: every three hours, or daily if they all are."""
    origin, schedule = origin_and_schedule(data, request)
    stop = -(-(origin + schedule.horizon) // data.slots)
    data, names = data.between(0, max(stop, data.days)), adjustable(data)
    daily = all(is_daily(data.factors[name], origin, data.slots) for name in names)
    every = data.slots if daily else max(ROW_EVERY // data.step, 1)
    rows = np.unique(np.arange(origin - origin % every, stop * data.slots, every).clip(min=origin))
    columns = {name: data.factors[name].values[rows] for name in names}
    return pd.DataFrame(columns, index=data.timestamps[rows])


def with_weather(data: Dataset, table: pd.DataFrame) -> Dataset:
    """The data with an edited table's values, joined by straight lines. Blank days stay blank."""
    rows = np.array([data.position(moment) for moment in table.index])
    stop = rows[-1] // data.slots + 1
    data = data.between(0, stop) if stop > data.days else data
    factors = {}
    for name in table:
        factor, typed = data.factors[name], table[name].to_numpy(dtype=float, na_value=np.nan)
        given = np.isfinite(typed)
        edited = given & (typed != factor.values[rows])
        values, daily = factor.values.copy(), is_daily(factor, rows[0], data.slots)
        for day in np.unique(rows[edited] // data.slots):
            steps = np.arange(day * data.slots, (day + 1) * data.slots)
            if daily:
                values[steps] = typed[edited & (rows // data.slots == day)].mean()
            else:
                steps = steps[steps >= rows[0]]
                values[steps] = _through(steps, rows[given], typed[given], factor.values)
        factors[name] = replace(factor, values=values)
    return data.with_factors(factors)


def _through(steps: np.ndarray, rows: np.ndarray, typed: Array, old: Array) -> Array:
    """A curve through the typed values that keeps the old one's detail, where there was one."""
    moved = old[steps] + np.interp(steps, rows, np.nan_to_num(typed - old[rows]))
    moved[np.isin(steps, rows)] = typed[np.isin(rows, steps)]
    return np.where(np.isnan(moved), np.interp(steps, rows, typed), moved)
