"""A briefing as an Excel workbook."""

import io
from typing import Any

import pandas as pd
import xlsxwriter

from forecasting.study.briefing import Briefing

# Users' text is written as text, whatever it looks like.
LITERAL = {"strings_to_formulas": False, "strings_to_urls": False, "in_memory": True}


def workbook(briefing: Briefing) -> bytes:
    sheets = {
        "Summary": briefing.figures,
        "Risk": briefing.risks,
        "Forecast": _on_the_wall_clock(briefing.forecasts),
        "Scenarios": briefing.comparison if briefing.scenarios else pd.DataFrame(),
        "Earlier forecasts": briefing.study.scores,
        "Notices": pd.DataFrame({"notice": briefing.notices}),
        "Settings": briefing.settings,
    }
    content = io.BytesIO()
    with xlsxwriter.Workbook(content, LITERAL) as book:
        for name, table in sheets.items():
            if not table.empty:
                _add_sheet(book, name, table)
    return content.getvalue()


def _on_the_wall_clock(table: pd.DataFrame) -> pd.DataFrame:
    """Excel's times have no zone, so the offset gets a column of its own."""
    stamps = table["timestamp"].dt
    if stamps.tz is None:
        return table
    return table.assign(timestamp=stamps.tz_localize(None), utc_offset=stamps.strftime("%z"))


def _add_sheet(book: Any, name: str, table: pd.DataFrame) -> None:
    sheet, bold = book.add_worksheet(name), book.add_format({"bold": True, "bottom": 1})
    formats = {"M": "yyyy-mm-dd hh:mm", "f": "#,##0.0##"}
    for place, (heading, column) in enumerate(table.items()):
        style = book.add_format({"num_format": formats.get(column.dtype.kind, "General")})
        longest = column.astype(str).str.len().max() if column.dtype.kind != "f" else 12
        sheet.set_column(place, place, min(max(longest, len(heading)) + 2, 100))
        sheet.write_string(0, place, heading, bold)
        for row, cell in enumerate(column, 1):
            if isinstance(cell, str):
                sheet.write_string(row, place, cell)
            elif pd.notna(cell):
                sheet.write(row, place, cell, style)
    sheet.freeze_panes(1, 0)
