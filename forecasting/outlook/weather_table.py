"""The coming days' weather as short tables that can be typed into."""

from dataclasses import replace
from datetime import timedelta
from math import ceil

import numpy as np
import pandas as pd

from forecasting.core.arrays import Array, Indices
from forecasting.core.errors import SettingError
from forecasting.data.cleaning import POSSIBLE
from forecasting.data.dataset import Dataset
from forecasting.data.merge import Rows
from forecasting.outlook.coverage import BRIDGED_GAP, LOOSE_END
from forecasting.outlook.request import Request, origin_and_schedule
from forecasting.outlook.weather_error import is_daily
from forecasting.outlook.what_if import adjustable

ROW_EVERY = timedelta(hours=3)
SHAPE_DAYS = 28


def daily_table(data: Dataset, request: Request) -> pd.DataFrame:
    """A row for each day ahead: each factor's high and low, or its one value if it is daily."""
    origin, data = _widened(data, request)
    days, columns = slice(origin // data.slots, None), {}
    for name in adjustable(data):
        values = pd.DataFrame(data.factors[name].values.reshape(-1, data.slots)[days])
        values[values.iloc[:, -1 - LOOSE_END // data.step :].isna().all(axis=1)] = np.nan
        if is_daily(data.factors[name], origin, data.slots):
            columns[name] = values.mean(axis=1)
        else:
            columns |= {f"{name}, high": values.max(axis=1), f"{name}, low": values.min(axis=1)}
    dates = pd.to_datetime(data.dates[days])
    return pd.DataFrame(columns, index=range(len(dates))).set_axis(dates)


def hourly_table(data: Dataset, request: Request) -> pd.DataFrame:
    """A row for every three hours ahead, for the factors that change within a day."""
    origin, data = _widened(data, request)
    every = max(ROW_EVERY // data.step, 1)
    rows = np.unique(np.arange(origin - origin % every, len(data.load), every).clip(min=origin))
    names = [n for n in adjustable(data) if not is_daily(data.factors[n], origin, data.slots)]
    columns = {name: data.factors[name].values[rows] for name in names}
    return pd.DataFrame(columns, index=data.timestamps[rows])


def from_daily(data: Dataset, request: Request, typed: pd.DataFrame) -> Rows:
    """A day's high and low stretch the forecast that was there, or else the recent days' shape."""
    shown = daily_table(data, request)
    origin, data = _widened(data, request)
    curves: dict[str, Array] = {}
    for name in adjustable(data):
        own = [name] if name in shown else [f"{name}, high", f"{name}, low"]
        edited = _edited(data, name, shown[own], typed[own], "%a %d %b").any(axis=1)
        for day in typed.index[edited]:
            high, low = typed.loc[day, own].to_numpy(float)[[0, -1]]
            if not high >= low:
                raise SettingError(f"Give {name} on {day:%a %d %b} a high, and a low below it.")
            start = data.position(day)
            curve = curves.setdefault(name, np.full(len(data.load), np.nan))
            shape = _shape(data, name, start, origin)
            curve[start : start + data.slots] = low + (high - low) * shape
    return _rows(data, origin, curves)


def from_hourly(data: Dataset, request: Request, typed: pd.DataFrame) -> Rows:
    """Values are joined by straight lines, which keep the detail of a forecast that was there."""
    shown = hourly_table(data, request)
    origin, data = _widened(data, request)
    rows = np.array([data.position(moment) for moment in shown.index])
    curves: dict[str, Array] = {}
    for name in shown:
        edited = _edited(data, name, shown[[name]], typed[[name]], "%a %d %b, %H:%M")[:, 0]
        values, old = typed[name].to_numpy(float, na_value=np.nan), data.factors[name].values
        given = ~np.isnan(values)
        for day in np.unique(rows[edited] // data.slots):
            steps = np.arange(max(day * data.slots, origin), (day + 1) * data.slots)
            gaps = np.diff([steps[0], *rows[given & np.isin(rows, steps)], steps[-1]])
            if gaps.max() > BRIDGED_GAP // data.step:
                raise SettingError(
                    f"{name} on {data.time(steps[0]):%a %d %b} has too few values for a curve. "
                    "Give one at least every six hours, or the day's high and low."
                )
            curve = curves.setdefault(name, np.full(len(data.load), np.nan))
            curve[steps] = _through(steps, rows[given], values[given], old)
    return _rows(data, origin, curves)


def _widened(data: Dataset, request: Request) -> tuple[int, Dataset]:
    origin, schedule = origin_and_schedule(data, request)
    return origin, data.between(0, ceil((origin + schedule.horizon) / data.slots))


def _edited(
    data: Dataset, name: str, shown: pd.DataFrame, typed: pd.DataFrame, stamp: str
) -> np.ndarray:
    """Which of a factor's cells were changed. One that was cleared or is impossible is refused."""
    old, new = (table.to_numpy(float, na_value=np.nan) for table in (shown, typed))
    factor, edited = data.factors[name], ~np.isclose(old, new, rtol=0, atol=1e-9, equal_nan=True)
    low, high = POSSIBLE.get(factor.unit) or POSSIBLE.get(factor.kind) or (-np.inf, np.inf)
    for row, column in np.argwhere(edited):
        cell, value = f"{shown.columns[column]} on {shown.index[row]:{stamp}}", new[row, column]
        if np.isnan(value):
            raise SettingError(
                f"{cell} was cleared, and an empty cell erases nothing. Type a value, or undo "
                "the change that brought it."
            )
        if not (low <= value <= high and np.isfinite(value)):
            raise SettingError(f"{cell} cannot be {value:g} {factor.unit}".rstrip() + ".")
    return edited


def _shape(data: Dataset, name: str, start: int, origin: int) -> Array:
    """The course of a day, from 0 at its low to 1 at its high."""
    values = data.factors[name].values
    shape = values[start : start + data.slots]
    if not np.ptp(shape) > 0:  # as when some of it is missing
        days = data.cleaned_factors[name].values.reshape(-1, data.slots)[: origin // data.slots]
        shape = days[-SHAPE_DAYS:].mean(axis=0)
    return (shape - shape.min()) / (np.ptp(shape) or 1)


def _through(steps: Indices, rows: Indices, typed: Array, old: Array) -> Array:
    moved = old[steps] + np.interp(steps, rows, np.nan_to_num(typed - old[rows]))
    moved[np.isin(steps, rows)] = typed[np.isin(rows, steps)]
    return np.where(np.isnan(moved), np.interp(steps, rows, typed), moved)


def _rows(data: Dataset, origin: int, curves: dict[str, Array]) -> Rows:
    """From the origin's day on. What was observed before the origin is left alone."""
    if not curves:
        raise SettingError("Nothing in the table was changed.")
    start = origin - origin % data.slots
    for name, curve in curves.items():
        if not is_daily(data.factors[name], origin, data.slots):
            curve[:origin] = np.nan
    factors = {n: replace(data.factors[n], values=curve[start:]) for n, curve in curves.items()}
    empty = np.full(len(data.load) - start, np.nan)
    return Rows(data.time(start).date(), data.step, empty, factors)
