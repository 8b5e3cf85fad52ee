"""Tables as the sheets of an Excel workbook."""

import io
from collections.abc import Mapping
from typing import Any

import pandas as pd
import xlsxwriter

from forecasting.core.errors import SettingError

# Users' text is written as text, whatever it looks like.
LITERAL = {"strings_to_formulas": False, "strings_to_urls": False, "in_memory": True}
MOST_ROWS = 2**20 - 1  # under the heading; Excel has no more


def to_xlsx(sheets: Mapping[str, pd.DataFrame]) -> bytes:
    """A sheet for each table, without its index."""
    if (rows := max(map(len, sheets.values()))) > MOST_ROWS:
        raise SettingError(f"{rows:,} rows do not fit in an Excel sheet. Write CSV or Parquet.")
    content = io.BytesIO()
    with xlsxwriter.Workbook(content, LITERAL) as book:
        for name, table in sheets.items():
            _add_sheet(book, name, _on_the_wall_clock(table))
    return content.getvalue()


def _on_the_wall_clock(table: pd.DataFrame) -> pd.DataFrame:
    """Excel's times have no zone, so the offset of `timestamp` gets a column of its own."""
    zoned = table.select_dtypes("datetimetz")
    plain = table.assign(**{name: column.dt.tz_localize(None) for name, column in zoned.items()})
    if "timestamp" not in zoned:
        return plain
    return plain.assign(utc_offset=zoned["timestamp"].dt.strftime("%z"))


def _add_sheet(book: Any, name: str, table: pd.DataFrame) -> None:
    sheet, bold = book.add_worksheet(name), book.add_format({"bold": True, "bottom": 1})
    formats = {"M": "yyyy-mm-dd hh:mm", "f": "#,##0.0##"}
    for place, (heading, column) in enumerate(table.items()):
        style = book.add_format({"num_format": formats.get(column.dtype.kind, "General")})
        sheet.set_column(place, place, _width(heading, column))
        sheet.write_string(0, place, heading, bold)
        for row, cell in enumerate(column, 1):
            if isinstance(cell, str):
                sheet.write_string(row, place, cell)
            elif pd.notna(cell):
                sheet.write(row, place, cell, style)
    sheet.freeze_panes(1, 0)


def _width(heading: str, column: pd.Series) -> int:
    """In characters."""
    cells = [12] if column.dtype.kind == "f" else column.dropna().astype(str).str.len()
    return min(max([len(heading), *cells]) + 2, 100)
