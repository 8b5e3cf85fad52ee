"""Which column is the load, which are the same across files, and what the others are."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

import numpy as np

from forecasting.core.errors import DataError
from forecasting.data.clock import DAY_SECONDS
from forecasting.data.dataset import WEATHER_KINDS
from forecasting.data.reading.journal import FEW_CELLS, Journal, Question, ReadError, listed, quoted
from forecasting.data.reading.series.by_values import are_twins
from forecasting.data.reading.tables.numbers import Column
from forecasting.data.reading.tables.pieces import Piece
from forecasting.data.reading.units import watts
from forecasting.data.reading.vocabulary import find_name, identity, meaning, words

LIKELIHOOD = {"load": 3, "power": 2, "other": 1}
COLUMNS_SHOWN = 6
EXTREME = re.compile(r"max|high|最高|min|low|最低|wet|feel|apparent|gust")


def columns_in(pieces: Iterable[Piece]) -> dict[str, Column]:
    """Each name once, with the first of its columns that holds anything."""
    columns: dict[str, Column] = {}
    for piece in pieces:
        for name, column in piece.columns.items():
            if name not in columns or columns[name].is_empty:
                columns[name] = column
    return columns


def likelihood(column: Column) -> float:
    """How much a column looks like the load; 0 for one that cannot be proposed."""
    if column.categories or column.is_empty:
        return 0
    kind, values = column.meaning, column.values
    merit = LIKELIHOOD.get("power" if kind == "other" and watts(column.unit) else kind, 0)
    is_code = len(values) > 24 and values[0] == values[-1] and (values == values[0]).all()
    return merit / 10 if is_code else merit  # such as "load type", or a meter's number


def under_common_names(
    pieces: Sequence[Piece], journal: Journal, stored: Sequence[str] = (), load: str | None = None
) -> tuple[list[Piece], dict[str, str]]:
    """Give one name to a column that files spell differently. Also returns those other names.

    `stored` are the columns of a Dataset that the files add to, and `load` is its load.
    """
    aliases = {name: name for name in stored}
    seen = {identity(name): name for name in reversed(stored)}
    result: list[Piece] = []
    for piece in pieces:
        own = None
        names = {name: seen.get(identity(name), name) for name in piece.columns}
        names = {old: old if new in piece.columns else new for old, new in names.items()}
        if not piece.stamps.issued and (own := _asked_load(piece.columns, journal)):
            load = names[own] = load or own
        if (result or stored) and piece.series is None:
            names |= _successors(piece, names, result, stored, load, journal)
        if len(set(names.values())) < len(names):
            names = {
                name: load if name == own and load else f"{name} (2)" if name == load else name
                for name in names
            }
        for name in names.values():
            seen.setdefault(identity(name), name)
        aliases |= names
        result.append(replace(piece, columns={names[n]: c for n, c in piece.columns.items()}))
    return result, aliases


def _asked_load(names: Iterable[str], journal: Journal) -> str | None:
    """The option may list several names, for files that call the load differently."""
    asked = journal.options.load or ""
    return next(
        (n for part in (asked, *asked.split(",")) if part and (n := find_name(part, names))), None
    )


def _successors(
    piece: Piece,
    names: dict[str, str],
    earlier: Sequence[Piece],
    stored: Sequence[str],
    load: str | None,
    journal: Journal,
) -> dict[str, str]:
    """A file that carries on in time, with the one temperature or load under a new name."""

    def family(name: str) -> tuple[object, ...] | None:
        kind = meaning(name)
        if name == load or kind in ("load", "power"):
            return None if piece.stamps.issued else ("load",)
        extremes = [
            word[:2] in ("ma", "hi", "最高") or word for word in EXTREME.findall(words(name))
        ]
        extremes = [False if word in ("min", "low", "最低") else word for word in extremes]
        return (kind, *extremes) if kind in WEATHER_KINDS[:-1] else None

    known = dict.fromkeys([*stored, *columns_in(earlier)])
    renamed = {}
    for name in (name for name, new in names.items() if new not in known and family(name)):
        kin = (
            [load]
            if load and family(name) == ("load",)
            else [n for n in known if family(n) == family(name)]
        )
        rivals = [n for n, new in names.items() if family(n) == family(name) and new not in known]
        if len(kin) != 1 or len(rivals) != 1 or kin[0] in names.values() or kin[0] not in known:
            continue
        holders = [other for other in earlier if kin[0] in other.columns]
        if kin[0] in stored or piece.stamps.issued or all(_follows(piece, p) for p in holders):
            renamed[name] = kin[0]
            journal.note(f"{quoted(name)} continues {quoted(kin[0])}.")
    return renamed


def _follows(piece: Piece, other: Piece) -> bool:
    (first, last), (start, stop) = piece.extent, other.extent
    overlap = min(last, stop) - max(first, start)
    shorter, longer = sorted((last - first, stop - start))
    return overlap < shorter / 2 or overlap <= min(14 * DAY_SECONDS, longer / 4)


def choose_load(pieces: Sequence[Piece], journal: Journal) -> str:
    options, columns = journal.options, columns_in(p for p in pieces if not p.stamps.issued)
    if not columns:
        raise ReadError("The files hold forecasts with their issue times, but no load.", "issued")
    numeric = [name for name, column in columns.items() if not column.categories]
    if not numeric:
        raise DataError(
            f"There is no column of numbers beside the time, only {listed(columns) or 'nothing'}."
        )
    if options.load:
        if load := _asked_load(columns, journal):
            return load
        if not find_name(options.load, {piece.series or "" for piece in pieces}):
            raise _which_load(f"There is no column {quoted(options.load)}.", numeric, columns)
    labels = {piece.series for piece in pieces if piece.series}  # they may be weather stations
    if options.series and not find_name(options.series, labels):
        if load := find_name(options.series, numeric):
            return load
        if not labels:
            doubt = f"There is no series {quoted(options.series)}."
            raise Question(doubt, "series", candidates(columns))
    return _proposed_load(pieces, columns, numeric)


def candidates(columns: dict[str, Column]) -> list[str]:
    """The columns that might be a load, the likeliest first."""
    merits = {name: likelihood(column) for name, column in columns.items()}
    return sorted((name for name in columns if merits[name]), key=lambda name: -merits[name])


def _proposed_load(pieces: Sequence[Piece], columns: dict[str, Column], numeric: list[str]) -> str:
    plain = [name for name in numeric if identity(name) in ("load", "负荷")]
    empty = [name for name in numeric if meaning(name) == "load" and columns[name].is_empty]
    if len(plain) == 1:
        return plain[0]
    ranked = candidates(columns)
    if empty and not (ranked and meaning(ranked[0]) == "load"):
        return empty[0]
    if not ranked:
        wordy = [name for name in columns if meaning(name) == "load"]
        if wordy:
            return wordy[0]
        raise _which_load("No column looks like a load.", numeric, columns)
    best, top = ranked[0], likelihood(columns[ranked[0]])
    equals = [name for name in ranked if likelihood(columns[name]) == top]
    beside = next(piece.columns for piece in pieces if best in piece.columns)
    obvious = identity(best) in ("demand", "consumption", "y")
    twins = (
        are_twins(beside[best].values, beside[name].values) for name in ranked[1:] if name in beside
    )
    if len(equals) > 1 or (not obvious and any(twins)):
        raise _which_load("More than one column could be the load.", ranked, columns)
    return best


def described(column: Column) -> str:
    """What a column holds, for one who must choose among several."""
    values = column.values[~np.isnan(column.values)]
    if column.categories or not len(values):
        return "No numbers"
    low, mean, high = (f"{float(f'{f(values):.4g}'):,.10g}" for f in (np.min, np.mean, np.max))
    return f"{low} to {high}, mean {mean} {column.unit}".rstrip()


def first_values(columns: Mapping[str, Column]) -> dict[str, list[float]]:
    return {n: c.values[:FEW_CELLS].tolist() for n, c in list(columns.items())[:COLUMNS_SHOWN]}


def _which_load(doubt: str, names: Sequence[str], columns: Mapping[str, Column]) -> Question:
    offered = {name: columns[name] for name in names}
    return Question(
        doubt, "load", {n: described(c) for n, c in offered.items()}, first_values(offered)
    )
