"""Find the column, or the several columns, that give a table's time."""

import re
from collections import Counter
from dataclasses import dataclass, field

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from forecasting.data.clock import offset_named
from forecasting.data.reading.files.cells import (
    Cells,
    Table,
    is_measured,
    is_text,
    sample,
    without_zone,
)
from forecasting.data.reading.journal import Journal, NoTable, Question, listed
from forecasting.data.reading.tables.issue_column import issue_column
from forecasting.data.reading.times.dates import SHORT_NUMBER, read_counts, shape_of, time_of_day
from forecasting.data.reading.times.periods import numbers_in, whole_day
from forecasting.data.reading.times.zone_names import clock_in, offset_written
from forecasting.data.reading.vocabulary import (
    END,
    NOT_THE_STAMP,
    TIME,
    find_name,
    meaning,
    says,
    time_part,
    words,
)


@dataclass
class TimeColumns:
    date: str | None = None  # may hold the time of day as well
    is_count: bool = False  # the date is a spreadsheet's day number, or Unix time
    has_clock: bool = False  # the date holds the time of day
    parts: dict[str, str] = field(default_factory=dict)  # year, month and day, where apart
    clock: str | None = None
    hour: str | None = None
    minute: str | None = None
    period: str | None = None
    zone: str | None = None
    issued: str | None = None  # when each row of a forecast was made
    is_interval: bool = False  # another column holds each interval's end
    spare: list[str] = field(default_factory=list)  # they tell the time over again

    @property
    def used(self) -> list[str]:
        names = (self.date, *self.parts.values(), self.clock, self.hour, self.minute, self.period)
        return [name for name in names if name]

    @property
    def is_daily(self) -> bool:
        return not (self.has_clock or self.clock or self.hour or self.period)


def find_time(table: Table, journal: Journal) -> TimeColumns:
    every = {name: shape for name, cells in table.columns.items() if (shape := column_shape(cells))}
    chosen = [n for wanted in journal.options.time or () if (n := find_name(wanted, table.columns))]
    issued = issue_column(table, every, journal.options.issued)
    issued = None if issued in chosen else issued
    names = chosen or [name for name in table.columns if name != issued]
    shapes = {name: every[name] for name in names if name in every}
    parts = {p: name for name in reversed(names) if name not in every and (p := time_part(name))}
    parts = {p: n for p, n in parts.items() if p == "hour" or not is_measured(table.columns[n])}
    found = _date(table, names, shapes, parts, journal, insist=bool(chosen))
    if not found.has_clock:
        _time_of_day(table, found, names, shapes, parts, insist=bool(chosen))
    found.issued = issued
    stamp = found.clock or found.date or ""
    found.is_interval = not says(END, stamp) and any(
        says(END, name) and shape == every.get(stamp) != "date" for name, shape in every.items()
    )
    zones = (name for name in table.columns if re.search(r"zone|\btz|offset|时区", words(name)))
    found.zone = next((name for name in zones if _holds_zones(table.columns[name], name)), None)
    found.spare = [
        name
        for name in table.columns
        if name not in found.used
        and (
            name in every
            or name in (found.zone, issued)
            or _repeats_the_stamp(name, table.columns[name])
        )
    ]
    return found


def column_shape(cells: Cells) -> str | None:
    """What most of the cells hold: a "datetime", a "date", a "clock" or none of them."""
    if not pa.types.is_timestamp(cells.type):
        ends = (cells[at].as_py() for at in (0, len(cells) // 2, -1) if len(cells))
        if all(cell is not None and SHORT_NUMBER.fullmatch(str(cell)) for cell in ends):
            return None
    shapes = Counter(map(shape_of, sample(without_zone(cells))))
    if shapes[None] * 2 >= shapes.total():
        return None
    if shapes["clock"] * 2 > shapes.total():
        return "clock"
    return "datetime" if shapes["datetime"] else "date"


def _date(
    table: Table,
    names: list[str],
    shapes: dict[str, str],
    parts: dict[str, str],
    journal: Journal,
    *,
    insist: bool,
) -> TimeColumns:
    def merit(name: str) -> tuple[bool, ...]:
        variety = len(set(sample(table.columns[name])))
        timed = shapes[name] == "datetime" and variety > 1
        is_stamp = variety > 1 and not says(NOT_THE_STAMP, name)
        return (is_stamp, name not in logged, timed, *_preferences(name, journal))

    dated = [name for name, shape in shapes.items() if shape != "clock"]
    beside = "clock" in shapes.values() or bool({"hour", "period"} & set(parts))
    logged = _times_of_entry(table, {name: shapes[name] for name in dated}, has_clock=beside)
    apart = next(
        (
            {part: parts[part] for part in wanted}
            for wanted in (("year", "month", "day"), ("year", "day_of_year"))
            if all(part in parts for part in wanted)
        ),
        None,
    )
    best = max(dated, key=merit, default=None)
    if best and (merit(best)[0] or not apart):
        # A local midnight written in UTC takes one time of day in winter and another in summer.
        fixed = beside and len(set(map(time_of_day, sample(without_zone(table.columns[best]))))) < 3
        return TimeColumns(best, has_clock=shapes[best] == "datetime" and not fixed)
    if apart:
        return TimeColumns(parts=apart)
    for position, name in enumerate(names):
        nameless = position == 0 and meaning(name) == "other"
        if insist or says(TIME, name) or nameless:
            cells = [cell.replace(",", ".") for cell in sample(table.columns[name])]
            values = np.array(
                [float(c) for c in cells if re.fullmatch(r"\d+(\.\d*)?(e\+?\d+)?", c)]
            )
            counts = read_counts(values)
            rising = np.diff(values[:20])
            if counts and (insist or says(TIME, name) or ((rising >= 0).all() and rising.any())):
                return TimeColumns(name, is_count=True, has_clock=bool(counts.clock.any()))
    if insist:
        raise Question(
            f"{listed(names)} in {table.origin} holds no dates.", "time", [*table.columns]
        )
    raise NoTable(
        f"{table.origin} has no column of dates among {listed(names)}. Write dates in full, as in "
        "2024-01-31 13:00, or name the column.",
        "time",
    )


def _times_of_entry(table: Table, dated: dict[str, str], *, has_clock: bool) -> set[str]:
    """Stamps that tell when a row was entered, whatever they are called.

    Another column tells as many times apart, and this one falls at odd times or once a day.
    """
    if len(dated) < 2:
        return set()
    counts = {name: pc.count_distinct(table.columns[name]).as_py() for name in dated}
    clocks = {
        name: list(map(time_of_day, sample(without_zone(table.columns[name])))) for name in dated
    }
    odd = {name for name in dated if np.mean(np.array(clocks[name]) % 300 > 0) > 0.5}
    days = max((counts[name] for name in dated if dated[name] == "date"), default=0)
    finest = max((counts[name] for name in dated if name not in odd), default=0)
    is_daily = days > 2 or len(table.columns) > 24
    return {
        name
        for name, shape in dated.items()
        if shape == "datetime"
        and (
            (is_daily and counts[name] <= days)
            or (name in odd and (counts[name] <= 1.1 * finest or (has_clock and days)))
        )
    }


def _preferences(name: str, journal: Journal) -> tuple[bool, bool]:
    """A start before an end. UTC is exact once the zone is known; until then, local time."""
    is_utc = bool(re.search(r"\b(utc|gmt)\b", words(name)))
    return not says(END, name), is_utc == bool(journal.options.timezone)


def _time_of_day(
    table: Table,
    found: TimeColumns,
    names: list[str],
    shapes: dict[str, str],
    parts: dict[str, str],
    *,
    insist: bool,
) -> None:
    clocks = [n for n, shape in shapes.items() if shape == "clock" and not says(NOT_THE_STAMP, n)]
    clocks = [n for n in clocks if len(set(sample(table.columns[n]))) > 1 or says(TIME, n)]
    if clocks:
        found.clock = max(clocks, key=lambda name: (not says(END, name), "utc" not in words(name)))
        return
    dates = sample(table.columns[found.used[-1]])[:20]
    repeats = (
        len(set(dates)) < len(dates) or table.columns[found.used[-1]].null_count > len(table) / 2
    )
    others = [name for name in names if name not in found.used and name not in shapes]
    plain = [n for n in others if (insist or says(TIME, n)) and not time_part(n)]
    plain = [n for n in plain if meaning(n) == "other" and not says(NOT_THE_STAMP, n)]
    hours = [name for name in others if time_part(name) == "hour"]
    if "period" in parts and _highest(table, parts["period"]) > 12:
        found.period = parts["period"]
    elif len(hours) > 2:
        return  # a column for each hour
    elif hours or (plain and (repeats or insist)):
        name = parts.get("hour") or plain[0]
        cells, highest = sample(table.columns[name]), _highest(table, name)
        if highest > 25 and whole_day(highest) and numbers_in(table.columns[name][:2]).sum() <= 3:
            found.period = name
        elif not highest <= 25 or any(re.search(r"[.,]\d*[1-9]", cell) for cell in cells):
            found.clock = name
        else:
            found.hour, found.minute = name, parts.get("minute")
            if "period" in parts and _highest(table, parts["period"]) > 1:
                found.period = parts["period"]
    elif "period" in parts and repeats:
        found.period = parts["period"]
    elif repeats:
        found.period = next((name for name in others[:4] if _counts_a_day(table, name)), None)


def _highest(table: Table, name: str) -> float:
    numbers = numbers_in(table.columns[name])
    return np.nan if np.isnan(numbers).all() else float(np.nanmax(numbers))


def _counts_a_day(table: Table, name: str) -> bool:
    """A column of any name that runs 1, 2, 3 and on to the periods in a day."""
    first = numbers_in(table.columns[name][:20])
    counts = len(first) > 3 and first[0] <= 1 and (np.diff(first) == 1).all()
    return bool(counts and whole_day(_highest(table, name)) and len(table) > _highest(table, name))


def _holds_zones(cells: Cells, name: str) -> bool:
    zones = sample(cells) if is_text(cells) else []
    if words(name) == "zone" and set(zones) <= {"WEST"}:
        return False
    if len(set(zones)) == 1 and "/" in zones[0]:
        return clock_in(zones[0]) == zones[0]
    offset = offset_written if re.search(r"(utc|gmt|tz) ?offset", words(name)) else offset_named
    return bool(zones) and all(zone == "CST" or offset(zone) is not None for zone in zones)


def _repeats_the_stamp(name: str, cells: Cells) -> bool:
    if time_part(name) == "minute" and words(name) == "min":
        return all(re.fullmatch(r"[0-5]?[05]", cell) for cell in sample(cells))
    return time_part(name) is not None and meaning(name) == "other" and not is_measured(cells)
