"""Files as publishers and people save them, turned into a Dataset.

sources, text, header   bytes into tables of named cells
layouts, time_columns   one row for each time, and the columns that tell it
stamps, numbers         cells into times and values: a Piece for each series
roles                   which column is the load
timeline, tracks        onto the local wall clock, then onto the grid
assembly                the Dataset
"""

from forecasting.data.reading.journal import Question
from forecasting.data.reading.options import ReadOptions
from forecasting.data.reading.reader import Reading, Source, Sources, read, read_each
from forecasting.data.reading.sources import Upload
from forecasting.data.reading.tidy_table import tidy

__all__ = [
    "Question", "ReadOptions", "Reading", "Source", "Sources", "Upload",
    "read", "read_each", "tidy",
]  # fmt: skip
