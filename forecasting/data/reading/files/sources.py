"""Paths, uploads and DataFrames into tables. A file's kind is told from its first bytes."""

import bz2
import gzip
import lzma
import re
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from io import BufferedIOBase, BytesIO
from pathlib import Path, PurePosixPath
from typing import TYPE_CHECKING

import pandas as pd
import pyarrow as pa

from forecasting.core.errors import DataError
from forecasting.data.reading.files import workbooks
from forecasting.data.reading.files.cells import Cells, Origin, Table, cell_text, distinct_names
from forecasting.data.reading.files.header import tables_in
from forecasting.data.reading.files.json_tables import json_tables
from forecasting.data.reading.files.limits import MAX_BYTES, Allowance
from forecasting.data.reading.files.text import check_legible, decode, text_sheet
from forecasting.data.reading.journal import Journal, NoTable, Question, quoted
from forecasting.data.reading.vocabulary import find_name

if TYPE_CHECKING:
    from python_calamine import CalamineWorkbook

DECOMPRESSORS: dict[bytes, Callable[[BytesIO], BufferedIOBase]] = {
    rb"\x1f\x8b": gzip.open,
    rb"BZh[1-9]1AY": bz2.open,
    rb"\xfd7zXZ": lzma.open,
}
UNSUPPORTED = {
    rb"\x09[\0\x02\x04\x08][\x04\x06\x08\x10]\0": "a sheet in a format of Excel 2 to 4",
    rb"%PDF-": "a PDF document",
    rb"7z\xbc\xaf": "a 7-Zip archive",
    rb"Rar!\x1a": "a RAR archive",
    rb"\x28\xb5\x2f\xfd": "a Zstandard archive",
    rb"SQLite format": "an SQLite database",
    rb"CDF[\x01\x02\x05]|\x89HDF": "a NetCDF or HDF file",
    rb"GRIB..[\0-\xff][\x01\x02]": "a GRIB file",
    rb"ARROW1": "a Feather file",
    rb"\x89PNG|\xff\xd8\xff": "a picture",
}
NOT_DATA = re.compile(r"(?i)\.|~\$|read.?me|licen[cs]e")  # in a zip
MAX_NESTING = 3


@dataclass(frozen=True)
class Upload:
    name: str
    content: bytes


def read_path(source: str | Path, allowance: Allowance) -> Upload:
    path = Path(source).expanduser()
    try:
        allowance.check_bytes(path.name, path.stat().st_size)
        with path.open("rb") as file:
            return Upload(path.name, file.read() if path.is_file() else file.read(MAX_BYTES + 1))
    except OSError as error:
        raise DataError(f"{path} cannot be opened: {error.strerror}.") from None


class Opener:
    """Opens the sources of one reading, within the limits that they share."""

    def __init__(self, journal: Journal) -> None:
        self.journal = journal
        self.allowance = Allowance()
        self.sheet_names: list[str] = []
        self.sheet_found = False

    def tables(self, source: str | Path | pd.DataFrame | pd.Series | Upload) -> list[Table]:
        if isinstance(source, pd.DataFrame | pd.Series):
            return [self._frame(Origin("The DataFrame"), pd.DataFrame(source))]
        upload = source if isinstance(source, Upload) else read_path(source, self.allowance)
        return self._file(Origin(upload.name), upload.content)

    def check_sheet_found(self) -> None:
        wanted = self.journal.options.sheet
        if wanted and self.sheet_names and not self.sheet_found:
            raise Question(f"There is no sheet {quoted(wanted)}.", "sheet", self.sheet_names)

    def _file(self, origin: Origin, content: bytes, depth: int = 0) -> list[Table]:
        if depth > MAX_NESTING:
            raise DataError(f"{origin} is packed more than {MAX_NESTING} deep. Unpack it first.")
        for magic, unpack in DECOMPRESSORS.items():
            if re.match(magic, content):
                with _refusing_damaged(origin, "archive"), unpack(BytesIO(content)) as file:
                    content = file.read(MAX_BYTES + 1)
                return self._file(origin, content, depth + 1)
        if content.startswith((b"PK\x03\x04", b"PK\x05\x06")):
            return self._zip(origin, content, depth)
        self.allowance.take_file(str(origin), len(content))
        if content.startswith(workbooks.OLD_WORKBOOK):
            return _with_date_system(self._workbook(origin, content), content)
        if content.startswith(b"PAR1"):
            return [self._parquet(origin, content)]
        if content.startswith(b"SQLite format") and str(origin).lower().endswith(".study"):
            raise NoTable(f"{origin} is a study, not a data file. `loadscope study` describes it.")
        for magic, kind in UNSUPPORTED.items():
            if re.match(magic, content):
                raise NoTable(f"{origin} is {kind}, which is not read. Save it as CSV or xlsx.")
        text = decode(origin, content, self.journal)
        if re.match(r'\s*(\[\s*\[|(\[\s*)?\{\s*")', text[:200]):
            return json_tables(origin, text, self.allowance)
        tables = tables_in(text_sheet(origin, text, self.allowance))
        check_legible(tables[0], content, self.journal)
        return tables

    def _zip(self, origin: Origin, content: bytes, depth: int) -> list[Table]:
        with _refusing_damaged(origin, "workbook or zip"):
            archive = zipfile.ZipFile(BytesIO(content))
        size = sum(member.file_size for member in archive.infolist())
        self.allowance.check_bytes(str(origin), size)
        if parts := workbooks.PARTS & set(archive.namelist()):
            self.allowance.take_file(str(origin), size)
            with _refusing_damaged(origin, "workbook"):
                workbooks.check_extents(origin, archive, self.allowance)
                with archive.open(min(parts)) as part:
                    settings = part.read(2**16)
            return _with_date_system(self._workbook(origin, content), settings)
        tables: list[Table] = []
        for name in sorted(archive.namelist()):
            if name.endswith("/") or NOT_DATA.match(PurePosixPath(name).name):
                continue
            with _refusing_damaged(origin, "zip"):
                packed = archive.read(name)
            with self._passing_over():
                tables += self._file(Origin(name, str(origin)), packed, depth + 1)
        if not tables:
            raise NoTable(f"{origin} holds no table of times and numbers.")
        return tables

    def _workbook(self, origin: Origin, content: bytes) -> list[Table]:
        from python_calamine import CalamineWorkbook, SheetVisibleEnum

        with _refusing_damaged(origin, "workbook"):
            book = CalamineWorkbook.from_filelike(BytesIO(content))
        self.sheet_names += book.sheet_names
        shown = [s.name for s in book.sheets_metadata if s.visible == SheetVisibleEnum.Visible]
        names = self._chosen_sheets(book.sheet_names) or shown
        if len(names) == 1:
            return self._sheet(origin, names[0], book)
        tables: list[Table] = []
        for name in names:
            with self._passing_over():
                tables += self._sheet(origin, name, book)
        if not tables:
            raise NoTable(f"{origin} has no sheet with a table of times and numbers.")
        return tables

    def _chosen_sheets(self, names: list[str]) -> list[str]:
        wanted = self.journal.options.sheet or ""
        parts = [wanted] if find_name(wanted, names) else wanted.split(",")
        found = [name for part in parts if part and (name := find_name(part, names))]
        self.sheet_found |= len(found) == len(parts)
        return found

    def _sheet(self, workbook: Origin, name: str, book: CalamineWorkbook) -> list[Table]:
        with _refusing_damaged(workbook, "workbook"):
            sheet = book.get_sheet_by_name(name, load_merged_cells=False)
        origin = Origin(name, str(workbook), is_sheet=True)
        return tables_in(workbooks.sheet_cells(origin, sheet, self.allowance))

    def _parquet(self, origin: Origin, content: bytes) -> Table:
        import pyarrow.parquet

        with _refusing_damaged(origin, "Parquet file"):
            file = pyarrow.parquet.ParquetFile(pa.BufferReader(content))
            self.allowance.check_cells(str(origin), file.metadata.num_rows, len(file.schema))
            groups = map(file.metadata.row_group, range(file.num_row_groups))
            unpacked = sum(group.total_byte_size for group in groups)
            self.allowance.check_bytes(str(origin), unpacked - len(content))
            frame = file.read().to_pandas()
        return self._frame(origin, frame)

    def _frame(self, origin: Origin, frame: pd.DataFrame) -> Table:
        self.allowance.take_cells(str(origin), *frame.shape)
        if frame.empty:
            raise NoTable(f"{origin} has no rows of data.")
        if any(frame.index.names) or not pd.api.types.is_numeric_dtype(frame.index):
            names = [name or "index" for name in frame.index.names]
            frame = frame.reset_index(names=names, allow_duplicates=True)
        labels = (label if isinstance(label, tuple) else (label,) for label in frame.columns)
        names = distinct_names([" ".join(cell_text(part) or "" for part in x) for x in labels])
        columns = {name: _cells(frame.iloc[:, at]) for at, name in enumerate(names)}
        return Table(origin, columns)

    @contextmanager
    def _passing_over(self) -> Iterator[None]:
        try:
            yield
        except NoTable as error:
            self.journal.note(f"Passed over: {error}")


def _with_date_system(tables: list[Table], settings: bytes) -> list[Table]:
    """Dates that are formatted as dates come out right; bare day numbers need the setting."""
    if not workbooks.FROM_1904.search(settings):
        return tables
    return [replace(t, stated=replace(t.stated, counts_from_1904=True)) for t in tables]


@contextmanager
def _refusing_damaged(origin: Origin, kind: str) -> Iterator[None]:
    from python_calamine import CalamineError

    faults = (CalamineError, zipfile.BadZipFile, zlib.error, lzma.LZMAError, pa.ArrowException)
    try:
        yield
    except (*faults, OSError, EOFError, RuntimeError, ValueError):
        raise DataError(
            f"{origin} cannot be opened: the {kind} is cut short, damaged or locked with a "
            "password. Save or download it again."
        ) from None


def _cells(column: pd.Series) -> Cells:
    """Numbers and times keep their type; all else becomes text."""
    if isinstance(column.dtype, pd.PeriodDtype):
        column = column.dt.start_time
    if column.dtype.kind not in "iufM" and not isinstance(column.dtype, pd.StringDtype):
        values = column.astype(object).where(column.notna(), None)
        return pa.array([cell_text(value) for value in values], pa.string())
    cells = pa.table({"cells": column})["cells"].combine_chunks()
    return cells.cast(pa.string()) if pa.types.is_large_string(cells.type) else cells
