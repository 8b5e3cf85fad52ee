"""The whole way from sources to Datasets."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TypeAlias

import numpy as np
import pandas as pd

from forecasting.core.errors import DataError
from forecasting.data.clock import DAY_SECONDS
from forecasting.data.dataset import Dataset
from forecasting.data.merge import Rows
from forecasting.data.read_options import ReadOptions
from forecasting.data.reading.files.cells import Origin, Table
from forecasting.data.reading.files.sources import Opener, Upload
from forecasting.data.reading.journal import Journal, NoTable, Question, listed, quoted
from forecasting.data.reading.series import roles
from forecasting.data.reading.series.assembly import Assembly, ColumnChoices, load_name
from forecasting.data.reading.series.days_off import MEANINGS
from forecasting.data.reading.tables.layouts import side_by_side
from forecasting.data.reading.tables.pieces import Piece, alike, pieces_of, sheets_as_series
from forecasting.data.reading.times.stamps import Precedent
from forecasting.data.reading.vocabulary import find_name, meaning

Source: TypeAlias = str | Path | pd.DataFrame | pd.Series | Upload
Sources: TypeAlias = Source | Sequence[Source]
NO_OPTIONS = ReadOptions()
PREVIEW_ROWS, PREVIEW_TABLES = 6, 4


@dataclass(frozen=True, eq=False)
class Contents:
    """What the files hold, for choosing among."""

    previews: Mapping[str, Table] = field(default_factory=dict)  # the first rows, as written
    columns: tuple[str, ...] = ()
    measured: tuple[str, ...] = ()  # the columns of numbers, once the layout is undone
    sheets: tuple[str, ...] = ()
    series: tuple[str, ...] = ()


@dataclass(frozen=True, eq=False)
class Reading:
    dataset: Dataset
    time: tuple[str, ...]  # the columns that gave the time
    load: str
    notes: tuple[str, ...]
    alerts: tuple[str, ...]  # the notes that tell of values changed, dropped or overruled
    contents: Contents

    @property
    def options(self) -> ReadOptions:
        """Those given, with what was settled that holds for later files too."""
        return self.dataset.options


def read(sources: Sources, options: ReadOptions = NO_OPTIONS) -> Reading:
    """Read files, DataFrames or uploads as one series. Where they overlap, the later one wins.

    A choice that cannot be made safely raises Question, which names the option that settles it.
    """
    return Files(sources, options).reading()


def read_rows(
    sources: Sources, earlier: Dataset, options: ReadOptions | None = None
) -> tuple[Rows, tuple[str, ...]]:
    """Files that add to a Dataset, on its grid and in its names and units; and the alerts.

    They are read as the Dataset's own files were, unless `options` are given instead.
    """
    files = Files(sources, options or earlier.options, earlier)
    return files.rows(), tuple(files.journal.alerts)


def read_each(
    sources: Sources, options: ReadOptions = NO_OPTIONS
) -> Iterator[tuple[str, Dataset | DataError]]:
    """Every series of a wide or long table, parsed once. One that fails gives its error."""
    files = Files(sources, options.changed(series=None))
    for name, pieces, load in files.each():
        try:
            yield name, files.assembly(pieces, load, Journal(files.journal.options)).dataset(name)
        except DataError as error:
            yield name, error


class Files:
    """Sources, opened. `contents` grows as more is learnt, and outlasts a reading that fails."""

    def __init__(
        self, sources: Sources, options: ReadOptions, earlier: Dataset | None = None
    ) -> None:
        self.journal, self.earlier = Journal(options), earlier
        self.tables: dict[int, Table] = {}  # by rank: the higher wins
        self.pieces: list[Piece] = []
        self.aliases: dict[str, str] = {}
        self.time: list[str] = []
        opener = Opener(self.journal)
        for source in listed_sources(sources):
            found = (part for table in opener.tables(source) for part in side_by_side(table))
            self.tables.update(enumerate(found, len(self.tables)))
        opener.check_sheet_found()
        tables = list(self.tables.values())
        self.origins: dict[int, Origin] = {rank: t.origin for rank, t in self.tables.items()}
        self.contents = Contents(
            {str(table.origin): table.head(PREVIEW_ROWS) for table in tables[:PREVIEW_TABLES]},
            tuple(dict.fromkeys(name for table in tables for name in table.columns)),
            sheets=tuple(opener.sheet_names),
        )

    def _parse_all(self) -> None:
        if self.earlier is None:
            self._check_names(self.contents.columns)
        pieces, groups, self.tables = self.pieces, alike(self.tables), {}
        while groups:  # each table's text is let go as soon as it is read
            pieces += self._parse(groups.pop(0), pieces)
        if not pieces:
            raise DataError("The files hold times, but no numbers beside them.")
        pieces = sorted(sheets_as_series(pieces, self.origins), key=lambda piece: piece.ranks[0])
        self.pieces, self.aliases = roles.under_common_names(pieces, self.journal, self._stored())
        measured = [name for name, c in roles.columns_in(self.pieces).items() if not c.categories]
        self.contents = replace(self.contents, measured=tuple(measured))

    def _stored(self) -> list[str]:
        """The columns of the Dataset that these files add to, its load first."""
        data = self.earlier
        return [load_name(data), *data.factors, *data.rivals] if data else []

    def _check_names(self, names: Sequence[str]) -> None:
        options = self.journal.options
        for option in ("time", "ignore"):
            for name in getattr(options, option) or ():
                if not find_name(name, names):
                    raise Question(f"There is no column {quoted(name)}.", option, names)

    def _parse(self, group: Mapping[int, Table], before: Sequence[Piece]) -> list[Piece]:
        extents = [np.array(piece.extent) // DAY_SECONDS for piece in before[:50]]
        stored = self.earlier.dates.astype(float) if self.earlier else np.zeros(0)
        days = np.concatenate([stored, *(np.arange(first, last + 1) for first, last in extents)])
        step = int(self.earlier.step.total_seconds()) if self.earlier else None
        try:
            pieces, time = pieces_of(group, self.journal, Precedent(days, step))
        except Question as question:
            if question.option != "dates" or len(group) == 1:
                raise
            pieces = []  # one of the files may have been saved again in another locale
            for rank, table in group.items():
                pieces += self._parse({rank: table}, [*before, *pieces])
            return pieces
        except NoTable as error:
            origin = next(iter(group.values())).origin
            if not origin.container or len(group) == len(self.origins):
                raise
            self.journal.note(f"Passed over: {error}")
            return []
        self.time += [name for name in time if name not in self.time]
        return pieces

    def reading(self) -> Reading:
        self._parse_all()
        journal, options = self.journal, self.journal.options
        load = roles.choose_load(self.pieces, journal)
        names = self._series(load)
        self.contents = replace(self.contents, series=tuple(names))
        series = self._chosen(names)
        pieces = roles.one_series(self.pieces, load, series)
        if options.series and not names:
            pieces = _alone(pieces, load, roles.candidates(roles.columns_in(pieces)))
        for piece in pieces:
            loads = [name for name in piece.columns if meaning(name) == "load"]
            if loads and load not in piece.columns:
                journal.alert(
                    f"{self.origins[piece.ranks[0]]} has no {quoted(load)}. If {listed(loads, 3)} "
                    "is the same load, list both names after --load, with a comma between."
                )
        dataset = self.assembly(pieces, load, journal).dataset(series or load)
        settled = journal.settled | _described(dataset, load)
        settled = {name: value for name, value in settled.items() if not getattr(options, name)}
        return Reading(
            replace(dataset, options=options.changed(**settled)),
            tuple(self.time),
            load,
            tuple(journal.notes),
            tuple(journal.alerts),
            self.contents,
        )

    def rows(self) -> Rows:
        self._parse_all()
        load = self._stored()[0]
        pieces = roles.one_series(self.pieces, load, self._chosen(self._series(load)))
        return self.assembly(pieces, load, self.journal).rows()

    def each(self) -> Iterator[tuple[str, list[Piece], str]]:
        """Each series' name, pieces and load column."""
        self._parse_all()
        wide = roles.candidates(roles.columns_in(self.pieces))
        named = {p.series for p in self.pieces if p.series and set(wide) & set(p.columns)}
        if len(named) < 2 and len(wide) > 1 and not self.journal.options.load:
            known = self._named("known") or frozenset()
            columns = roles.columns_in(self.pieces)
            loads = [
                n
                for n, c in columns.items()
                if n in wide or (c.is_empty and meaning(n) in roles.LIKELIHOOD)
            ]
            loads = [name for name in loads if name not in known]
            pieces = roles.one_series(self.pieces, loads[0], next(iter(named), None))
            yield from ((load, _alone(pieces, load, loads), load) for load in loads)
            return
        load = roles.choose_load(self.pieces, self.journal)
        own: dict[str | None, list[Piece]] = defaultdict(list)
        for piece in self.pieces:
            own[piece.series].append(piece)
        shared = roles.one_series(self.pieces, load, None)
        for name in self._series(load):
            yield name, sorted([*shared, *own[name]], key=lambda piece: piece.ranks[0]), load
        if not self._series(load):
            yield load, shared, load

    def assembly(self, pieces: Sequence[Piece], load: str, journal: Journal) -> Assembly:
        known = self._named("known")
        if known and load in known:
            raise DataError(f"{quoted(load)} is the load, so it cannot be known ahead.")
        choices = ColumnChoices(known, self._named("rivals"))
        return Assembly(pieces, load, choices, journal, self.earlier)

    def _series(self, load: str) -> list[str]:
        holders = (piece.series for piece in self.pieces if load in piece.columns)
        return list(dict.fromkeys(name for name in holders if name is not None))

    def _chosen(self, names: list[str]) -> str | None:
        options = self.journal.options
        wanted = options.series or (options.load and find_name(options.load, names))
        if wanted and names:
            found = find_name(wanted, names) or find_name(f"{wanted}.csv", names)
            if found is None:
                raise Question(f"There is no series {quoted(wanted)}.", "series", names)
            return found
        if len(names) < 2:
            return names[0] if names else None
        if set(names) <= set(self.contents.sheets):
            raise Question("Several sheets hold load for the same times.", "sheet", names)
        raise Question(f"The files hold {len(names):,} series.", "series", names)

    def _named(self, option: str) -> frozenset[str] | None:
        """The columns that an option lists. Calendar columns need no listing, and may be absent."""
        wanted: tuple[str, ...] | None = getattr(self.journal.options, option)
        if wanted is None:
            return None
        found = set()
        for name in wanted:
            if match := find_name(name, self.aliases):
                found.add(self.aliases[match])
                found |= {f"{self.aliases[match]} ({piece.series})" for piece in self.pieces[:500]}
            elif not (
                self.earlier
                or meaning(name) in MEANINGS
                or name.lower() == "none"
                or find_name(name, self.contents.columns)
            ):
                raise Question(f"There is no column {quoted(name)}.", option, list(self.aliases))
        return frozenset(found)


def listed_sources(sources: Sources) -> Sequence[Source]:
    found = [sources] if isinstance(sources, Source) else sources
    if not isinstance(found, Sequence) or not all(isinstance(each, Source) for each in found):
        raise DataError("Give a path or a DataFrame, or a list of them.")
    if not found:
        raise DataError("No file was given.")
    return found


def _alone(pieces: Sequence[Piece], load: str, loads: Sequence[str]) -> list[Piece]:
    """One series of a wide table, without the others."""
    others = set(loads) - {load}
    kept = (
        replace(p, columns={n: c for n, c in p.columns.items() if n not in others}) for p in pieces
    )
    return [piece for piece in kept if piece.columns]


def _described(dataset: Dataset, load: str) -> dict[str, str]:
    """What a tidy table, or a short file added later, would not show by itself."""
    scales = {f.unit[1:] for f in dataset.factors.values() if f.unit in ("°C", "°F")}
    described = {
        "load": load,
        "unit": dataset.unit,
        "timezone": dataset.timezone,
        "temperature_unit": scales.pop() if len(scales) == 1 else None,
    }
    return {name: value for name, value in described.items() if value}
