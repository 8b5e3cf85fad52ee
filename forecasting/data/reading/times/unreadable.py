"""Rows whose time cannot be read or cannot be true: skipped if few, and refused otherwise."""

import numpy as np
import pandas as pd

from forecasting.core.arrays import Array, Mask
from forecasting.core.errors import DataError
from forecasting.core.text import counted
from forecasting.data.reading.files.cells import (
    Table,
    as_text,
    filled,
)
from forecasting.data.reading.journal import Journal, ReadError, listed, moment
from forecasting.data.reading.tables.time_columns import TimeColumns

EARLIEST, LATEST = (np.datetime64(year, "s").astype(np.int64) for year in ("1900", "2200"))


def check_times(
    table: Table, found: TimeColumns, wall: Array, valid: Mask, journal: Journal
) -> None:
    """A few rows without a time are footers. Many mean that the time was misread."""
    if not valid.all():
        cells = pd.DataFrame(
            {n: as_text(table.columns[n].filter(~valid)).to_pandas() for n in found.used}
        )
        written = cells.dropna(how="all").fillna("")
        garbled = written[written.iloc[:, 0].str.contains(r"\d")]
        if found.clock or found.hour or found.period:
            garbled = garbled[garbled.iloc[:, -1].str.contains(r"\d") | (garbled.iloc[:, -1] == "")]
        examples = [
            " ".join(row).strip() for row in (garbled if len(garbled) else written)[:3].to_numpy()
        ]
        if not valid.any() or len(garbled) > max(5, 0.05 * len(valid)):
            raise ReadError(
                f"In {table.origin}, the time cannot be read in {counted(len(written), 'row')}, "
                f"such as {listed(examples)}.",
                "dates" if journal.options.dates else "time",
            )
        if len(written):
            journal.alert(
                f"Skipped {counted(len(written), 'row')} with no time: {listed(examples)}."
            )
        _note_blank(table, found, ~valid & ~filled(table.columns[found.used[0]]), journal)
    stray = (wall < EARLIEST) | (wall > LATEST)
    if stray.any():
        raise DataError(
            f"{table.origin} has a stray date, {moment(wall[stray][0])}. "
            "Correct or delete that row."
        )


def _note_blank(table: Table, found: TimeColumns, blank: Mask, journal: Journal) -> None:
    others = (cells for name, cells in table.columns.items() if name not in found.used)
    count = max((len(cells.filter(blank).drop_null()) for cells in others), default=0)
    if count:
        journal.alert(f"Skipped {counted(count, 'row')} with values and a blank time.")
