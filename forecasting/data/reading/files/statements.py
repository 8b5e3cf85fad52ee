"""What a file says about itself in the text around its table: its clock, units and stamps."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import pairwise
from typing import Literal

from forecasting.data.clock import zone_at
from forecasting.data.reading.files.cells import Table
from forecasting.data.reading.times.zone_names import clock_in, offset_written
from forecasting.data.reading.units import TEMPERATURE_UNITS, scale_in, unit_in, unit_named, watts
from forecasting.data.reading.vocabulary import CLOCK, NOT_THE_STAMP, UNIT, says, words

Row = Sequence[str]
LONGEST = 300  # characters; a longer cell is prose
MARKS = re.compile(
    r"(?:hour|interval|period)s? (end|begin|start)(?:n?ing)?\b(?! \d)"
    r"|\b(end|beginning|start) of (?:the |each |an? )?(?:\w+ ){0,2}"
    r"(?:hour|interval|period)\b(?! \d)"
)


def with_statements(table: Table, rows: Sequence[Row]) -> Table:
    """`rows` are the titles, comments, blocks of metadata and footers."""
    phrases = [phrase for phrase in _phrases(rows) if len(phrase) <= LONGEST]
    if not phrases:
        return table
    legend = dict(_legend(phrases, table.columns))
    general = [phrase for phrase in phrases if not phrase.endswith(tuple(legend.values()))]
    units = {*_units(general), *_unit_cells(rows)}
    about_time = [phrase for phrase in phrases if _is_about_the_stamps(phrase)]
    zones = [zone for phrase in about_time if (zone := _zone(phrase))]
    offsets = [zone for phrase in about_time if (zone := _offset(phrase))]
    stated = replace(
        table.stated,
        clock=next(iter([*offsets, *sorted(zones, key=lambda zone: "/" not in zone)]), None),
        zone=next((zone for zone in zones if "/" in zone), None),
        marks=_marks(phrases),
        load_unit=_only(unit for unit in units if watts(unit)),
        load_scale=_load_scale(general),
        temperature_unit=_only(units & set(TEMPERATURE_UNITS)),
    )
    return replace(table, legend=legend | dict(table.legend), stated=stated)


def _phrases(rows: Sequence[Row]) -> Iterator[str]:
    """Each row as a line of text; a row of names above a row of values gives one for each pair."""
    paired: set[int] = set()
    for at, (names, values) in enumerate(pairwise(rows)):
        wordy = [name for name in names if name and not re.match(r"\W*\d", name)]
        if at not in paired and len(wordy) == sum(map(bool, names)) > 1 and any(values[1:]):
            yield from (f"{n}: {v}" for n, v in zip(names, values, strict=False) if n and v)
            paired |= {at, at + 1} if len(wordy) > 2 else set()
    for at, row in enumerate(rows):
        if any(row) and (at not in paired or row[0].startswith(("#", "%"))):
            yield " ".join(filter(None, row)).strip("#%* ")


def _legend(phrases: Sequence[str], names: Iterable[str]) -> Iterator[tuple[str, str]]:
    """Lines such as "T2M: temperature at 2 m (C)", which explain one column."""
    names = set(names)
    for phrase in phrases:
        for line in (r"(.+?)\s*[:=]\s*(.+)", r"(\S+)\s+(.+)"):
            if (found := re.fullmatch(line, phrase)) and found[1] in names:
                yield found[1], found[2]
                break


def _units(phrases: Iterable[str]) -> Iterator[str]:
    """From "Unit: W" or "Hourly load in MW", but not from an amount such as "Limit: 9 kVA"."""
    for phrase in phrases:
        key, value = re.split(r"\s*[:=]\s*|\s+(?=\S+$)|$", phrase, maxsplit=1)
        if UNIT.fullmatch(words(key)):
            yield unit_named(value) or unit_in(value)
        elif unit := unit_in(phrase):
            amount = rf"(?i)\d ?{unit}|{unit}\W*\d[\d.,]*$"
            if not re.search(amount, phrase):
                yield unit


def _unit_cells(rows: Iterable[Row]) -> Iterator[str]:
    """A long record that describes the meter holds its unit in a field of its own."""
    for row in rows:
        if sum(map(bool, row)) > 4:
            yield from (unit_named(cell) for cell in row if len(cell) > 1)


def _load_scale(phrases: Iterable[str]) -> float:
    """From "Scale factor: 0.01" or "Values in thousands of kW"."""
    for phrase in phrases:
        if found := re.fullmatch(r"(?i)scal(?:e|ing)(?:[ _]factor)?[:= ]+(\d+(?:\.\d+)?)", phrase):
            return float(found[1]) or 1
        if watts(unit_in(phrase)) and scale_in(phrase) != 1:
            return scale_in(phrase)
    return 1


def _only(found: Iterable[str]) -> str:
    distinct = set(found)
    return distinct.pop() if len(distinct) == 1 else ""


def _is_about_the_stamps(phrase: str) -> bool:
    """Not "Exported at 09:15 UTC", and not "Local time (UTC+1)", which may have a summer."""
    holds_a_moment = re.search(r"(?<![-+\d:])\d\d?:\d\d", phrase)
    is_local = re.search(r"\blocal(?! standard)", words(phrase)) and "/" not in phrase
    return says(CLOCK, phrase) and not (holds_a_moment or is_local or says(NOT_THE_STAMP, phrase))


def _zone(phrase: str) -> str | None:
    """A label such as "(UTC+01:00) Amsterdam" gives only the offset of the winter there."""
    return None if re.search(r"\((UTC|GMT)[-+\d:]*\) \w", phrase) else clock_in(phrase)


def _offset(phrase: str) -> str | None:
    """A field that gives the stamps' distance from UTC as a bare number."""
    found = re.fullmatch(r"(\D+?)[:= ]+([-+]?\d+(?:\.\d+)?|[-+]\d\d:\d\d)", phrase)
    if not found or not re.search(r"offset|zone\b|\btz", words(found[1])):
        return None
    seconds = offset_written(found[2])
    return None if seconds is None else zone_at(seconds)


def _marks(phrases: Iterable[str]) -> Literal["start", "end"] | None:
    found = (MARKS.search(words(phrase)) for phrase in phrases)
    ends = {(match[1] or match[2]) == "end" for match in found if match}
    return None if len(ends) != 1 else "end" if ends.pop() else "start"
