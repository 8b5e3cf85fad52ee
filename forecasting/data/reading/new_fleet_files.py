"""Files that add rows to the series of a fleet."""

from collections.abc import Iterator, Mapping
from typing import Any

from forecasting.data.dataset import Dataset
from forecasting.data.merge import Rows
from forecasting.data.read_options import ALL_SERIES, ReadOptions
from forecasting.data.reading.journal import Journal, Question, quoted
from forecasting.data.reading.reader import Files, Sources
from forecasting.data.reading.series import load_column
from forecasting.data.reading.series.choice import LongTable, SeriesPieces, of_a_wide_table
from forecasting.data.reading.tables.pieces import Piece, observed_columns_in
from forecasting.data.reading.vocabulary import ELECTRIC, find_name

NO_LOAD = "\0"  # the load column of a series for which the files hold only weather


class NewFleetFiles(Files):
    """Files that add to many series. `changes` are laid over the options of each.

    Load that names no series is for the one that the option `series` names.
    """

    def __init__(
        self, sources: Sources, stored: Mapping[str, Dataset], changes: Mapping[str, Any]
    ) -> None:
        self.stored, self.chosen = stored, changes.get("series") or ALL_SERIES
        first = max(stored.values(), key=lambda data: data.days)
        self.changes = {n: value for n, value in changes.items() if n not in ("series", "load")}
        # Only a long table has one name for the load of every series.
        self.usual_load = first.options.load if first.options.load != first.name else None
        own = {"series": None, "load": changes.get("load"), "sheet": changes.get("sheet")}
        super().__init__(sources, first.options.changed(**self.changes | own), first)
        self.factors = [*dict.fromkeys(n for d in stored.values() for n in (*d.factors, *d.rivals))]

    def _stored(self) -> list[str]:
        return [*self.factors, *(() if self.usual_load else self.stored)]

    def _stored_load(self) -> str | None:
        return None

    def each(self) -> Iterator[SeriesPieces]:
        """The stored series that the files bear on, and any new ones."""
        self._parse_all()
        labels = {piece.series for piece in self.pieces if piece.series}
        known = {*self.factors, *(self._named("known") or ())}
        columns = observed_columns_in(self.pieces)
        loads = [name for name in load_column.candidates(columns) if name not in known]
        if labels & self.stored.keys():
            yield from self._of_a_long_table(loads)
        elif named := [name for name in columns if name in self.stored]:
            yield from self._of_a_wide_table({name: name for name in (*named, *loads)})
        elif not (
            loads and (any(columns[n].meaning in ELECTRIC for n in loads) or loads == [*columns])
        ):
            yield from self._of_a_wide_table({})
        elif self.chosen != ALL_SERIES and not labels:
            load = load_column.choose_load(self.pieces, self.journal)
            yield from self._of_a_wide_table({self.chosen: load})
        else:
            doubt = f"{quoted(loads[0])} is not one of the study's series. Whose load is it?"
            raise Question(doubt, "series", [*self.stored])

    def rows_of(self, series: SeriesPieces, earlier: Dataset) -> Rows:
        journal = self._journal(earlier.options.changed(**self.changes))
        return self._assembly(series, journal, earlier).rows()

    def new(self, series: SeriesPieces) -> Dataset:
        """A series that the fleet does not have yet."""
        assert self.earlier
        step = self.earlier.step_seconds // 60
        options = self.journal.options.changed(series=series.name, load=None, step=step)
        return self.dataset(series, self._journal(options))

    def _journal(self, options: ReadOptions) -> Journal:
        return Journal(options, self.journal.notes, self.journal.alerts)

    def _of_a_long_table(self, loads: list[str]) -> Iterator[SeriesPieces]:
        usual = self.usual_load and find_name(self.usual_load, loads)
        load = usual or (load_column.choose_load(self.pieces, self.journal) if loads else NO_LOAD)
        loaded = {piece.series for piece in self.pieces if load in piece.columns}
        weather: dict[str | None, list[Piece]] = {n: [] for n in self.stored if n not in loaded}
        for piece in self.pieces:
            weather.get(piece.series, []).append(piece)
        table = LongTable([piece for piece in self.pieces if piece.series not in weather], load)
        yield from map(table.series, table.names)
        for name in (name for name in self.stored if name not in table.names):
            if pieces := [*table.shared, *weather.get(name, ())]:
                yield SeriesPieces(name, NO_LOAD, pieces)

    def _of_a_wide_table(self, loads: Mapping[str, str]) -> Iterator[SeriesPieces]:
        """`loads` are the columns, by series."""
        whole = LongTable(self.pieces, next(iter(loads.values()), NO_LOAD)).series(None)
        own = of_a_wide_table(whole.pieces, set(loads.values()))
        for name in dict.fromkeys([*self.stored, *loads]):
            if pieces := own(load := loads.get(name, NO_LOAD)):
                yield SeriesPieces(name, load, pieces)
