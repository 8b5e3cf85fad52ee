"""Text files into cells: separated values, or the web page that portals call a workbook."""

import csv
import re
from collections import Counter
from collections.abc import Iterator
from html.parser import HTMLParser
from io import BytesIO
from itertools import islice

import chardet
import pyarrow as pa
import pyarrow.csv

from forecasting.core.errors import DataError, SettingError
from forecasting.data.read_options import ENCODINGS
from forecasting.data.reading.files.cells import (
    Cells,
    Origin,
    Sheet,
    Table,
    matches,
    text_columns,
)
from forecasting.data.reading.files.limits import Allowance
from forecasting.data.reading.journal import Journal, NoTable, Question, quoted
from forecasting.data.reading.vocabulary import is_understood

# The comma is late because it also stands inside the numbers of files that use the others.
SEPARATORS = {"\t": "tabs", ";": "semicolons", "|": "bars", ",": "commas", "，": "commas"}
HEAD_LINES = 500


def decode(origin: Origin, content: bytes, journal: Journal) -> str:
    encoding = journal.options.encoding or _detected_encoding(content)
    if encoding is None:
        raise NoTable(f"{origin} is not text, a workbook, Parquet or a zip.", "encoding")
    try:
        text = content.decode(encoding)
    except LookupError:
        raise SettingError(f"There is no encoding {quoted(encoding)}; try utf-8.") from None
    except UnicodeError:
        raise _which_encoding(f"{origin} is not written in {encoding}.", content) from None
    if not (journal.options.encoding or encoding.startswith("utf") or text.isascii()):
        journal.note(f"The text was decoded as {encoding}.", "encoding")
    return text.lstrip("\ufeff")


def check_legible(table: Table, content: bytes, journal: Journal) -> None:
    """Names of which not one means anything may have been decoded wrongly."""
    names = " ".join(table.columns)
    if journal.options.encoding or names.isascii() or any(map(is_understood, table.columns)):
        return
    if max(names).encode() not in content and b"\0" not in content:  # so it is not Unicode
        raise _which_encoding(f"The names in {table.origin} may be garbled.", content)


def _detected_encoding(content: bytes) -> str | None:
    found = chardet.detect(
        _non_ascii_lines(content), include_encodings=ENCODINGS, compat_names=False
    )
    return found["encoding"]


def _non_ascii_lines(content: bytes) -> bytes:
    """Rows of digits say nothing about an encoding, and would drown the lines that do."""
    if content.isascii() or b"\0" in content[:HEAD_LINES]:
        return content[:HEAD_LINES]
    return b"".join(islice((line for line in BytesIO(content) if not line.isascii()), HEAD_LINES))


def _which_encoding(doubt: str, content: bytes) -> Question:
    line = _non_ascii_lines(content).partition(b"\n")[0]
    readings = {line.decode(encoding, "replace"): encoding for encoding in reversed(ENCODINGS)}
    answers = {e: quoted(text) for text, e in reversed(readings.items()) if "\ufffd" not in text}
    return Question(doubt, "encoding", answers)


def text_sheet(origin: Origin, text: str, allowance: Allowance) -> Sheet:
    text = text.rstrip("\0\x1a")
    if "\0" in text:
        raise NoTable(f"{origin} holds binary data, not text.", "encoding")
    if not text or text.isspace():
        raise NoTable(f"{origin} is empty.")
    if text[:200].lstrip().startswith("<") and re.search(r"(?i)<(tr|row)[\s>]", text):
        rows = _MarkupRows(text).rows
        width = max(map(len, rows))
        allowance.take_cells(str(origin), len(rows), width)
        return Sheet(origin, text_columns(rows, width))
    if re.match(r"\s*<[?!\w]", text[:200]) and text.rstrip().endswith(">"):
        kind = "a web page" if re.search(r"(?i)<html", text[:2000]) else "XML"
        raise NoTable(f"{origin} is {kind} without a table. Download the data as CSV or xlsx.")
    return _separated_sheet(origin, text, allowance)


def _separated_sheet(origin: Origin, text: str, allowance: Allowance) -> Sheet:
    if "\r" in text:
        text = text.replace("\r\n", "\n").replace("\r", "\n")
    lines = _some_lines(text)
    if all(re.fullmatch(r'"([^"]|"")*"', line) for line in lines):  # re-saved as one column
        text = re.sub(r'(?m)^"|"$|"(")', r"\1", text)
        lines = _some_lines(text)
    separator, width = _separator(lines)
    if separator in ("", "，"):
        text = text.replace("，", "\t") if separator else _spaces_to_tabs(text, lines)
        separator, width = "\t", _separator(_some_lines(text))[1]
    count = text.count("\n") + 1
    allowance.check_cells(str(origin), count, width)
    try:
        sheet = Sheet(origin, _even_columns(text, separator, width), separator)
    except pa.ArrowInvalid:
        sheet = _ragged_sheet(origin, text, separator, allowance)
    rows_read = len(sheet.columns[0])
    if rows_read < count - 2 and '"' in text:
        _check_quotes(sheet)
    allowance.take_cells(str(origin), rows_read, len(sheet.columns))
    return sheet


def _some_lines(text: str) -> list[str]:
    """Lines from the middle, clear of titles and footers."""
    reach = 100_000
    lines = text[max(len(text) // 2 - reach, 0) : len(text) // 2 + reach].split("\n")
    lines = list(filter(str.strip, lines)) or [""]
    middle = max(len(lines) // 2 - 15, 0)
    return [line[:reach] for line in lines[middle : middle + 30]]


def _separator(lines: list[str]) -> tuple[str, int]:
    """The first separator that splits most lines, and the commonest number of fields."""
    for separator in SEPARATORS:
        widths = [len(next(csv.reader([line], delimiter=separator), ())) for line in lines]
        split = Counter(width for width in widths if width > 1)
        # Tabs beside commas are padding that keeps a spreadsheet from changing the cells.
        padding = separator == "\t" and all(re.search(r"\t,|,\t|\t$", line) for line in lines[1:])
        if split.total() * 2 > len(lines) and not (padding and lines[0].count(",")):
            return separator, split.most_common(1)[0][0]
    return "", 1


def _spaces_to_tabs(text: str, lines: list[str]) -> str:
    """A time of day stays with its date unless the first line has a name for each."""
    names = text[:100_000].lstrip().partition("\n")[0].split()
    apart = len(names) == len(lines[-1].split())
    gap = r" +" if apart else r" {2,}| (?!\d\d?:\d\d)"
    return re.sub(gap, "\t", re.sub(r"(?m)^ +", "", text))


def _even_columns(text: str, separator: str, width: int) -> list[Cells]:
    names = [str(position) for position in range(width)]
    table = pyarrow.csv.read_csv(
        pa.BufferReader(text.encode()),
        pyarrow.csv.ReadOptions(column_names=names, use_threads=False, block_size=1 << 24),
        pyarrow.csv.ParseOptions(delimiter=separator, newlines_in_values='"' in text),
        pyarrow.csv.ConvertOptions(
            column_types=dict.fromkeys(names, pa.string()),
            null_values=[""],
            strings_can_be_null=True,
            check_utf8=False,
        ),
    )
    return [column.combine_chunks() for column in table.columns]


def _ragged_sheet(origin: Origin, text: str, separator: str, allowance: Allowance) -> Sheet:
    def rows() -> Iterator[list[str]]:
        lines = (line[0] for line in re.finditer(r"[^\n]+\n?", text))
        return csv.reader(lines, delimiter=separator, skipinitialspace=True)

    try:
        widths = Counter(map(len, rows()))
    except csv.Error:
        raise DataError(f"{origin} has a quotation mark that is never closed.") from None
    allowance.check_cells(str(origin), widths.total(), max(widths))
    head = [len(row) for row in islice(rows(), HEAD_LINES)]
    return Sheet(origin, text_columns(rows(), max(widths)), separator, head)


def _check_quotes(sheet: Sheet) -> None:
    """An unclosed quote swallows the lines after it into one cell."""
    for column in sheet.columns:
        swallowed = column.filter(matches(column, rf"\n.*\d.*[{sheet.separator}].*\d"))
        if len(swallowed):
            start = quoted(swallowed[0].as_py().partition("\n")[0])
            raise DataError(
                f"{sheet.origin} has a quotation mark, before {start}, that is never closed."
            )


class _MarkupRows(HTMLParser):
    """The rows of HTML tables, or of a spreadsheet saved as XML."""

    def __init__(self, text: str) -> None:
        super().__init__()
        self.rows: list[list[str]] = [[]]
        self.open: int | None = None
        self.feed(text)

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        if tag in ("tr", "row"):
            self.rows.append([])
        elif tag in ("td", "th", "cell"):
            row = self.rows[-1]
            given = {k: int(v) for k, v in attrs if v and v.isdecimal() and len(v) < 5}
            self.open = max(len(row), given.get("ss:index", 0) - 1)
            row += [""] * (self.open - len(row) + max(given.get("colspan", 1), 1))

    def handle_endtag(self, tag: str) -> None:
        if tag in ("td", "th", "cell", "tr", "row"):
            self.open = None

    def handle_data(self, data: str) -> None:
        if self.open is not None and self.open < len(self.rows[-1]):
            self.rows[-1][self.open] += data
