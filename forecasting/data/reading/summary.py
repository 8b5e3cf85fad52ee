"""How files were read, in words and as a table of columns."""

from collections.abc import Iterable, Mapping

import numpy as np
import pandas as pd

from forecasting.core.text import counted
from forecasting.data.dataset import Dataset
from forecasting.data.quality import Finding
from forecasting.data.reading.files.cells import Table
from forecasting.data.reading.tidy_table import tidy
from forecasting.data.reading.times.spacing import duration

MOST_SPANS = 30  # of each kind of fault
MOST_COLUMNS = 40


def facts(data: Dataset) -> dict[str, str]:
    observed = np.flatnonzero(~np.isnan(data.load))
    first, last = _first_and_last(data)
    low, mean, high = (
        f"{f(data.load[observed]):,.6g} {data.unit}".rstrip() for f in (np.min, np.mean, np.max)
    )
    holidays = counted(int(data.calendar.is_holiday(data.dates).sum()), "day")
    found = {
        "Load": f"{data.name}, in {data.unit or 'a unit that is not stated'}",
        "Observed": f"{first} to {last}, {counted(len(observed), 'value')}",
        "Step": duration(data.step_seconds),
        "Range": f"{low} to {high}, mean {mean}, counting any faults",
        "Clock": f"the wall clock of {data.timezone}" if data.timezone else "the file's own",
        "Holidays": holidays if data.calendar.holidays else "none known",
    }
    known = [f.values[data.end :] for f in data.factors.values() if f.known_ahead]
    if known and len(ahead := np.flatnonzero(~np.isnan(known).all(axis=0))):
        found["Known ahead"] = f"to {data.time(data.end + ahead[-1]):%Y-%m-%d %H:%M}"
    return found


def column_table(data: Dataset) -> pd.DataFrame:
    """Each column's role, kind and unit, and how much of the load's span it covers."""
    rows = [(data.name, "load", "", data.unit, data.load)]
    for name, factor in data.factors.items():
        role = "known ahead" if factor.known_ahead else "past only"
        unit = counted(len(factor.categories), "label") if factor.categories else factor.unit
        rows.append((name, role, factor.kind.replace("_", " "), unit, factor.values))
    rows += [
        (name, "published forecast", "", data.unit, values) for name, values in data.rivals.items()
    ]
    span = slice(data.start, data.end)
    return pd.DataFrame(
        [
            (*words, f"{np.floor(1000 * np.isfinite(values[span]).mean()) / 10:g}%")
            for *words, values in rows
        ],
        columns=["column", "role", "kind", "unit", "filled"],
    )


def series_table(series: Mapping[str, Dataset]) -> pd.DataFrame:
    """Each series' span and size, and how many of its values are missing or flagged as faulty."""
    rows = []
    for name, data in series.items():
        observed = np.flatnonzero(~np.isnan(data.load))
        first, last = _first_and_last(data)
        step, mean = duration(data.step_seconds), data.load[observed].mean()
        missing = data.end - data.start - len(observed)
        flagged = len(observed) - data.trusted.sum()
        rows.append((name, first, last, step, mean, data.unit, missing, flagged))
    columns = ["series", "from", "to", "step", "mean", "unit", "missing", "flagged"]
    return pd.DataFrame(rows, columns=columns)


def preview(table: Table) -> pd.DataFrame:
    """A file's first rows and columns, as they are written."""
    columns = list(table.columns.items())[:MOST_COLUMNS]
    return pd.DataFrame({name: cells.to_pandas() for name, cells in columns})


def first_rows(data: Dataset, rows: int = 8) -> pd.DataFrame:
    """The tidy table from the first observed load on."""
    first = data.start
    days = min((first + rows) // data.slots + 1, data.days)
    return tidy(data.between(0, days)).iloc[first : first + rows, :MOST_COLUMNS]


def calendar_table(data: Dataset) -> pd.DataFrame:
    """Holidays and worked weekend days, the latest first, up to a month past the data."""
    calendar = data.calendar
    days = {day: ("holiday", name) for day, name in calendar.holidays.items()}
    days |= dict.fromkeys(calendar.workdays, ("workday", ""))
    last = data.time((data.days + 31) * data.slots).date()
    rows = [(day, f"{day:%A}", *days[day]) for day in sorted(days) if data.first_day <= day < last]
    return pd.DataFrame(rows[::-1], columns=["date", "weekday", "kind", "name"])


def spans_to_see(data: Dataset, found: Iterable[Finding]) -> dict[str, tuple[int, int]]:
    """Ranges of positions by name: all the load, its last weeks, and the days around each fault."""
    first, week = data.start, 7 * data.slots
    spans = {"All of it": (first, data.end), "The last four weeks": (data.end - 4 * week, data.end)}
    for finding in found:
        margin = week * 4 if finding.kind == "level shift" else week // 2
        for start, stop in finding.spans[:MOST_SPANS] if finding.column == "load" else ():
            name = f"{finding.kind.capitalize()} at {start:%Y-%m-%d %H:%M}"
            spans[name] = (data.position(start) - margin, data.position(stop) + margin)
    return {name: (max(start, first), min(stop, data.end)) for name, (start, stop) in spans.items()}


def _first_and_last(data: Dataset) -> list[str]:
    return [f"{data.time(position):%Y-%m-%d %H:%M}" for position in (data.start, data.end - 1)]
