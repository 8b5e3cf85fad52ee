"""A window of a Dataset as a table of factors, derived ones too, that a forecaster could know."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
import pandas as pd

from forecasting.analysis.columns import varying
from forecasting.core.arrays import Array, Indices, Mask
from forecasting.core.errors import HistoryError
from forecasting.data.calendar import Dates, weekdays
from forecasting.data.dataset import Dataset
from forecasting.data.view import view_at

HEATING_BELOW, COOLING_ABOVE = 15.0, 22.0  # °C
DAY_KINDS = ("workday", "Saturday", "Sunday or holiday")
DAY_OFF = "day off"
FEWEST_ROWS = 4
MOST_COLUMNS = 24  # of the file's; a chart of more cannot be read


@dataclass(frozen=True, eq=False)
class FactorTable:
    """Rows in time order, with a trusted load. No column is constant, unless all were."""

    names: tuple[str, ...]
    values: Array  # (rows, columns)
    load: Array
    positions: Indices  # of each row in the Dataset
    sources: Mapping[str, str]  # the file's column behind a name; none for calendar and load

    def keep(self, names: Sequence[str]) -> Self:
        columns = [self.names.index(name) for name in names]
        return replace(self, names=tuple(names), values=self.values[:, columns])

    def rows(self, rows: Indices) -> Self:
        return replace(
            self, values=self.values[rows], load=self.load[rows], positions=self.positions[rows]
        )


def _lag_name(days: int) -> str:
    return f"load, {days} days before" if days > 1 else "load, day before"


def day_kinds(data: Dataset, dates: Dates) -> Indices:
    """Each date's position in `DAY_KINDS`."""
    saturday = (weekdays(dates) == 5) & ~data.calendar.is_holiday(dates)
    return data.calendar.is_day_off(dates) * (2 - saturday)


def hourly_slots(data: Dataset) -> Indices:
    """About one slot an hour: finer rows cost time and tell no more."""
    return np.arange(0, data.slots, max(data.slots // 24, 1))


def _usable_days(data: Dataset, days: range) -> Mask:
    """Days of a window whose load is at least three quarters trusted."""
    return data.trusted.reshape(-1, data.slots)[days].mean(axis=1) >= 0.75


def daily_factors(data: Dataset, days: range, lags: Sequence[int]) -> FactorTable:
    """One row a day, of daily means, as in Paper B."""
    days, columns, sources = _columns(data, days, lags, derived=True)
    means = {name: values.mean(axis=1) for name, values in columns.items()}
    load = data.cleaned.values.reshape(-1, data.slots)[days].mean(axis=1)
    return _table(means, load, np.array(days) * data.slots, _usable_days(data, days), sources)


def hourly_factors(
    data: Dataset, days: range, lags: Sequence[int], *, clock: bool, derived: bool = True
) -> FactorTable:
    """One row an hour, as in Papers A and E. `clock` adds the time of day."""
    days, columns, sources = _columns(data, days, lags, derived=derived)
    slots = hourly_slots(data)
    positions = (np.array(days)[:, None] * data.slots + slots).ravel()
    flat = {name: values[:, slots].ravel() for name, values in columns.items()}
    if clock:
        angle = 2 * np.pi * (positions % data.slots) / data.slots
        flat |= {"time of day, sine": np.sin(angle), "time of day, cosine": np.cos(angle)}
    load = data.cleaned.values[positions]
    return _table(flat, load, positions, data.trusted[positions], sources)


def beyond_calendar(table: FactorTable, data: Dataset, learn: int) -> FactorTable:
    """Take from the load and every column its mean for that time and kind of day.

    Otherwise anything that follows the clock, as sunshine does, passes for a driver of the
    daily shape. The means come from the first `learn` rows.
    """
    table = table.keep([name for name in table.names if name != DAY_OFF or len(table.names) == 1])
    day, slot = np.divmod(table.positions, data.slots)
    both = pd.DataFrame(np.column_stack([table.load, table.values]))
    seen = both.where(pd.Series(both.index < learn), axis=0)
    usual = seen.groupby([slot, day_kinds(data, data.dates[day])]).transform("mean")
    usual = usual.fillna(seen.groupby(slot).transform("mean")).fillna(seen.mean())
    rest = (both - usual).to_numpy()
    rest = rest * (np.ptp(rest, axis=0) > 1e-9 * np.ptp(both.to_numpy(), axis=0))  # rounding
    return replace(table, load=rest[:, 0], values=rest[:, 1:])


def _columns(
    data: Dataset, days: range, lags: Sequence[int], *, derived: bool
) -> tuple[range, dict[str, Array], dict[str, str]]:
    """The days that have their lags, each column as (days, slots), and the columns' sources."""
    reach = max([1, *lags])
    days = range(max(days.start, reach), days.stop)
    if not days:
        raise HistoryError(f"Factors look {reach} days back, so move the window past those.")
    view = view_at(data, days.stop * data.slots, 0)

    def before(values: Array, lag: int) -> Array:
        return values.reshape(-1, data.slots)[days.start - lag : days.stop - lag]

    day_off = view.day_off[days].astype(float)
    added = {DAY_OFF: np.broadcast_to(day_off[:, None], (len(days), data.slots))}
    added |= {_lag_name(lag): before(view.load, lag) for lag in lags}
    columns: dict[str, Array] = {}
    sources: dict[str, str] = {}
    factors = sorted(view.factors.items(), key=lambda item: not item[1].known_ahead)[:MOST_COLUMNS]
    first_temperature = next(
        (name for name, factor in factors if factor.kind == "temperature"), None
    )
    for source, factor in factors:
        lag, suffix = (0, "") if factor.known_ahead else (1, ", day before")
        found = {source: before(factor.values, lag)}
        if derived and source == first_temperature:
            found = _from_temperature(before(factor.celsius, lag)) | found
        for stem, values in found.items():
            name = stem + suffix
            while name in (*columns, *added, *DAY_KINDS, "load"):  # a file may use any name
                name += "′"
            columns[name], sources[name] = values, source
    return days, columns | added, sources


def _from_temperature(celsius: Array) -> dict[str, Array]:
    """Degree hours, at their rate per day, let a linear model see that cold and heat both count."""
    derived = {
        "heating degree hours": 24 * np.maximum(HEATING_BELOW - celsius, 0),
        "cooling degree hours": 24 * np.maximum(celsius - COOLING_ABOVE, 0),
    }
    if np.ptp(celsius, axis=1).any():
        for name, extreme in ("highest", celsius.max(axis=1)), ("lowest", celsius.min(axis=1)):
            derived[f"day's {name} temperature"] = np.broadcast_to(extreme[:, None], celsius.shape)
    return derived


def _table(
    columns: Mapping[str, Array],
    load: Array,
    positions: Indices,
    trusted: Mask,
    sources: Mapping[str, str],
) -> FactorTable:
    if trusted.sum() < FEWEST_ROWS:
        raise HistoryError("This window holds too little observed load. Widen or move it.")
    values = np.column_stack(list(columns.values()))[trusted]
    table = FactorTable(tuple(columns), values, load[trusted], positions[trusted], sources)
    names = [name for name, varies in zip(columns, varying(values), strict=True) if varies]
    return table.keep(names or [DAY_OFF])
