"""Files as publishers and people save them, turned into a Dataset.

files    bytes into tables of named cells
tables   tables into timed columns of numbers: a Piece for each series
times    cells into stamps, and stamps onto the local wall clock
series   which column is the load, and the way onto the Dataset's grid
"""

from forecasting.data.read_options import ReadOptions
from forecasting.data.reading.files.sources import Upload
from forecasting.data.reading.journal import Note, Question, ReadError
from forecasting.data.reading.many_series import read_all, read_each
from forecasting.data.reading.reader import Reading, Source, Sources, read, read_rows
from forecasting.data.reading.tidy_table import tidy

__all__ = [
    "Note", "Question", "ReadError", "ReadOptions", "Reading", "Source", "Sources", "Upload",
    "read", "read_all", "read_each", "read_rows", "tidy",
]  # fmt: skip
