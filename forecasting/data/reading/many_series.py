"""Every series of a wide or long table, or of a workbook's sheets, parsed once."""

from collections.abc import Callable, Hashable, Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Any

from forecasting.core.errors import DataError
from forecasting.data.dataset import Dataset
from forecasting.data.merge import Rows
from forecasting.data.read_options import ALL_SERIES, ReadOptions
from forecasting.data.reading.journal import Journal, Note, Question, quoted
from forecasting.data.reading.reader import NO_OPTIONS, Files, Sources
from forecasting.data.reading.series import roles
from forecasting.data.reading.series.choice import LongTable, SeriesPieces, of_a_wide_table
from forecasting.data.reading.vocabulary import ELECTRIC, find_name
from forecasting.data.sharing import SharedColumns, held_once

NO_LOAD = "\0"  # the load column of a series for which the files hold only weather


@dataclass(frozen=True, eq=False)
class FleetReading:
    series: dict[str, Dataset]
    unread: dict[str, str]  # why each of the others could not be read
    alerts: tuple[Note, ...]


def read_all(sources: Sources, options: ReadOptions = NO_OPTIONS) -> FleetReading:
    """A series that cannot be read is set aside, unless none can be."""
    alerts: list[Note] = []
    found = dict(read_each(sources, options, alerts.append))
    series = {name: data for name, data in found.items() if isinstance(data, Dataset)}
    errors = {name: error for name, error in found.items() if isinstance(error, DataError)}
    # An answer would hold for the whole file, so it is asked for and not passed over.
    for error in errors.values():
        if isinstance(error, Question) or not series:
            raise error
    unread = {name: str(error) for name, error in errors.items()}
    return FleetReading(held_once(series), unread, tuple(alerts))


def read_each(
    sources: Sources,
    options: ReadOptions = NO_OPTIONS,
    alert: Callable[[Note], None] = lambda _: None,
) -> Iterator[tuple[str, Dataset | DataError]]:
    """A series that fails gives its error.

    `alert` hears each alert once, before the first series that it bears on.
    """
    files, told, lenders = (
        Files(sources, options.changed(series=None)),
        set[Note](),
        SharedColumns(),
    )
    for series in files.each():
        journal = Journal(files.journal.options.model_copy(update={"series": series.name}))
        result: Dataset | DataError
        try:
            result = _dataset(files, series, journal, lenders)
        except DataError as error:
            result = error
        for note in (*files.journal.alerts, *journal.alerts):
            if note not in told:
                told.add(note)
                alert(note)
        yield series.name, result


def _dataset(
    files: Files, series: SeriesPieces, journal: Journal, lenders: SharedColumns
) -> Dataset:
    alone = load_alone(series)
    if not (beside := columns_beside(series)) or not alone.pieces:
        return files.dataset(series, journal)
    load = files.dataset(alone, Journal(journal.options, alerts=journal.alerts))
    return lenders.completed(load, beside, lambda: files.dataset(series, journal))


def load_alone(series: SeriesPieces) -> SeriesPieces:
    own = (p for p in series.pieces if series.load in p.columns and not p.stamps.issued)
    return replace(
        series, pieces=[replace(p, columns={series.load: p.columns[series.load]}) for p in own]
    )


def columns_beside(series: SeriesPieces) -> tuple[Hashable, ...]:
    """Equal for series that stand beside the very same columns, while the files live."""
    return tuple(
        (name, id(column.values))
        for piece in series.pieces
        for name, column in piece.columns.items()
        if name != series.load or piece.stamps.issued
    )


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
        columns = roles.columns_in(piece for piece in self.pieces if not piece.stamps.issued)
        loads = [name for name in roles.candidates(columns) if name not in known]
        if labels & self.stored.keys():
            yield from self._of_a_long_table(loads)
        elif named := [name for name in columns if name in self.stored]:
            yield from self._of_a_wide_table({name: name for name in (*named, *loads)})
        elif not (
            loads and (any(columns[n].meaning in ELECTRIC for n in loads) or loads == [*columns])
        ):
            yield from self._of_a_wide_table({})
        elif self.chosen != ALL_SERIES and not labels:
            load = roles.choose_load(self.pieces, self.journal)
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
        step = int(self.earlier.step.total_seconds()) // 60
        options = self.journal.options.changed(series=series.name, load=None, step=step)
        return self.dataset(series, self._journal(options))

    def _journal(self, options: ReadOptions) -> Journal:
        return Journal(options, self.journal.notes, self.journal.alerts)

    def _of_a_long_table(self, loads: list[str]) -> Iterator[SeriesPieces]:
        usual = self.usual_load and find_name(self.usual_load, loads)
        load = usual or (roles.choose_load(self.pieces, self.journal) if loads else NO_LOAD)
        loaded = {piece.series for piece in self.pieces if load in piece.columns}
        weather: dict[str | None, list[Any]] = {n: [] for n in self.stored if n not in loaded}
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
