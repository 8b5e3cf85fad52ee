"""Adding a morning's load and weather to the data that are already there."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime

import numpy as np

from forecasting.core.arrays import Array, Indices
from forecasting.core.errors import DataError
from forecasting.core.text import counted
from forecasting.data.dataset import Dataset
from forecasting.data.merge import Rows
from forecasting.data.read_options import ReadOptions
from forecasting.data.reading import Note, Upload, read_rows
from forecasting.study.misfits import check_fit
from forecasting.study.sources import with_usable


@dataclass(frozen=True, eq=False)
class Addition:
    data: Dataset
    added: int  # load values
    revised: int  # load values that were there before and are now different
    new_columns: tuple[str, ...]  # those that were left out too
    load_changes: tuple[str, ...]
    other_changes: tuple[str, ...]
    alerts: tuple[Note, ...]
    refused: Mapping[str, DataError] = field(default_factory=dict)  # a fleet's, by series
    skipped: tuple[str, ...] = ()  # those series, and any other that must not take rows

    @property
    def changes(self) -> tuple[str, ...]:
        return (*self.load_changes, *self.other_changes)

    @property
    def notes(self) -> tuple[str, ...]:
        """As the shell words them."""
        return (*(self.changes or ["Nothing new."]), *map(str, self.alerts))


def add_rows(
    data: Dataset, files: Sequence[Upload], options: ReadOptions, accept: Collection[str] = ()
) -> Addition:
    return laid_over(data, *read_rows(files, data, options), accept)


def laid_over(
    data: Dataset, rows: Rows, alerts: Sequence[Note], accept: Collection[str]
) -> Addition:
    """Where old and new overlap, the new value wins; an empty cell erases nothing."""
    check_fit(data, rows, accept)
    merged = with_usable(data, rows)
    start = (merged.first_day - data.first_day).days
    before = data.between(start, start + merged.days)
    changed = _differing(merged.load, before.load)
    was_empty = np.isnan(before.load[changed])
    changes = [
        f"{verb} {positions.size} load values, {_span(merged, positions)}."
        for verb, positions in (("Added", changed[was_empty]), ("Replaced", changed[~was_empty]))
        if positions.size
    ]
    stored = {*data.factors, *data.rivals}
    new_columns = tuple(name for name in (*rows.factors, *rows.rivals) if name not in stored)
    texts = (*map(Note, _left_out(rows, merged)), *alerts)
    counts, others = (int(was_empty.sum()), int((~was_empty).sum())), _other_changes(before, merged)
    return Addition(merged, *counts, new_columns, tuple(changes), tuple(others), texts)


def _other_changes(before: Dataset, merged: Dataset) -> list[str]:
    old, changes = _columns(before), []
    taken: dict[tuple[int, str], list[str]] = {}  # one sentence for columns with the same rows
    for name, values in _columns(merged).items():
        if name not in old:
            changes.append(f"Added the column {name}.")
        elif (new := _differing(values, old[name])).size:
            taken.setdefault((new.size, _span(merged, new)), []).append(name)
    for (count, span), names in taken.items():
        each = "each " * (len(names) > 1)
        changes.append(f"Took {counted(count, 'value')} {each}of {', '.join(names)}, {span}.")
    issues = [_stated_issues(data) for data in (before, merged)]
    if moments := {at for _, at, *_ in issues[1] - issues[0]}:
        first, last = (f"{at:%d %b %Y %H:%M}" for at in (min(moments), max(moments)))
        changes.append(f"Took {counted(len(moments), 'forecast')}, issued {first} to {last}.")
    then, now = before.calendar, merged.calendar
    if days := (then.holidays.keys() ^ now.holidays.keys()) | (then.workdays ^ now.workdays):
        changes.append(f"Changed the kind of {counted(len(days), 'day')}.")
    return changes


def _stated_issues(data: Dataset) -> set[tuple[str, datetime, datetime, int]]:
    return {
        (name, issue.at, issue.start, hash(issue.values.tobytes()))
        for name, archive in data.archives.items()
        for issue in archive
        if issue.is_stated
    }


def _left_out(rows: Rows, merged: Dataset) -> list[str]:
    if not (strays := [name for name in rows.factors if name not in merged.factors]):
        return []
    return [
        f"Left out {', '.join(strays)}, for want of a history to learn from. The columns that "
        f"have one are: {', '.join(['load', *merged.factors])}."
    ]


def _columns(data: Dataset) -> dict[str, Array]:
    return {**{name: factor.values for name, factor in data.factors.items()}, **data.rivals}


def _differing(values: Array, old: Array) -> Indices:
    return np.flatnonzero(~np.isnan(values) & ~np.isclose(values, old, rtol=1e-9, atol=0))


def _span(data: Dataset, positions: Indices) -> str:
    return " to ".join(f"{data.time(at):%d %b %Y %H:%M}" for at in positions[[0, -1]])
