"""A weather forecast that is given for one prediction, and is not kept."""

from dataclasses import replace

import numpy as np

from forecasting.core.errors import DataError
from forecasting.data.dataset import Dataset
from forecasting.data.reading import Note, Sources, read_rows
from forecasting.outlook.coverage import known_ahead
from forecasting.study.sources import with_usable


def with_given_weather(data: Dataset, weather: Sources, ahead: range) -> tuple[Dataset, list[Note]]:
    """The data with the values for the positions `ahead`, and what reading them has to say."""
    rows, alerts = read_rows(weather, data)
    positions = data.position(rows.first_day) + np.arange(len(rows.load))
    if not np.isnan(rows.load[positions >= data.end]).all():
        raise DataError("The weather holds new load. Add that with `with_rows`, and fit again.")
    if positions[0] < 0:
        raise DataError("The weather starts before the load does. Give the coming days alone.")
    is_ahead = (positions >= ahead.start) & (positions < ahead.stop)
    usable = {name: rows.factors[name] for name in known_ahead(data) if name in rows.factors}
    if all(np.isnan(factor.values[is_ahead]).all() for factor in usable.values()):
        first, last = (f"{data.time(at):%d %b %Y %H:%M}" for at in (ahead[0], ahead[-1]))
        raise DataError(
            f"The weather has no value from {first} to {last} in a column that is known ahead. "
            f"Those are: {', '.join(known_ahead(data)) or 'none'}."
        )
    notes = list(alerts)
    if unused := [name for name in rows.factors if name not in usable]:
        notes.append(Note(f"Not known ahead in the fit, and so not used: {', '.join(unused)}."))
    no_load = np.full(len(rows.load), np.nan)
    return with_usable(data, replace(rows, load=no_load, factors=usable, rivals={})), notes
