"""Where a column's values contradict its name, the values win.

Only a column's first rows are judged, so that later data cannot change its role.
"""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import islice

import numpy as np

from forecasting.core.arrays import Array, Indices
from forecasting.data.cleaning import SENTINELS
from forecasting.data.clock import DAY_SECONDS, HOUR
from forecasting.data.dataset import TEMPERATURES, WEATHER_KINDS
from forecasting.data.reading.journal import Journal, listed
from forecasting.data.reading.tables.numbers import Column
from forecasting.data.reading.tables.pieces import Piece
from forecasting.data.reading.units import without_unit
from forecasting.data.reading.vocabulary import (
    DAY_MEANINGS,
    ELECTRIC,
    PLACE,
    is_understood,
    says,
    words,
)

ROWS_JUDGED = 336
MOST_PEERS = 12
KNOWN_BY_NAME = (*WEATHER_KINDS, "calendar", *DAY_MEANINGS)
FASTEST_USUAL_WIND = 60  # in any unit of speed


def with_corrected_meanings(
    pieces: Sequence[Piece], fixed: Collection[str], journal: Journal
) -> list[Piece]:
    """Columns in `fixed` keep their meanings."""
    first = {name: piece for piece in reversed(pieces) for name in piece.columns}
    first = {name: first[name] for piece in pieces for name in piece.columns}
    names = [n for n, p in first.items() if n not in fixed and not p.columns[n].categories]
    peers = _loads_beside(pieces)
    loads = [name for name in names if _is_load(name, first[name], peers.get(first[name], []))]
    if loads:
        journal.alert(f"Taken for loads, whatever their names suggest: {listed(loads)}.", "known")
    meanings = {name: piece.columns[name].meaning for name, piece in first.items()}
    meanings |= dict.fromkeys(loads, "other")
    if "temperature" not in meanings.values() and (found := _temperatures(names, first)):
        journal.alert(f"Taken for the temperature, by the values: {listed(found[:1])}.", "known")
        meanings[found[0]] = "temperature"
    return [
        replace(p, columns={n: replace(c, meaning=meanings[n]) for n, c in p.columns.items()})
        for p in pieces
    ]


def are_twins(one: Array, other: Array, correlation: float = 0.9, ratio: float = 5) -> bool:
    both = ~np.isnan(one + other)
    first, second = one[both], other[both]
    if len(first) < 3:
        return False
    # A few spikes or dropouts in either would hide the likeness.
    usual = [(v >= np.quantile(v, 0.03)) & (v <= np.quantile(v, 0.97)) for v in (first, second)]
    first, second = first[usual[0] & usual[1]], second[usual[0] & usual[1]]
    if len(first) < 3 or not (first.std() and second.std()):
        return False
    alike = 1 / ratio < np.abs(second).mean() / np.abs(first).mean() < ratio
    return bool(alike and np.corrcoef(first, second)[0, 1] > correlation)


def _first_rows(name: str, piece: Piece) -> Indices:
    wall, values = piece.stamps.wall, piece.columns[name].values
    opens_in_order = (np.diff(wall[:ROWS_JUDGED]) > 0).all() and wall[0] == wall.min()
    if opens_in_order and not np.isnan(values[:ROWS_JUDGED]).any():
        return np.arange(min(ROWS_JUDGED, len(wall)))
    rows = np.flatnonzero(~np.isnan(values))
    return rows[np.argsort(wall[rows], kind="stable")[:ROWS_JUDGED]]


def _loads_beside(pieces: Sequence[Piece]) -> dict[Piece, list[Column]]:
    """The columns that are named as loads; if there are none, the first file's unknown ones."""

    def numeric(meanings: Collection[str]) -> Iterator[tuple[Piece, list[Column]]]:
        for piece in pieces:
            columns = [c for c in piece.columns.values() if c.meaning in meanings]
            if columns := [column for column in columns if not column.categories]:
                yield piece, columns

    return dict(numeric(ELECTRIC)) or dict(islice(numeric(["other"]), 1))


def _is_load(name: str, piece: Piece, peers: Sequence[Column]) -> bool:
    """A meter may be named "School", "Wind Hill" or "Price Road"."""
    column = piece.columns[name]
    if column.meaning in (*ELECTRIC, "other"):
        return False
    among_places = sum(p.meaning != "load" and p.unit == column.unit for p in peers) > 1
    if column.meaning not in KNOWN_BY_NAME and not (among_places and _is_proper_name(name)):
        return False
    if column.meaning == "rival":  # it mirrors a load in any case
        return says(PLACE, name)
    rows = _first_rows(name, piece)
    values = column.values[rows]
    if len(rows) and _cannot_be(column.meaning, values, piece.stamps.wall[rows], bool(peers)):
        return True
    if (
        among_places
        and _is_proper_name(name)
        and says(PLACE, name)
        and column.meaning not in TEMPERATURES
    ):
        return True
    if len(rows) < 24:
        return False
    if column.meaning in (*TEMPERATURES, "humidity") and values.max() < 150:
        likeness = 0.97, 1.1  # a small load may follow the weather closely, but not also equal it
    else:
        likeness = (0.85, 50) if among_places and column.meaning != "solar" else (0.97, 5)
    return any(are_twins(peer.values[rows], values, *likeness) for peer in peers[:MOST_PEERS])


def _is_proper_name(name: str) -> bool:
    """Capitalised words, one of which tells of no quantity: "Price Road", but not "Spot Price"."""
    proper = without_unit(name)
    is_foreign = any(not is_understood(word) or says(PLACE, word) for word in proper.split())
    return is_foreign and " " in proper and (proper.istitle() or proper.isupper())


def _cannot_be(meaning: str, values: Array, wall: Indices, has_peers: bool) -> bool:
    if meaning in DAY_MEANINGS:
        within_a_day = np.diff(wall // DAY_SECONDS) == 0
        changes = (np.diff(values) != 0)[within_a_day]
        is_restless = len(changes) > 3 and changes.mean() > 0.5
        return bool(is_restless or np.mean(values % 0.5 > 0) > 0.5 or values.min() > 31)
    if len(values) < 24:
        return False
    never_rests = bool(values.min() > 0.1 * np.median(values) > 0)
    is_timed = len(np.unique(wall % DAY_SECONDS // HOUR)) > 20
    if meaning in ("rain", "solar"):
        is_long = np.ptp(wall) > 3 * DAY_SECONDS
        return bool(has_peers and never_rests and is_timed and is_long and np.ptp(values))
    real = values[~np.isin(values, SENTINELS)]
    return bool(meaning == "wind" and len(real) and np.median(real) > FASTEST_USUAL_WIND)


def _temperatures(names: Sequence[str], first: Mapping[str, Piece]) -> list[str]:
    """Columns under a code, in a file that is not the load's, that behave as the air does."""
    holders = {p for name, p in first.items() if p.columns[name].meaning in ELECTRIC}
    load_end = max((piece.extent[1] for piece in holders), default=None)
    found = []
    for name in names:
        piece, column = first[name], first[name].columns[name]
        if load_end is None or column.meaning != "other" or column.unit:
            continue
        beside_weather = any(c.meaning in WEATHER_KINDS for c in piece.columns.values())
        runs_ahead = piece.extent[1] > load_end + DAY_SECONDS / 2
        is_apart = piece not in holders and (beside_weather or runs_ahead)
        if is_apart or re.fullmatch(r"t( ?(a|air|out|ext|amb))?", words(name)):
            rows = _first_rows(name, piece)
            found += [name] * _is_like_the_air(column.values[rows], piece.stamps.wall[rows])
    # Humidity has the same wave, upside down and mostly larger.
    return sorted(found, key=lambda name: np.nanmedian(first[name].columns[name].values))


def _is_like_the_air(values: Array, wall: Indices) -> bool:
    """Smooth, within the range of weather, and with one wave a day."""
    hours = wall % DAY_SECONDS // HOUR
    if len(values) < 48 or values.min() < -50 or np.median(values) > 45 or not values.std():
        return False
    if len(np.unique(hours)) < 24 or np.corrcoef(values[1:], values[:-1])[0, 1] < 0.85:
        return False
    waves = np.abs(np.fft.rfft(np.bincount(hours, values) / np.bincount(hours))[1:]) / 12
    return bool(0.5 < waves[0] < 12 and waves[0] ** 2 > 0.8 * np.sum(waves**2))
