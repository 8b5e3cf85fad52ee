"""The time of day, from a column of its own: as text, or as a number such as 930 or 9.5."""

import re

import numpy as np
import pyarrow as pa

from forecasting.data.clock import DAY_SECONDS, HOUR
from forecasting.data.reading.files.cells import (
    Table,
    sample,
)
from forecasting.data.reading.journal import (
    Journal,
)
from forecasting.data.reading.tables.numbers import unscaled_numbers
from forecasting.data.reading.times.dates import (
    Moments,
    read_clocks,
    read_dates,
)


def times_of_day(table: Table, name: str, journal: Journal) -> Moments:
    cells = table.columns[name]
    if pa.types.is_timestamp(cells.type):
        return read_dates(cells, journal, np.zeros(0))
    if not all(re.fullmatch(r"[\d.,e-]+", cell) for cell in sample(cells)):
        return read_clocks(cells)
    numbers = unscaled_numbers(table, name, Journal(journal.options))
    if np.isnan(numbers).all() or any(re.search(r"\d-", cell) for cell in sample(cells)):
        return read_clocks(cells)
    highest = np.nanmax(numbers)
    if highest <= 1:  # a spreadsheet's fraction of a day
        seconds = numbers * DAY_SECONDS
    elif highest > 25:  # 930 is 09:30
        numbers = numbers / 100 if highest > 2500 else numbers
        seconds = numbers // 100 * HOUR + numbers % 100 * 60
    elif np.nanmax(numbers % 1) > 0.59 or np.allclose(numbers[numbers >= 0] * 2 % 1, 0):
        seconds = numbers * HOUR  # 9.5
    else:
        seconds = numbers // 1 * HOUR + numbers % 1 * 6000  # 9.30
    return Moments(np.zeros(len(numbers)), np.round(seconds))
