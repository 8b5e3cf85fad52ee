"""Labels, and users' text kept as text in a spreadsheet and in a terminal."""

import math
import re
from collections.abc import Callable

import pandas as pd

_FORMULA = re.compile(r"\s*[=+\-@]|[\t\r]")
_CONTROL = re.compile(r"[\x00-\x09\x0b-\x1f\x7f-\x9f]")


def with_unit(name: str, unit: str) -> str:
    return f"{name} ({unit})" if unit else name


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


def decimals(value: float) -> int:
    """How many it takes to show three figures of a value."""
    if not value or not math.isfinite(value):
        return 0
    return min(max(2 - math.floor(math.log10(abs(value))), 0), 6)


def printable(text: object) -> str:
    """Without the control characters that a terminal would obey."""
    return _CONTROL.sub(" ", str(text))


def inert(cell: object) -> object:
    """A cell that a spreadsheet will not run as a formula."""
    return f"'{cell}" if isinstance(cell, str) and _FORMULA.match(cell) else cell


def to_csv(table: pd.DataFrame) -> str:
    """The table without its index, safe to open in a spreadsheet."""
    safe = table.set_axis([inert(name) for name in table.columns], axis="columns")
    for position, kind in enumerate(table.dtypes):
        if kind.kind == "O":
            column = table.iloc[:, position]
            risky = {cell: inert(cell) for cell in column.unique() if inert(cell) is not cell}
            if risky:
                safe.isetitem(position, column.astype(object).replace(risky))
    return str(safe.to_csv(index=False, lineterminator="\n"))


def csv_download(table: pd.DataFrame) -> bytes:
    """With the byte order mark, without which Excel reads UTF-8 in the local code page."""
    return to_csv(table).encode("utf-8-sig")


def table_text(table: pd.DataFrame, *, html: bool = False, trim: bool = False) -> str:
    """With its index, if that has a name. Rows are never wrapped, so that they can be piped.

    `trim` drops the decimals that are zero all down a column, as in one that was rounded.
    """
    shown = table.reset_index() if table.index.name else table
    formats = {name: _format(column, trim) for name, column in shown.select_dtypes(float).items()}
    write = shown.to_html if html else shown.to_string
    return str(write(index=False, formatters=formats, na_rep="-"))


def _format(column: pd.Series, trim: bool) -> Callable[[float], str]:
    """The same decimals down a column: four figures of its smaller values."""
    places = decimals(column[column != 0].abs().quantile(0.25)) + 1
    while trim and places and column.round(places - 1).equals(column):
        places -= 1
    return lambda value: f"{value:.{places}f}"
