"""Tables with a row or a column for each day, and tables side by side, into one row a time."""

import re
from collections import defaultdict
from dataclasses import replace
from itertools import pairwise

import numpy as np
import pyarrow as pa

from forecasting.data.dataset import WEATHER_KINDS
from forecasting.data.reading.files.cells import Cells, Table, filled, is_text, sample
from forecasting.data.reading.journal import Journal, NoTable
from forecasting.data.reading.tables.numbers import NUMBER
from forecasting.data.reading.tables.time_columns import TimeColumns, column_shape, find_time
from forecasting.data.reading.times.dates import DATE, shape_of
from forecasting.data.reading.times.periods import PERIODS_A_DAY, whole_day
from forecasting.data.reading.units import unit_in
from forecasting.data.reading.vocabulary import (
    DAY_MEANINGS,
    END,
    IDENTIFIER,
    SERIES,
    meaning,
    says,
    words,
)

COPY = re.compile(r" \(\d+\)$|(?<=\D\d)\.1$|(?<=\d\d)\.1$")  # how a repeated name is told apart
SLOT = re.compile(
    r"(?P<before>\D*?)(?P<label>\d\d?:\d\d(?::\d\d)?(?: ?[ap]m)?(?: ?[-–~] ?\d\d?:\d\d(?::\d\d)?)?"
    r"|\d\d? ?[ap]m|\d\d? ?[-–~] ?\d\d?|\d\d?[时時点]\d\d分?|\d{1,4})(?P<after>\D*)",
    re.IGNORECASE,
)
REPEATED_HOUR = re.compile(r"(?i)^ ?([abx*]|dst|bis|[(\[].{1,3}[)\]])$")
DAILY_MEANINGS = (*WEATHER_KINDS, *DAY_MEANINGS, "calendar", "price", "economy")

Slots = dict[str, str]  # from a column's name to its time of day or its period


def side_by_side(table: Table) -> list[Table]:
    """Logger exports repeat the time column before each of their channels."""
    names = list(table.columns)
    starts = [at for at, name in enumerate(names) if COPY.sub("", name) == names[0]]
    if len(starts) < 2 or not all(column_shape(table.columns[names[at]]) for at in starts):
        return [table]
    blocks = (names[start:stop] for start, stop in pairwise([*starts, len(names)]))
    return [replace(table, columns={n: table.columns[n] for n in block}) for block in blocks]


def dated_by_name(table: Table) -> Table | None:
    """One day's report may give its date only in the name of its file or sheet."""
    found = re.search(rf"(?<!\d)(?:{DATE})(?!\d)", table.origin.name)
    if found is None or not shape_of(found[0]):
        return None
    dates = pa.repeat(found[0], len(table))
    return replace(table, columns={"date in the name": dates, **table.columns})


def one_row_a_time(table: Table, journal: Journal) -> tuple[Table, TimeColumns]:
    dated = [name for name in table.columns if shape_of(name) == "date"]
    if dated and len(dated) * 2 >= len(table.columns):
        table = _from_day_columns(table, dated, journal)
    found = find_time(table, journal)
    groups = _slot_groups(table, found)
    if not groups:
        return table, found
    count = len(next(iter(groups.values())))
    journal.note(f"Each row holds one day, with a column for each of {count} times of day.")
    return _from_day_rows(table, found, groups)


def _slot_groups(table: Table, found: TimeColumns) -> dict[str, Slots]:
    """Columns that are the times of a day, by the words around their numbers."""
    if found.has_clock or found.clock or len(table.columns) < 7:
        return {}
    groups: dict[str, Slots] = defaultdict(dict)
    for name in table.columns:
        if name not in found.used[:1] and (slot := SLOT.fullmatch(COPY.sub("", name))):
            around = f"{slot['before']} {REPEATED_HOUR.sub('', slot['after'])}"
            groups[around.strip().casefold()][name] = slot["label"]
    if "column" in groups:  # no header: the longest run of numbers
        return _nameless_slots(table, found)
    labelled = {around: labels for around, slots in groups.items() if (labels := _labels(slots))}
    largest = list(max(labelled.values(), key=len, default={}).values())
    return {around: slots for around, slots in labelled.items() if list(slots.values()) == largest}


def _nameless_slots(table: Table, found: TimeColumns) -> dict[str, Slots]:
    names = list(table.columns)
    run: list[str] = []
    for name in names[names.index(found.used[-1]) + 1 :]:
        cells = sample(table.columns[name])
        if sum(bool(NUMBER.fullmatch(cell)) for cell in cells) * 2 > len(cells):
            run.append(name)
        elif run:
            break
    periods = {name: str(at) for at, name in enumerate(run, 1)}
    return {"": periods} if len(run) in PERIODS_A_DAY else {}


def _labels(slots: Slots) -> Slots | None:
    """The labels as times of day or as period numbers, if they make up a day."""
    labels = list(slots.values())
    if not all(label.isdecimal() for label in labels):
        return slots if len(slots) >= 6 and all(shape_of(x) == "clock" for x in labels) else None
    numbers = sorted(set(map(int, labels)))
    if len(numbers) < 23 or numbers[0] > 100:
        return None
    if numbers[0] <= 1 and numbers[-1] - numbers[0] == len(numbers) - 1:
        return slots if whole_day(len(numbers)) else None
    if numbers[-1] in range(2300, 2401) and all(number % 100 < 60 for number in numbers):
        return {name: f"{int(x) // 100:02}:{int(x) % 100:02}" for name, x in slots.items()}
    return None


def _from_day_rows(
    table: Table, found: TimeColumns, groups: dict[str, Slots]
) -> tuple[Table, TimeColumns]:
    first = next(iter(groups.values()))
    labels, days = list(first.values()), len(table)
    day, slot = np.divmod(np.arange(days * len(labels)), len(labels))
    values = {
        _quantity(table, around): _stacked([table.columns[name] for name in slots])
        for around, slots in groups.items()
    }
    # The column for a repeated hour is blank on most days, and a short day lacks an hour.
    present = np.logical_or.reduce([filled(cells) for cells in values.values()])
    present = present.reshape(-1, days).T
    nearly_whole = present.sum(axis=1, keepdims=True) >= len(labels) * 0.9
    kept = (present | ~(nearly_whole | (np.arange(len(labels)) >= _usual(labels)))).ravel()
    day, slot = day[kept], slot[kept]
    dates = [found.date] if found.date else list(found.parts.values())
    slots = {name for group in groups.values() for name in group}
    beside = [n for n in table.columns if n not in slots and _is_kept(n, table.columns[n], found)]
    columns = {
        name: table.columns[name].take(day) for name in (*dates, *beside, found.issued) if name
    }
    is_clock, is_ending = not labels[0].isdecimal(), says(END, next(iter(first)))
    time = "time of day" + " ending" * is_ending if is_clock else "period"
    columns[time] = pa.array(labels).take(slot)
    columns |= {name: cells.take(slot * days + day) for name, cells in values.items()}
    name = next(iter(first))
    unit = table.legend.get(name) or unit_in(name) or unit_in(" ".join(dates))
    found = TimeColumns(found.date, found.is_count, parts=found.parts, issued=found.issued)
    found.spare = [found.issued] if found.issued else []
    found.clock, found.period = (time, None) if is_clock else (None, time)
    legend = {**table.legend, next(iter(values)): unit}
    return replace(table, columns=columns, legend=legend, rows=day), found


def _usual(labels: list[str]) -> int:
    return whole_day(len(labels)) or len(labels)


def _is_kept(name: str, cells: Cells, found: TimeColumns) -> bool:
    """Beside a day's slots: its weather, or what names its series. Not its total or its peak."""
    if name in found.used or name in found.spare:
        return False
    wordy = is_text(cells) and not all(map(NUMBER.fullmatch, sample(cells)))
    is_key = says(SERIES, name) or IDENTIFIER.fullmatch(words(name))
    return bool(wordy or is_key or meaning(name) in DAILY_MEANINGS)


def _from_day_columns(table: Table, dated: list[str], journal: Journal) -> Table:
    others = [name for name in table.columns if name not in dated]
    if not others:
        raise NoTable(f"{table.origin} has a column for each day, but none with the time of day.")
    journal.note("Each column holds one day.")
    day, row = np.divmod(np.arange(len(dated) * len(table)), len(table))
    columns = {
        "date": pa.array(dated).take(day),
        "time": table.columns[others[0]].take(row),
        _quantity(table, ""): _stacked([table.columns[name] for name in dated]),
    }
    return replace(table, columns=columns, rows=row)


def _stacked(columns: list[Cells]) -> Cells:
    kind = pa.string() if any(map(is_text, columns)) else pa.float64()
    return pa.concat_arrays([cells.cast(kind, safe=False) for cells in columns])


def _quantity(table: Table, around: str) -> str:
    """A grid of days has no name for its values: take one from its labels, or from the file."""
    if meaning(around) in (*WEATHER_KINDS, "load", "price", "rival"):
        return around.strip(" _")
    stem = table.origin.name.rsplit(".", 1)[0]
    kind = meaning(stem)
    return kind if kind in (*WEATHER_KINDS, "price") and "load" not in words(stem) else "load"
