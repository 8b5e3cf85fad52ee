"""The sheets of a workbook, as cells."""

import re
import zipfile
from collections.abc import Iterator
from typing import TYPE_CHECKING

from forecasting.data.reading.files.cells import Origin, Sheet, cell_text, text_columns
from forecasting.data.reading.files.limits import MAX_CELLS, MAX_COLUMNS, Allowance
from forecasting.data.reading.files.text import text_sheet
from forecasting.data.reading.journal import NoTable

if TYPE_CHECKING:
    from python_calamine import CalamineSheet

PARTS = {"xl/workbook.xml", "xl/workbook.bin", "content.xml"}  # one is in each zipped workbook
OLD_WORKBOOK = b"\xd0\xcf\x11\xe0"
# The setting as xlsx writes it, and the record of an xls with the start of the next one.
FROM_1904 = re.compile(rb'date1904="(1|true)"|\x22\0\x02\0\x01\0\x0e\0\x02\0')


def sheet_cells(origin: Origin, sheet: CalamineSheet, allowance: Allowance) -> Sheet:
    if not sheet.height:
        raise NoTable(f"{origin} is empty.")
    if sheet.width == 1:  # lines of a CSV file, pasted into one column
        return text_sheet(origin, "\n".join(str(row[0]) for row in sheet.to_python()), allowance)
    allowance.take_cells(str(origin), sheet.height, sheet.width)
    rows = ([cell_text(cell) for cell in row[-sheet.width :]] for row in sheet.iter_rows())
    return Sheet(origin, text_columns(rows, sheet.width))


def check_extents(origin: Origin, archive: zipfile.ZipFile, allowance: Allowance) -> None:
    """A sheet is loaded as a full rectangle, so one far-flung cell could take all memory."""
    for name in archive.namelist():
        if re.fullmatch(r"xl/worksheets/[^/]+\.xml", name):
            with archive.open(name) as sheet:
                stated = re.findall(rb'<dimension ref="\w+:([A-Z]+)(\d+)', sheet.read(4096))
            rows, columns = _extent(iter(stated))
            if not stated or columns > MAX_COLUMNS or rows * columns > MAX_CELLS:
                cells = re.finditer(rb'<c r="([A-Z]+)(\d+)"[^>/]*>', archive.read(name))
                extent = _extent((cell[1], cell[2]) for cell in cells)
                allowance.check_cells(str(origin), *extent)


def _extent(references: Iterator[tuple[bytes, bytes]]) -> tuple[int, int]:
    """The rows and columns that reach every cell, from references such as (b"AB", b"12")."""
    rows, last = 0, b""
    for letters, row in references:
        rows = max(rows, int(row))
        if (len(letters), letters) > (len(last), last):
            last = letters
    return rows, sum((letter - 64) * 26**place for place, letter in enumerate(reversed(last)))
