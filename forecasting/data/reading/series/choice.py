"""The series that the files hold, and the pieces that belong to each."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence, Set
from dataclasses import dataclass, replace

from forecasting.data.reading.journal import Journal, Question, listed, quoted
from forecasting.data.reading.series import load_column, registers
from forecasting.data.reading.tables.pieces import Piece, observed_columns_in
from forecasting.data.reading.vocabulary import find_name


@dataclass(frozen=True, eq=False)
class SeriesPieces:
    name: str
    load: str  # the column
    pieces: Sequence[Piece]


class LongTable:
    """Pieces that hold one load column for several series, or for one."""

    def __init__(self, pieces: Sequence[Piece], load: str) -> None:
        self.pieces, self.load = pieces, load
        self.own: dict[str | None, list[Piece]] = defaultdict(list)
        for piece in pieces:
            if load in piece.columns or piece.series is None:
                self.own[piece.series].append(piece)
        self.written = [name for name in self.own if name is not None]
        for piece in pieces:
            if load not in piece.columns and piece.series and piece.series in self.own:
                self.own[piece.series].append(piece)
        self.flows = registers.flows(pieces, load)
        self.names = list(self.flows) or self.written
        self.shared = self.own[None] + self._stations()

    def series(self, name: str | None) -> SeriesPieces:
        own = self.own[name] if name in self.written else []
        if name in self.flows and not (own and [*self.flows[name]] == [name]):
            own = [registers.summed(self.pieces, self.load, name, self.flows[name])]
        pieces = sorted([*self.shared, *own], key=lambda piece: piece.ranks[0])
        return SeriesPieces(name or self.load, self.load, pieces)

    def chosen(self, journal: Journal, sheets: Sequence[str]) -> SeriesPieces:
        options, names = journal.options, [*dict.fromkeys([*self.names, *self.written])]
        wanted = options.series or (options.load and find_name(options.load, names))
        if wanted and names:
            found = find_name(wanted, names) or find_name(f"{wanted}.csv", names)
            if found is None and len(names) == 1 and wanted == "import":
                found = names[0]  # a day on which one register alone was read
            if found is None:
                raise self._question(f"There is no series {quoted(wanted)}.", "series")
        elif len(self.names) < 2:
            found = next(iter(self.names), None)
        elif self.flows:
            raise self._question("The meter counts both directions. Which is the load?", "series")
        elif set(names) <= set(sheets):
            raise self._question("Several sheets hold load for the same times.", "sheet")
        else:
            raise self._question(f"The files hold {len(names):,} series.", "series")
        if found in self.flows and len(self.flows[found]) > 1:
            journal.note(f"The load is the {found} of {listed(self.flows[found])}.", "series")
        return self.series(found)

    def _stations(self) -> list[Piece]:
        """The pieces of series that hold no load, such as stations' weather."""
        pieces = [p for p in self.pieces if p.series is not None and p.series not in self.own]
        if len({piece.series for piece in pieces}) < 2:
            return pieces
        return [
            replace(p, columns={f"{name} ({p.series})": c for name, c in p.columns.items()})
            for p in pieces
        ]

    def _question(self, doubt: str, option: str) -> Question:
        columns = {name: self.own[name][0].columns[self.load] for name in self.written}
        answers = {name: load_column.described(column) for name, column in columns.items()}
        if self.flows:
            answers = {
                name: f"{registers.FLOWS[name.split()[-1]]}: {listed(signs, 4)}"
                for name, signs in self.flows.items()
            }
        return Question(doubt, option, answers, load_column.first_values(columns))


def of_a_wide_table(pieces: Sequence[Piece], loads: Set[str]) -> Callable[[str], list[Piece]]:
    """Gives the pieces for one of the loads, without the others."""
    beside = [{n: c for n, c in piece.columns.items() if n not in loads} for piece in pieces]

    def own(load: str) -> list[Piece]:
        kept = (
            replace(piece, columns={load: piece.columns[load]} | rest)
            if load in piece.columns
            else replace(piece, columns=rest)
            for piece, rest in zip(pieces, beside, strict=True)
        )
        return [piece for piece in kept if piece.columns]

    return own


def every_series(
    pieces: Sequence[Piece], known: frozenset[str], unread: Sequence[str], journal: Journal
) -> Iterator[SeriesPieces]:
    """Those of a wide table, a column each; else those of a long one.

    `unread` are the files' columns that neither gave the time nor became numbers.
    """
    columns = observed_columns_in(pieces)
    asked = journal.options.load
    wide = set(load_column.candidates(columns))
    named = {p.series for p in pieces if p.series and wide & p.columns.keys()}
    loads = [
        n
        for n, c in columns.items()
        if n in wide or (c.is_empty and c.meaning in load_column.LIKELIHOOD)
    ]
    loads = [name for name in loads if name not in known]
    if len(named) > 1 or len(wide) < 2 or asked or not loads:
        table = LongTable(pieces, load_column.choose_load(pieces, journal))
        yield from map(table.series, table.names) if table.names else [table.series(None)]
        return
    if factors := [name for name in columns if name not in loads]:
        journal.alert(f"Not series of their own, but factors of each: {listed(factors, 12)}.")
    if unread:
        journal.alert(f"Not series, and left out: {listed(unread, 12)}.", "load")
    whole = LongTable(pieces, loads[0]).series(next(iter(named), None))
    own = of_a_wide_table(whole.pieces, set(loads))
    yield from (SeriesPieces(load, load, own(load)) for load in loads)
