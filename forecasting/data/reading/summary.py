"""How files were read, in words and as a table of columns."""

import numpy as np
import pandas as pd

from forecasting.data.dataset import Dataset
from forecasting.data.reading.journal import counted
from forecasting.data.reading.spacing import duration


def facts(data: Dataset) -> dict[str, str]:
    observed = np.flatnonzero(~np.isnan(data.load))
    first, last = (f"{data.time(position):%Y-%m-%d %H:%M}" for position in observed[[0, -1]])
    low, mean, high = (f"{f(data.load[observed]):,.6g}" for f in (np.min, np.mean, np.max))
    holidays = counted(int(data.calendar.is_holiday(data.dates).sum()), "day")
    found = {
        "Load": f"{data.name}, in {data.unit or 'a unit that is not stated (--unit)'}",
        "Observed": f"{first} to {last}, {counted(len(observed), 'value')}",
        "Step": duration(int(data.step.total_seconds())),
        "Range": f"{low} to {high}, mean {mean}",
        "Clock": f"the wall clock of {data.timezone}" if data.timezone else "the file's own",
        "Holidays": holidays if data.calendar.holidays else "none known (--country)",
    }
    known = [f.values[data.end :] for f in data.factors.values() if f.known_ahead]
    ahead = max(
        (int(at[-1]) for v in known if len(at := np.flatnonzero(~np.isnan(v)))), default=None
    )
    if ahead is not None:
        found["Known ahead"] = f"to {data.time(data.end + ahead):%Y-%m-%d %H:%M}"
    return found


def column_table(data: Dataset) -> pd.DataFrame:
    """Each column's role, kind and unit, and how much of the load's span it covers."""
    rows = [(data.name, "load", "", data.unit, data.load)]
    for name, factor in data.factors.items():
        role = "known ahead" if factor.known_ahead else "past only"
        unit = counted(len(factor.categories), "label") if factor.categories else factor.unit
        rows.append((name, role, factor.kind.replace("_", " "), unit, factor.values))
    rows += [
        (name, "rival forecast", "", data.unit, values) for name, values in data.rivals.items()
    ]
    span = slice(int(np.argmin(np.isnan(data.load))), data.end)
    return pd.DataFrame(
        [
            (*words, f"{np.floor(1000 * np.isfinite(values[span]).mean()) / 10:g}%")
            for *words, values in rows
        ],
        columns=["column", "role", "kind", "unit", "filled"],
    )
