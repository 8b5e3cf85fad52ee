"""One table that goes on under several headings, such as one for each meter or channel."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pyarrow.compute as pc

from forecasting.data.reading.files.cells import Origin, Sheet, filled
from forecasting.data.reading.files.limits import MAX_FILES
from forecasting.data.reading.units import unit_named
from forecasting.data.reading.vocabulary import TOTAL, says

REACH = 12  # rows above the data in which a heading may stand
Heading = tuple[tuple[str, ...], ...]


def sections(sheet: Sheet, start: int) -> list[Sheet]:
    """A sheet for each heading, with its data from the row `start` on; none if all are alike.

    A heading is a line above the data that comes again further down, with other words in it.
    Sections are then like a workbook's sheets: they follow one another, or are different series.
    """
    repeats = {row: _repeats_of(sheet, row, start) for row in range(max(start - REACH, 0), start)}
    firsts = {repeat: row for row, found in repeats.items() for repeat in found}
    if not 0 < len(firsts) <= MAX_FILES * REACH:
        return []
    current = {row: row for row in sorted(set(firsts.values()))}
    lines = {row: tuple(sheet.row(row)) for row in (*current, *firsts)}
    tops: dict[Heading, list[int]] = {}
    bodies: dict[Heading, list[int]] = defaultdict(list)
    first = start
    for stop in [*sorted(firsts), len(sheet.columns[0])]:
        if stop > first:
            heading = tuple(lines[row] for row in current.values())
            tops[heading] = [current.get(row, row) for row in range(start)]
            bodies[heading] += range(first, stop)
        if stop in firsts:
            current[firsts[stop]], first = stop, stop + 1
    if len(bodies) < 2:
        return []
    return [
        replace(
            sheet,
            origin=Origin(name, str(sheet.origin)),
            columns=[cells.take(tops[heading] + bodies[heading]) for cells in sheet.columns],
        )
        for heading, name in zip(bodies, _names(list(bodies)), strict=True)
    ]


def _repeats_of(sheet: Sheet, row: int, start: int) -> list[int]:
    """The later rows that open as this one does, or that like it are a title alone on its line."""
    cells = sheet.row(row)
    if not cells[0] or cells[0] == sheet.row(start)[0]:
        return []
    body = pc.utf8_trim_whitespace(sheet.columns[0][start:])
    if label := re.match(r"\D+?[:：]", cells[0]):
        same = pc.starts_with(body, label[0])
    elif any(cells[1:]):
        same = pc.equal(body, cells[0])
    else:
        alone = ~np.logical_or.reduce([filled(other[start:]) for other in sheet.columns[1:4]])
        same = pc.and_(alone, pc.match_substring_regex(body, r"^\pL[^:：]*$"))
    found = (start + pc.indices_nonzero(same).to_numpy()).tolist()
    return [at for at in found if not says(TOTAL, sheet.columns[0][at].as_py()) or label]


def _names(headings: Sequence[Heading]) -> list[str]:
    """The cells in which the headings differ, short of units and counts such as the step."""
    cells = [[re.split(r"(?<=\D)[:：] ?", c)[-1] for line in h for c in line] for h in headings]
    differing = [column for column in zip(*cells, strict=True) if len(set(column)) > 1]
    telling = [c for c in differing if not all(re.fullmatch(r"\d{0,2}", x) for x in c)]
    telling = [c for c in telling if not any(map(unit_named, c))] or differing
    names = [" ".join(dict.fromkeys(filter(None, own))) for own in zip(*telling, strict=True)]
    return names or [str(number) for number, _ in enumerate(headings, 1)]
