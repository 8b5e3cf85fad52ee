"""Tables into pieces: timed columns of numbers, one piece for each series."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Self

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from forecasting.core.arrays import Indices, Mask
from forecasting.data.clock import DAY_SECONDS
from forecasting.data.dataset import WEATHER_KINDS
from forecasting.data.reading.files.cells import Origin, Table, as_text, encoded, is_measured
from forecasting.data.reading.journal import Journal, NoTable, listed
from forecasting.data.reading.tables.layouts import dated_by_name, one_row_a_time
from forecasting.data.reading.tables.numbers import Column, ColumnReader
from forecasting.data.reading.tables.series_keys import labels_in, series_keys
from forecasting.data.reading.tables.time_columns import TimeColumns
from forecasting.data.reading.times.stamps import Precedent, Stamps, read_stamps
from forecasting.data.reading.units import conversion, unit_in, unit_named, watts
from forecasting.data.reading.vocabulary import (
    DAY_MEANINGS,
    ELECTRIC,
    IDENTIFIER,
    PLACE,
    UNIT,
    direction,
    find_name,
    meaning,
    says,
    words,
)

COLUMNS_COMPARED = 8


@dataclass(frozen=True, eq=False)
class Piece:
    stamps: Stamps
    ranks: Indices  # the file or sheet that each row came from; the higher wins
    columns: Mapping[str, Column]
    series: str | None = None

    def take(self, rows: Indices | Mask) -> Self:
        columns = {name: column.take(rows) for name, column in self.columns.items()}
        return replace(self, stamps=self.stamps.take(rows), ranks=self.ranks[rows], columns=columns)

    @property
    def extent(self) -> tuple[int, int]:
        return int(self.stamps.wall.min()), int(self.stamps.wall.max())


def columns_in(pieces: Iterable[Piece]) -> dict[str, Column]:
    """Each name once, with the first of its columns that holds anything."""
    columns: dict[str, Column] = {}
    for piece in pieces:
        for name, column in piece.columns.items():
            if name not in columns or columns[name].is_empty:
                columns[name] = column
    return columns


def observed_columns_in(pieces: Iterable[Piece]) -> dict[str, Column]:
    """Without those of forecasts that have issue times."""
    return columns_in(piece for piece in pieces if not piece.stamps.issued)


def grouped_by_columns(tables: Mapping[int, Table]) -> list[dict[int, Table]]:
    """Tables with the same columns are read as one, so that each helps to explain the others."""
    groups: dict[object, dict[int, Table]] = defaultdict(dict)
    for rank, table in tables.items():
        columns = tuple((name, cells.type) for name, cells in table.columns.items())
        is_grid = len(columns) > 23 and meaning(table.origin.name)  # named after its file
        said = tuple(table.legend.items()), table.stated
        groups[columns, said, table.separator, is_grid][rank] = table
    return list(groups.values())


def pieces_of(
    tables: Mapping[int, Table], journal: Journal, precedent: Precedent
) -> tuple[list[Piece], list[str]]:
    """The pieces in tables that are alike, and the names of the columns that gave the time."""
    table, found = _timed(tables, journal)
    stamps, valid = read_stamps(table, found, journal, precedent)
    ranks = np.repeat(list(tables), [len(part) for part in tables.values()])
    ranks = (ranks if table.rows is None else ranks[table.rows])[valid]
    ignored = {find_name(name, table.columns) for name in journal.options.ignore}
    names = [n for n in table.columns if n not in {*found.used, *found.spare, *ignored}]
    cells = {n: table.columns[n] if valid.all() else table.columns[n].filter(valid) for n in names}
    if not cells:
        return [], found.used
    table = replace(table, columns=cells)
    keys = series_keys(table, _moments(stamps, ranks), journal.options.series or "")
    reader = ColumnReader(table, journal)
    identifiers = [n for n in names if IDENTIFIER.fullmatch(words(n)) or _counts_rows(n, table)]
    identifiers = [name for name in identifiers if not is_measured(table.columns[name])]
    identifiers = [
        n
        for n in identifiers
        if n not in keys and n != find_name(journal.options.load or "", names)
    ]
    whole = Piece(
        stamps, ranks, {n: reader.read(n) for n in names if n not in (*keys, *identifiers)}
    )
    if identifiers:
        journal.note(f"Left out as identifiers: {listed(identifiers)}.")
    if repeats := [
        name for name in found.spare if name not in (found.zone, stamps.issued and found.issued)
    ]:
        journal.note(f"Left out, since they tell the time again: {listed(repeats)}.")
    return [_with_stated_unit(piece) for piece in _split(whole, table, keys, journal)], found.used


def _timed(tables: Mapping[int, Table], journal: Journal) -> tuple[Table, TimeColumns]:
    try:
        return one_row_a_time(_joined(tables), journal)
    except NoTable:
        dated = {rank: new for rank, table in tables.items() if (new := dated_by_name(table))}
        if len(dated) < len(tables):
            raise
        table, found = one_row_a_time(_joined(dated), journal)
        if found.is_daily:
            raise
        journal.alert("The rows have no dates, so each file's or sheet's name gave its day.")
        return table, found


def _moments(stamps: Stamps, ranks: Indices) -> Indices:
    """Equal for the rows of one time, in one file and one issue."""
    if stamps.issued:
        ranks = pd.factorize(stamps.issued.wall * (ranks.max() + 1) + ranks)[0]
    return np.asarray(stamps.wall * (ranks.max() + 1) + ranks)


def _counts_rows(name: str, table: Table) -> bool:
    """The nameless first column that pandas and R write."""
    first = as_text(table.columns[name][:3]).to_pylist() if name == "column 1" else []
    return first in (["0", "1", "2"], ["1", "2", "3"])


def _joined(tables: Mapping[int, Table]) -> Table:
    first, *rest = tables.values()
    if not rest:
        return first
    columns = {n: pa.concat_arrays([t.columns[n] for t in tables.values()]) for n in first.columns}
    return replace(first, columns=columns)


def _split(whole: Piece, table: Table, keys: list[str], journal: Journal) -> Iterator[Piece]:
    if not keys:
        yield whole
        return
    parts = [labels_in(table.columns[key]) for key in keys]
    codes, names = encoded(pc.binary_join_element_wise(*parts, " / "))
    order = np.argsort(codes, kind="stable")
    measured = [n for n, column in whole.columns.items() if not column.categories]
    # Rows named "load" and "temperature" beside one column of values are columns on their side.
    labels = [name.split(" / ") if len(keys) > 1 else [name] for name in names]
    is_load = any(whole.columns[name].meaning == "load" for name in measured)
    quantity = next(
        (at for at in range(len(keys)) if not is_load and _are_quantities({x[at] for x in labels})),
        None,
    )
    if len(names) > 1:
        journal.note(f"{listed(keys)} tells {len(names):,} series apart.")
    for name, label, rows in zip(
        names, labels, np.split(order, np.cumsum(np.bincount(codes))), strict=False
    ):
        piece = replace(whole.take(rows), series=name)
        if quantity is not None and len(measured) == 1:
            what, value = label.pop(quantity), piece.columns[measured[0]]
            units = {n: c for n, c in piece.columns.items() if UNIT.fullmatch(words(n))}
            value = replace(value, unit=unit_in(what) or value.unit, meaning=meaning(what))
            columns = {what: value, **units}
            piece = replace(piece, columns=columns, series=" / ".join(label) or None)
        yield piece


def _are_quantities(labels: set[str]) -> bool:
    """Not import and export, and not places such as "Wind Hill"."""
    if sum(says(PLACE, label) for label in labels) * 3 > len(labels) or any(map(direction, labels)):
        return False
    kinds = set(map(meaning, labels))
    return len(kinds) > 1 and bool(kinds & {*WEATHER_KINDS, "price", "rival", "unrelated"})


def _with_stated_unit(piece: Piece) -> Piece:
    """A column of units describes the values; so does a label such as "Active import (kW)"."""
    columns = dict(piece.columns)
    measured = [n for n, column in columns.items() if not column.categories and not column.unit]
    if len(measured) > 1 and any(column.categories for column in columns.values()):
        measured = [n for n in measured if (columns[n].values != columns[n].values[0]).any()]
    measured = [n for n in measured if len(measured) == 1 or columns[n].meaning in ELECTRIC]
    for name, stated in piece.columns.items():
        if not stated.categories or len(stated.categories) > 50:
            continue
        units = [unit_named(text) or unit_in(text) for text in stated.categories]
        if not (UNIT.fullmatch(words(name)) or all(map(watts, units))):
            continue
        del columns[name]
        if not stated.is_empty:
            unit = units[int(stated.values[~np.isnan(stated.values)][0])]
            scales = np.array([*(conversion(own, unit) for own in units), 1.0])
            scale = scales[np.nan_to_num(stated.values, nan=-1).astype(int)]
            for n in measured:
                columns[n] = replace(columns[n], values=columns[n].values * scale, unit=unit)
        return replace(piece, columns=columns)
    if watts(unit := unit_in(piece.series or "")):
        columns |= {name: replace(columns[name], unit=unit) for name in measured}
    return replace(piece, columns=columns)


def sheets_as_series(pieces: list[Piece], origins: Mapping[int, Origin]) -> list[Piece]:
    """Sheets or zip members with the same columns over the same time are different series."""
    extents: dict[tuple[str, str], list[tuple[int, int, int]]] = defaultdict(list)
    for piece in pieces:
        if piece.series is None and not piece.stamps.issued and origins[piece.ranks[0]].container:
            spans = pd.Series(piece.stamps.wall).groupby(piece.ranks).agg(["min", "max"])
            for rank, first, last in spans.itertuples():
                for name in list(piece.columns)[:COLUMNS_COMPARED]:
                    if meaning(name) not in DAY_MEANINGS:
                        extents[origins[rank].container, words(name)].append((first, last, rank))
    apart: set[int] = set()
    for found in extents.values():
        for (first, last, one), (start, stop, other) in pairwise(sorted(found)):
            shorter = min(last - first, stop - start)
            same = origins[one] == origins[other]
            if not same and min(last, stop) - start >= 0.9 * shorter > DAY_SECONDS / 2:
                apart |= {rank for _, _, rank in found}
    result = []
    for piece in pieces:
        ranks = [rank for rank in np.unique(piece.ranks) if rank in apart] if apart else []
        if piece.series is not None or not ranks:
            result.append(piece)
            continue
        result += [replace(piece.take(piece.ranks == r), series=origins[r].name) for r in ranks]
        if (rest := ~np.isin(piece.ranks, ranks)).any():
            result.append(piece.take(rest))
    return result
