"""Find the tables in a sheet: below titles, under one or more rows of names and units."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from itertools import accumulate, chain, pairwise
from typing import Any

import numpy as np
import pyarrow.compute as pc

from forecasting.core.arrays import Mask
from forecasting.core.errors import DataError
from forecasting.data.reading.files.cells import (
    Sheet,
    Table,
    as_text,
    distinct_names,
    filled,
    matches,
    sample,
)
from forecasting.data.reading.files.sections import sections
from forecasting.data.reading.files.statements import with_statements
from forecasting.data.reading.files.text import HEAD_LINES
from forecasting.data.reading.journal import NoTable, quoted
from forecasting.data.reading.tables.numbers import NUMBER
from forecasting.data.reading.times.dates import shape_of
from forecasting.data.reading.times.zone_names import clock_in
from forecasting.data.reading.units import unit_in, unit_named
from forecasting.data.reading.vocabulary import TIME, TOTAL, says, time_part

Row = list[str]
NOT_A_NAME = re.compile(
    r"(?i)[(\[].*[)\]]|[-/]|units?|单位|[ymdhs]{2,4}([-/:. ][ymdhs]{2,4})+|.*[$€£].*"
)
NUMBER_COLUMNS_CHECKED = 8
WIDE = 20  # columns; among rows so wide, a short one without a time is a remark
MOST_REMARKS = 80  # rows above the table, and below it


def tables_in(sheet: Sheet) -> list[Table]:
    """Usually one. A further row of other names, part-way down, starts another."""
    anchor, shape, number_columns = _key_columns(sheet)
    start = _body_start(sheet, anchor, shape, number_columns)
    parts = sections(sheet, start) or [sheet]
    first, *rest = (table for part in parts for table in _tables(part, anchor, start))
    # What the top of a file says of its clock holds all the way down.
    clock: dict[str, Any] = {
        n: v for n in ("clock", "zone", "marks") if (v := getattr(first.stated, n))
    }
    return [first, *(replace(table, stated=replace(table.stated, **clock)) for table in rest)]


def _tables(sheet: Sheet, anchor: int, start: int) -> list[Table]:
    cuts = [0, *_later_headers(sheet, anchor, start), len(sheet.columns[0])]
    tables = [_table(sheet, anchor, start, cuts[1])]
    for first, stop in pairwise(cuts[1:]):
        rest = Sheet(sheet.origin, [cells[first:stop] for cells in sheet.columns], sheet.separator)
        tables.append(_table(rest, anchor, 1, stop - first))
    return tables


def _key_columns(sheet: Sheet) -> tuple[int, str, list[int]]:
    """The anchor, its shape, and some columns that hold numbers.

    The anchor is the column that best tells data rows from others: usually that of the dates.
    """
    found: dict[str, list[int]] = {"date": [], "clock": [], "number": []}
    rows = len(sheet.columns[0]) if sheet.columns else 0
    long = _long_rows(sheet)
    for position, cells in enumerate(sheet.columns):
        data = cells if long is None else cells.filter(long)
        shapes = Counter(map(_shape, sample(data[len(data) // 3 :], 18)))
        for shape, positions in found.items():
            if (
                shapes[shape] * 2 >= max(shapes.total(), 1)
                and len(cells) - cells.null_count > rows // 300
            ):
                positions.append(position)
        if found["date"] and len(found["number"]) >= NUMBER_COLUMNS_CHECKED:
            break
    anchors = found["date"] + found["clock"] + found["number"]
    if not anchors or len(sheet.columns) < 2 or (rows == 1 and not found["date"]):
        if rows > 3 or found["date"]:
            raise NoTable(f"{sheet.origin} has no table with a column of times and one of numbers.")
        raise NoTable(f"{sheet.origin} has no rows of data under a header.")
    shape = next(shape for shape, positions in found.items() if positions)
    return (
        anchors[0],
        shape,
        [at for at in found["number"][:NUMBER_COLUMNS_CHECKED] if at != anchors[0]],
    )


def _long_rows(sheet: Sheet) -> Mask | None:
    """In a file that mixes long records with short ones of other kinds, the long ones."""
    if not sheet.widths or len(sheet.columns) <= WIDE:
        return None
    long = filled(sheet.columns[WIDE])
    return long if long.sum() * 10 > len(long) else None


def _shape(cell: str | None) -> str | None:
    shape = shape_of(cell) if cell else None
    if shape is None and cell and NUMBER.fullmatch(cell):
        return "number"
    return "date" if shape == "datetime" else shape


def _body_start(sheet: Sheet, anchor: int, shape: str, number_columns: list[int]) -> int:
    """The first row with a time and a number, and any timed rows just above it."""
    cells = as_text(sheet.columns[anchor][:HEAD_LINES]).to_pylist()
    numbered = np.zeros(len(cells), bool)
    for position in number_columns:
        numbered |= matches(sheet.columns[position][:HEAD_LINES], r"^\W*\d")

    def timed(row: int) -> bool:
        return _shape(cells[row]) == shape

    def titled(row: int) -> bool:
        """A title may hold a date too, but then the names are still to come."""
        below = cells[row + 1] if row + 1 < len(cells) else None
        return bool(below and not _shape(below) and says(TIME, below))

    rows = range(len(cells))
    likeliest_first = chain(
        (row for row in rows if numbered[row] and timed(row) and not titled(row)),
        (row for row in rows if timed(row) and sum(map(bool, sheet.row(row))) > 1),
        filter(timed, rows),
    )
    start = next(likeliest_first, None)
    if start is None:
        raise NoTable(f"{sheet.origin} has no rows of data in its first {HEAD_LINES} lines.")
    for row in reversed(range(start)):
        if timed(row):
            start = row
        elif any(sheet.row(row)) and not (numbered[row] and _mistyped(sheet, row, anchor)):
            break
    return start


def _mistyped(sheet: Sheet, row: int, anchor: int) -> bool:
    """A data row whose time is blank or garbled. Names that are numbers count upwards."""
    cells = sheet.row(row)
    others = [cell for position, cell in enumerate(cells) if cell and position != anchor]
    above = row > 0 and sum(map(bool, sheet.row(row - 1))) >= len(others)
    slots = len(others) >= 12 and sum(not re.search(r"\d[.,]\d", cell) for cell in others) >= 12
    return above and not slots and not says(TIME, cells[anchor])


def _later_headers(sheet: Sheet, anchor: int, start: int) -> list[int]:
    cells = sheet.columns[anchor]
    above = [sheet.row(row) for row in range(max(start - 4, 0), start)]
    cuts = []
    # Comparing is much faster than matching, and rules out the rows that open with a digit.
    body = cells[start:-1]
    rows = start + pc.indices_nonzero(pc.or_(pc.less(body, "0"), pc.greater(body, ":"))).to_numpy()
    for row in rows[matches(cells.take(rows), r"^\D+$")].tolist():
        if says(TIME, cells[row].as_py()) and _shape(cells[row + 1].as_py()):
            names = sheet.row(row)
            if names not in above and sum(map(bool, names)) > 1 and not any(map(_shape, names)):
                cuts.append(row)
                above = [names]
    return cuts


def _table(sheet: Sheet, anchor: int, start: int, stop: int) -> Table:
    end, stop = stop, _body_stop(sheet, anchor, start, stop)
    body = [cells[start:stop] for cells in sheet.columns]
    if (long := _long_rows(sheet)) is not None:
        times = as_text(body[anchor]).to_pylist()
        is_data = long[start:stop] | [bool(cell and shape_of(cell)) for cell in times]
        body = [cells.filter(is_data) for cells in body]
    used = [position for position, cells in enumerate(body) if cells.null_count < len(cells)]
    above = {row: sheet.row(row) for row in range(max(start - 6, 0), start)}
    above = {row: cells for row, cells in above.items() if re.search(r"[\w%]", "".join(cells))}
    at, names, units = _names(above, anchor, used)
    if at is None:
        names = units = [""] * len(body)
    elif at < len(sheet.widths):
        names = _names_matching_fields(sheet, names, sheet.widths[at], start, stop)
    kept = sorted({*used, *(position for position, name in enumerate(names) if name)})
    labels = distinct_names(names)
    table = Table(
        sheet.origin,
        {labels[position]: body[position] for position in kept},
        {labels[position]: units[position] for position in kept if units[position]},
        sheet.separator,
    )
    titles = range(start if at is None else at)[-MOST_REMARKS:]
    return with_statements(table, [*map(sheet.row, [*titles, *range(stop, end)])])


def _body_stop(sheet: Sheet, anchor: int, start: int, stop: int) -> int:
    """Where the footers begin: totals, and lines of words."""
    for row in reversed(range(max(start + 1, stop - MOST_REMARKS), stop)):
        cells = sheet.row(row)
        is_remark = not _shape(cells[anchor]) and not any(map(_shape, cells[1:]))
        is_wordy = re.match(r"\W*([^\W\d]|$)", cells[anchor])
        if not ((is_remark and is_wordy) or _is_total(sheet, row, anchor)):
            break
        stop = row
    return stop


def _is_total(sheet: Sheet, row: int, anchor: int) -> bool:
    """A spreadsheet's last row may add up every column, that of the hours too."""
    labels = [cells[row].as_py() or "" for cells in sheet.columns[: anchor + 1]]
    return not _shape(labels[anchor].strip()) and any(says(TOTAL, label) for label in labels)


def _names(above: dict[int, Row], anchor: int, used: list[int]) -> tuple[int | None, Row, Row]:
    """Which row holds the names; the names, completed from a row of groups; and the units."""
    rows = list(above.values())
    units = [""] * len(rows[0]) if rows else []
    while len(rows) > 1 and _is_under_names(rows[-1], rows[-2], anchor):
        pairs = zip(rows.pop(), units, strict=True)
        units = [new if _is_unit(new) or unit_in(new) else old for new, old in pairs]
    if not rows or sum(bool(rows[-1][position]) for position in used) * 2 < len(used):
        return None, [], []
    names = rows[-1]
    if not any(names[position] for position in used if position != anchor):  # a title
        return None, [], []
    groups = rows[-2] if len(rows) > 1 and sum(map(bool, rows[-2])) > 1 else [""] * len(names)
    empty = {position for position, name in enumerate(names) if not name} - set(used)
    groups = ["" if position in empty else group for position, group in enumerate(groups)]
    repeats = Counter(filter(None, names))
    spread: Iterator[str] = accumulate(groups, lambda left, group: group or left)
    names = [
        f"{wide} {name}" if repeats[name] > 1 and not _shape(name) else name or group
        for name, group, wide in zip(names, groups, spread, strict=True)
    ]
    names[anchor] = names[anchor].lstrip("#% ")
    return list(above)[len(rows) - 1], names, units


def _is_unit(cell: str) -> bool:
    """The unit of a time is its clock."""
    return bool(unit_named(cell) or (not re.search(r"[ _]", cell) and clock_in(cell)))


def _is_under_names(row: Row, upper: Row, anchor: int) -> bool:
    """True for a row of units or remarks between the names and the data."""
    cells = [cell for cell in row if cell]
    if sum(map(bool, upper)) < max(len(cells), 2):
        return False
    if len(cells) == 1 and row[anchor]:
        return True
    names_time = [says(TIME, line[anchor]) or time_part(line[anchor]) for line in (upper, row)]
    plain_units = sum(bool(_is_unit(cell) or NOT_A_NAME.fullmatch(cell)) for cell in cells)
    if any(map(_shape, upper)) and not all(map(_shape, upper[anchor + 1 : anchor + 3])):
        return False  # "Exported, 2024-01-31" names nothing
    if names_time[0] and not names_time[1] and (plain_units or row[anchor]):
        return True
    return plain_units == len(cells) or (bool(names_time[0]) and plain_units * 2 >= len(cells) > 2)


def _names_matching_fields(sheet: Sheet, names: Row, width: int, start: int, stop: int) -> Row:
    """Refuse rows with more numbers than names: a comma in a number has split it in two."""
    extra = [cells[start:stop] for cells in sheet.columns[width:]]
    spilt = np.logical_or.reduce([matches(cells, r"^\s*-?[\d.]+\s*$") for cells in extra])
    if not spilt.any():
        return names
    counter = sheet.columns[0][start : start + 2].to_pylist()
    if len(extra) == 1 and counter in (["1", "2"], ["0", "1"]) and filled(extra[0]).mean() > 0.5:
        return ["row", *names[:-1]]  # R leaves its row numbers without a name
    line = sheet.separator.join(filter(None, sheet.row(start + int(spilt.argmax()))))
    raise DataError(
        f"{sheet.origin} has more fields than names in the line {quoted(line)}. If its numbers "
        "hold commas, put them in quotes or separate the fields with semicolons."
    )
