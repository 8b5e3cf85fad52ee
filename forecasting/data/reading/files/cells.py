"""Cells as they come out of a file. Columns are Arrow arrays, mostly of text; blanks are null."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import date, datetime, time, timedelta
from itertools import islice, zip_longest
from typing import Literal, Self

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from forecasting.core.arrays import Array, Indices, Mask

type Cells = pa.Array
BATCH_CELLS = 500_000  # Python's strings are large, so only so many exist at a time
GOLDEN_RATIO = 0.6180339887  # its multiples spread evenly, and never repeat
# A spreadsheet holds a time of day as a moment of its first day, and 24:00 as its second day.
DAYS_IN_A_TIME = {"1899-12-30": 0, "1899-12-31": 0, "1900-01-01": 1, "1904-01-02": 1}


@dataclass(frozen=True)
class Origin:
    """A file, or one sheet or member of it."""

    name: str
    container: str = ""  # the workbook or zip that holds it
    is_sheet: bool = False

    def __str__(self) -> str:
        return f"{self.container}, {'sheet ' * self.is_sheet}{self.name}".removeprefix(", ")


@dataclass(frozen=True)
class Sheet:
    """Everything in a sheet or text file, with its titles and footers."""

    origin: Origin
    columns: Sequence[Cells]
    separator: str = ""
    widths: Sequence[int] = ()  # fields in each of the first lines, if lines differ

    def row(self, at: int) -> list[str]:
        return [(cells[at].as_py() or "").strip(' \t"\ufeff') for cells in self.columns]


@dataclass(frozen=True)
class Stated:
    """What a file says about itself, outside its table."""

    clock: str | None = None  # the zone or offset in which its stamps are written
    zone: str | None = None  # the zone of the place
    marks: Literal["start", "end"] | None = None
    load_unit: str = ""
    load_scale: float = 1  # the size of one count, in that unit
    temperature_unit: str = ""
    counts_from_1904: bool = False


@dataclass(frozen=True)
class Table:
    """Named columns of equal length."""

    origin: Origin
    columns: Mapping[str, Cells]
    legend: Mapping[str, str] = field(default_factory=dict)  # a column's unit or description
    separator: str = ""
    rows: Indices | None = None  # if it was reshaped, the row that each row came from
    stated: Stated = field(default_factory=Stated)

    def __len__(self) -> int:
        return len(next(iter(self.columns.values())))

    def head(self, rows: int) -> Self:
        """A copy, which does not keep the whole file in memory."""
        first = np.arange(min(rows, len(self)))
        return replace(
            self, columns={name: cells.take(first) for name, cells in self.columns.items()}
        )


def distinct_names(names: Sequence[str]) -> list[str]:
    taken: dict[str, None] = {}
    for position, name in enumerate(names, 1):
        base = name = " ".join(name.split()) or f"column {position}"
        copy = 1
        while name in taken:
            copy += 1
            name = f"{base} ({copy})"
        taken[name] = None
    return list(taken)


def is_text(cells: Cells) -> bool:
    return bool(pa.types.is_string(cells.type))


def as_text(cells: Cells) -> Cells:
    """Trimmed text, with full-width characters and odd spaces made plain."""
    if pa.types.is_timestamp(cells.type) and cells.type.tz:
        # Arrow would look the zone up in the system's database, which Windows may lack.
        cells = pa.array(cells.to_pandas().astype("string[python]"))
    text = cells.cast(pa.string())
    if not pc.all(pc.string_is_ascii(text), min_count=0).as_py():
        text = pc.utf8_normalize(text, "NFKC")
    text = pc.utf8_trim(text, " \t\r\n\"'=\ufeff\u200b")
    return pc.if_else(pc.equal(text, ""), None, text)


def without_zone(cells: Cells) -> Cells:
    """Timestamps as their own wall clock shows them. Other cells stay as they are."""
    is_aware = pa.types.is_timestamp(cells.type) and cells.type.tz
    return pa.array(cells.to_pandas().dt.tz_localize(None)) if is_aware else cells


def sample(cells: Cells, size: int = 60) -> list[str]:
    """Filled cells from the top and from all over; an even stride could hit one hour only."""
    filled = cells.drop_null()
    if len(filled) > size:
        spread = (np.arange(size * 2 // 3) * GOLDEN_RATIO % 1 * len(filled)).astype(int)
        filled = filled.take(np.concatenate([np.arange(size // 3), spread]))
    return [cell for cell in as_text(filled).to_pylist() if cell]


def is_measured(cells: Cells) -> bool:
    """Fractions that vary, unlike a count of hours or an identifier, whatever the column's name."""
    return len({cell for cell in sample(cells) if re.fullmatch(r"-?\d+[.,]\d*[1-9]\d*", cell)}) > 20


def matches(text: Cells, pattern: str) -> Mask:
    found = pc.match_substring_regex(text, pattern).fill_null(False)
    return np.asarray(found.to_numpy(zero_copy_only=False))


def filled(cells: Cells) -> Mask:
    return np.asarray(cells.is_valid().to_numpy(zero_copy_only=False))


def floats(cells: Cells) -> Array:
    return np.asarray(cells.cast(pa.float64(), safe=False).to_numpy(zero_copy_only=False))


def encoded(text: Cells) -> tuple[Indices, list[str]]:
    """The distinct cells, and each row's position among them: -1 for a blank."""
    coded = text.dictionary_encode()
    return coded.indices.fill_null(-1).to_numpy(), coded.dictionary.to_pylist()


def looked_up(codes: Indices, values: Iterable[float]) -> Array:
    """A value for each row from one for each distinct cell: NaN for a blank."""
    return np.array([*values, np.nan], dtype=float)[codes]


def text_columns(rows: Iterable[Sequence[str | None]], width: int) -> list[Cells]:
    """Rows of any length up to `width`, turned into columns."""
    chunks: list[list[Cells]] = [[] for _ in range(width)]
    rows = iter(rows)
    while batch := list(islice(rows, BATCH_CELLS // max(width, 1))):
        for chunk, cells in zip_longest(chunks, zip_longest(*batch)):
            chunk.append(pa.array(cells or [None] * len(batch), pa.string()))
    columns = [pa.concat_arrays(chunk) for chunk in chunks if chunk]
    return [pc.if_else(pc.equal(column, ""), None, column) for column in columns]


def cell_text(value: object) -> str | None:
    """A typed cell as text that can be read in only one way."""
    if isinstance(value, float):
        text = repr(float(value)).removesuffix(".0")
        return text + "0" * (text[-4:-3] == ".")  # 1.234 might be taken for thousands
    if isinstance(value, date) and (days := DAYS_IN_A_TIME.get(str(value)[:10])) is not None:
        clock = value if isinstance(value, datetime) else time()
        value = timedelta(days, clock.hour * 3600 + clock.minute * 60)
    if isinstance(value, time):
        value = datetime.combine(datetime.min, value, None) - datetime.min
    if isinstance(value, timedelta):
        minutes, seconds = divmod(round(value.total_seconds()), 60)
        return f"{minutes // 60:02}:{minutes % 60:02}:{seconds:02}"
    return None if value is None else str(value)
