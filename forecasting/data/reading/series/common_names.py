"""One name for a column that several files spell differently."""

import re
from collections.abc import Sequence
from dataclasses import replace

from forecasting.data.clock import DAY_SECONDS
from forecasting.data.dataset import WEATHER_KINDS
from forecasting.data.reading.journal import Journal, quoted
from forecasting.data.reading.series.load_column import asked_load
from forecasting.data.reading.tables.pieces import Piece, columns_in
from forecasting.data.reading.vocabulary import identity, meaning, words

# Words that make another quantity of a weather column, under one spelling each.
QUALIFIERS = {
    "max": "max", "high": "max", "最高": "max", "min": "min", "low": "min", "最低": "min",
    "wet": "wet", "feel": "feel", "apparent": "apparent", "gust": "gust",
}  # fmt: skip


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
        if not piece.stamps.issued and (own := asked_load(piece.columns, journal)):
            load = names[own] = load or own
        if (result or stored) and piece.series is None:
            names |= _continued_columns(piece, names, result, stored, load, journal)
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


def _continued_columns(
    piece: Piece,
    names: dict[str, str],
    earlier: Sequence[Piece],
    stored: Sequence[str],
    load: str | None,
    journal: Journal,
) -> dict[str, str]:
    """A file that carries on in time, with the one temperature or load under a new name."""

    def quantity(name: str) -> tuple[str, ...] | None:
        kind = meaning(name)
        if name == load or kind in ("load", "power"):
            return None if piece.stamps.issued else ("load",)
        if kind not in WEATHER_KINDS or kind == "weather":  # that kind holds unlike things
            return None
        return kind, *(QUALIFIERS[word] for word in re.findall("|".join(QUALIFIERS), words(name)))

    known = dict.fromkeys([*stored, *columns_in(earlier)])
    unknown = [name for name, common in names.items() if common not in known]
    renamed = {}
    for name in filter(quantity, unknown):
        if load and quantity(name) == ("load",):
            old_names = [load]
        else:
            old_names = [n for n in known if quantity(n) == quantity(name)]
        new_names = [n for n in unknown if quantity(n) == quantity(name)]
        if len(old_names) != 1 or len(new_names) != 1:
            continue
        if (old := old_names[0]) in names.values() or old not in known:
            continue
        holders = [other for other in earlier if old in other.columns]
        if old in stored or piece.stamps.issued or all(_follows(piece, p) for p in holders):
            renamed[name] = old
            journal.note(f"{quoted(name)} continues {quoted(old)}.")
    return renamed


def _follows(piece: Piece, other: Piece) -> bool:
    (first, last), (start, stop) = piece.extent, other.extent
    overlap = min(last, stop) - max(first, start)
    shorter, longer = sorted((last - first, stop - start))
    return overlap < shorter / 2 or overlap <= min(14 * DAY_SECONDS, longer / 4)
