"""Which column is the load."""

from collections.abc import Iterable, Mapping, Sequence

import numpy as np

from forecasting.core.errors import DataError
from forecasting.data.quality import to_figures
from forecasting.data.reading.journal import FEW_CELLS, Journal, Question, ReadError, listed, quoted
from forecasting.data.reading.series.by_values import are_twins
from forecasting.data.reading.tables.numbers import Column
from forecasting.data.reading.tables.pieces import Piece, observed_columns_in
from forecasting.data.reading.units import watts
from forecasting.data.reading.vocabulary import find_name, identity, meaning

LIKELIHOOD = {"load": 3, "power": 2, "other": 1}
COLUMNS_SHOWN = 6


def likelihood(column: Column) -> float:
    """How much a column looks like the load; 0 for one that cannot be proposed."""
    if column.categories or column.is_empty:
        return 0
    kind, values = column.meaning, column.values
    merit = LIKELIHOOD.get("power" if kind == "other" and watts(column.unit) else kind, 0)
    is_code = len(values) > 24 and values[0] == values[-1] and (values == values[0]).all()
    return merit / 10 if is_code else merit  # such as "load type", or a meter's number


def asked_load(names: Iterable[str], journal: Journal) -> str | None:
    """The option may list several names, for files that call the load differently."""
    asked = journal.options.load or ""
    return next(
        (n for part in (asked, *asked.split(",")) if part and (n := find_name(part, names))), None
    )


def choose_load(pieces: Sequence[Piece], journal: Journal) -> str:
    options, columns = journal.options, observed_columns_in(pieces)
    if not columns:
        raise ReadError("The files hold forecasts with their issue times, but no load.", "issued")
    numeric = [name for name, column in columns.items() if not column.categories]
    if not numeric:
        raise DataError(
            f"There is no column of numbers beside the time, only {listed(columns) or 'nothing'}."
        )
    if options.load:
        if load := asked_load(columns, journal):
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
    low, mean, high = (to_figures(f(values), 4) for f in (np.min, np.mean, np.max))
    return f"{low} to {high}, mean {mean} {column.unit}".rstrip()


def first_values(columns: Mapping[str, Column]) -> dict[str, list[float]]:
    return {n: c.values[:FEW_CELLS].tolist() for n, c in list(columns.items())[:COLUMNS_SHOWN]}


def _which_load(doubt: str, names: Sequence[str], columns: Mapping[str, Column]) -> Question:
    offered = {name: columns[name] for name in names}
    return Question(
        doubt, "load", {n: described(c) for n, c in offered.items()}, first_values(offered)
    )
