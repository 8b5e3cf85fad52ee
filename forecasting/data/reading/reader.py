"""The whole way from sources to Datasets."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path

import numpy as np
import pandas as pd

from forecasting.core.errors import DataError
from forecasting.data.clock import DAY_SECONDS, is_fixed
from forecasting.data.dataset import Dataset
from forecasting.data.merge import Rows
from forecasting.data.read_options import ReadOptions
from forecasting.data.reading.files.cells import Origin, Table
from forecasting.data.reading.files.sources import Opener, Upload
from forecasting.data.reading.journal import Journal, NoTable, Note, Question, listed, quoted
from forecasting.data.reading.series import by_values, forecasts, load_column, registers
from forecasting.data.reading.series.assembly import Assembly, load_name
from forecasting.data.reading.series.choice import (
    LongTable,
    SeriesPieces,
    every_series,
    of_a_wide_table,
)
from forecasting.data.reading.series.column_roles import ColumnChoices
from forecasting.data.reading.series.common_names import under_common_names
from forecasting.data.reading.tables.issue_column import NO_COLUMN
from forecasting.data.reading.tables.layouts import side_by_side
from forecasting.data.reading.tables.pieces import (
    Piece,
    columns_in,
    grouped_by_columns,
    pieces_of,
    sheets_as_series,
)
from forecasting.data.reading.times.stamps import Precedent
from forecasting.data.reading.units import TEMPERATURE_SCALES
from forecasting.data.reading.vocabulary import DAY_MEANINGS, find_name, meaning

type Source = str | Path | pd.DataFrame | pd.Series | Upload
type Sources = Source | Sequence[Source]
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
    notes: tuple[Note, ...]
    alerts: tuple[Note, ...]  # the notes that tell of values changed, dropped or overruled
    contents: Contents
    assumed: tuple[Note, ...] = ()  # the notes on what the files could not show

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
) -> tuple[Rows, tuple[Note, ...]]:
    """Files that add to a Dataset, on its grid and in its names and units; and the alerts.

    They are read as the Dataset's own files were, unless `options` are given instead.
    """
    files = Files(sources, options or earlier.options, earlier)
    return files.rows(), tuple(files.journal.alerts)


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
        pieces, groups, self.tables = self.pieces, grouped_by_columns(self.tables), {}
        while groups:  # each table's text is let go as soon as it is read
            pieces += self._parse(groups.pop(0), pieces)
        if not pieces:
            raise DataError("The files hold times, but no numbers beside them.")
        pieces = [
            part for piece in pieces for part in forecasts.split_off_observed(piece, self.journal)
        ]
        pieces = sorted(sheets_as_series(pieces, self.origins), key=lambda piece: piece.ranks[0])
        pieces = [part for p in pieces for part in registers.as_series(p, self.journal.options)]
        self.pieces, self.aliases = under_common_names(
            pieces, self.journal, self._stored(), self._stored_load()
        )
        fixed = {*self._stored(), *(self._named("known") or ())}
        self.pieces = by_values.with_corrected_meanings(self.pieces, fixed, self.journal)
        measured = [name for name, c in columns_in(self.pieces).items() if not c.categories]
        self.contents = replace(self.contents, measured=tuple(measured))

    def _stored(self) -> list[str]:
        """The columns of the Dataset that these files add to, its load first."""
        data = self.earlier
        return [load_name(data), *data.factors, *data.rivals] if data else []

    def _stored_load(self) -> str | None:
        return next(iter(self._stored()), None)

    def _check_names(self, names: Sequence[str]) -> None:
        options = self.journal.options
        for option in ("time", "ignore"):
            for name in getattr(options, option) or ():
                if not find_name(name, names):
                    raise Question(f"There is no column {quoted(name)}.", option, names)
        if options.issued not in (None, NO_COLUMN) and not find_name(options.issued or "", names):
            raise Question(f"There is no column {quoted(options.issued)}.", "issued", names)

    def _parse(self, group: Mapping[int, Table], before: Sequence[Piece]) -> list[Piece]:
        extents = [np.array(piece.extent) // DAY_SECONDS for piece in before[:50]]
        stored = self.earlier.dates.astype(float) if self.earlier else np.zeros(0)
        days = np.concatenate([stored, *(np.arange(first, last + 1) for first, last in extents)])
        step = self.earlier.step_seconds if self.earlier else None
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
        journal = self.journal
        load = load_column.choose_load(self.pieces, journal)
        table = LongTable(self.pieces, load)
        self.contents = replace(self.contents, series=tuple(table.names))
        series = table.chosen(journal, self.contents.sheets)
        if journal.options.series and not table.names:
            loads = {series.load, *load_column.candidates(columns_in(series.pieces))}
            series = replace(series, pieces=of_a_wide_table(series.pieces, loads)(series.load))
        for piece in series.pieces:
            others = [name for name, column in piece.columns.items() if column.meaning == "load"]
            if others and load not in piece.columns:
                journal.alert(
                    f"{self.origins[piece.ranks[0]]} has no {quoted(load)}. If {listed(others, 3)} "
                    "is the same load, give both names, with a comma between.",
                    "load",
                )
        return Reading(
            self.dataset(series, journal),
            tuple(self.time),
            load,
            tuple(journal.notes),
            tuple(journal.alerts),
            self.contents,
            tuple(journal.assumed),
        )

    def rows(self) -> Rows:
        self._parse_all()
        table = LongTable(self.pieces, self._stored()[0])
        series = table.chosen(self.journal, self.contents.sheets)
        return self._assembly(series, self.journal, self.earlier).rows()

    def each(self) -> Iterator[SeriesPieces]:
        self._parse_all()
        known = self._named("known") or frozenset()
        return every_series(self.pieces, known, self._unread, self.journal)

    @cached_property
    def _unread(self) -> tuple[str, ...]:
        """The columns that neither gave the time nor became numbers, and were not to be ignored."""
        accounted = {*self.time, *self.aliases, *self.journal.options.ignore}
        return tuple(name for name in self.contents.columns if name not in accounted)

    def dataset(self, series: SeriesPieces, journal: Journal) -> Dataset:
        """With the options as given, and what was settled that holds for later files too."""
        dataset, options = self._assembly(series, journal).dataset(series.name), journal.options
        settled = journal.settled | _described(dataset, series.load)
        settled = {name: value for name, value in settled.items() if not getattr(options, name)}
        return replace(dataset, options=options.changed(**settled))

    def _assembly(
        self, series: SeriesPieces, journal: Journal, earlier: Dataset | None = None
    ) -> Assembly:
        known, load = self._named("known"), series.load
        if known and load in known:
            raise DataError(f"{quoted(load)} is the load, so it cannot be known ahead.")
        choices = ColumnChoices(known, self._named("rivals"), self._unread)
        return Assembly(series.pieces, load, choices, journal, earlier)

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
                or meaning(name) in DAY_MEANINGS
                or name.lower() == "none"
                or find_name(name, self.contents.columns)
            ):
                raise Question(f"There is no column {quoted(name)}.", option, list(self.aliases))
        return frozenset(found)


def listed_sources(sources: Sources) -> Sequence[Source]:
    kinds = Source.__value__
    found = [sources] if isinstance(sources, kinds) else sources
    if not isinstance(found, Sequence) or not all(isinstance(each, kinds) for each in found):
        raise DataError("Give a path or a DataFrame, or a list of them.")
    if not found:
        raise DataError("No file was given.")
    return found


def _described(dataset: Dataset, load: str) -> dict[str, str]:
    """What a tidy table, or a short file added later, would not show by itself."""
    scales = {f.unit[1:] for f in dataset.factors.values() if f.unit in TEMPERATURE_SCALES}
    described = {
        "load": load,
        "unit": dataset.unit,
        # A bare offset may be one season of a zone, so it stays open.
        "timezone": None if is_fixed(dataset.timezone or "UTC") else dataset.timezone,
        "temperature_unit": scales.pop() if len(scales) == 1 else None,
    }
    return {name: value for name, value in described.items() if value}
