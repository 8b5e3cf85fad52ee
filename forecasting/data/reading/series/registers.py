"""A meter's registers, for import and export and for day and night, as the series of one site."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from forecasting.data.clock import DAY_SECONDS, HOUR
from forecasting.data.read_options import ReadOptions
from forecasting.data.reading.series.meter import mostly_rises
from forecasting.data.reading.tables.pieces import Piece
from forecasting.data.reading.units import conversion, watts, without_unit
from forecasting.data.reading.vocabulary import (
    DIRECTIONS,
    LOAD,
    TARIFF,
    direction,
    find_name,
    says,
    words,
)

FLOWS = {
    "import": "What is drawn from the grid",
    "export": "What is fed into the grid",
    "net": "Import less export",
}
# Channel codes of meter data: E1 and A+ count import, B1 and A- export.
CODES = {"import": r"\b(E\d|A\+)(?!\w)", "export": r"\b(B\d|A-)(?!\w)"}
Signs = dict[str, int]  # the registers that make up a flow, by their names as series


def as_series(piece: Piece, options: ReadOptions) -> list[Piece]:
    """Registers that stand side by side as series, where one column alone is not the load."""
    names = [
        n for n, c in piece.columns.items() if direction(n) and not (c.categories or c.is_empty)
    ]
    names = [name for name in names if not _is_reactive(name, piece, name)]
    is_split = sum(direction(name) == "import" and says(TARIFF, name) for name in names) > 1
    is_chosen = options.load and find_name(options.load, piece.columns)
    has_load = any(c.meaning == "load" for n, c in piece.columns.items() if n not in names)
    if piece.series or is_chosen or has_load or len(names) < 2:
        return [piece]
    if not (is_split or options.series in FLOWS):
        return [piece]
    rest = {name: column for name, column in piece.columns.items() if name not in names}
    return [
        *(
            replace(piece, columns={"load": replace(piece.columns[n], meaning="load")}, series=n)
            for n in names
        ),
        *[replace(piece, columns=rest)] * bool(rest),
    ]


def flows(pieces: Sequence[Piece], load: str) -> dict[str, Signs]:
    """Each site's import, export and net load; nothing unless the series are all registers."""
    held = {p.series: p for p in pieces if p.series is not None and load in p.columns}
    # Reactive energy is a register too, but is no part of the load.
    active = {name: p for name, p in held.items() if not _is_reactive(name, p, load)}
    ways = {name: direction(name) or _coded(name) for name in active}
    exports = [name for name in active if ways[name] == "export"]
    ways |= {name: "import" for name in active if exports and not ways[name] and says(LOAD, name)}
    if len(active) < 2 or not all(ways[name] or says(TARIFF, name) for name in active):
        return {}
    if any(not direction(name) and not _rests_at_night(active[name], load) for name in exports):
        return {}
    if not any(map(direction, active)) and not exports and not _take_turns(active.values(), load):
        return {}
    sites: dict[str, dict[str, Signs]] = defaultdict(lambda: defaultdict(dict))
    for name in active:
        sites[_site(name)][ways[name] or "import"][name] = 1
    if len(sites) == len(active):
        return {}
    found = {}
    for site, own in sites.items():
        if len(own) == 2 and not any(_is_running(active[name], load) for name in own["import"]):
            own["net"] = own["import"] | dict.fromkeys(own["export"], -1)
        for flow in (flow for flow in FLOWS if flow in own):
            found[f"{site} {flow}" if len(sites) > 1 else flow] = own[flow]
    return found


def summed(pieces: Sequence[Piece], load: str, name: str, signs: Mapping[str, int]) -> Piece:
    """A time counts where each direction has a value; of day and night, one register may do."""
    parts = [p for p in pieces if p.series in signs and load in p.columns]
    unit = parts[0].columns[load].unit
    frames = []
    for piece in parts:
        stamps, column = piece.stamps, piece.columns[load]
        scale = conversion(column.unit, unit) if column.unit and unit else 1
        offsets = np.zeros(len(stamps.wall)) if stamps.offsets is None else stamps.offsets
        frame = pd.DataFrame({"wall": stamps.wall, "offset": offsets, "rank": piece.ranks})
        # The hour that the clock shows twice keeps both its rows.
        frame["turn"] = frame.groupby(list(frame), dropna=False).cumcount()
        frames.append(frame.assign(register=piece.series, value=column.values * scale))
    time = ["wall", "offset", "turn"]
    rows = pd.concat(frames).dropna(subset="value").sort_values("rank", kind="stable")
    rows = rows.drop_duplicates([*time, "register"], keep="last")
    rows["sign"] = rows["register"].map(signs)
    rows["value"] *= rows["sign"]
    total = rows.groupby(time, dropna=False).agg(value=("value", "sum"), ways=("sign", "nunique"))
    total = total[total["ways"] == len(set(signs.values()))].reset_index()
    first = parts[0]
    kept = None if first.stamps.offsets is None else total["offset"].to_numpy()
    return Piece(
        replace(first.stamps, wall=total["wall"].to_numpy(), offsets=kept),
        np.full(len(total), first.ranks[0]),
        {load: replace(first.columns[load], values=total["value"].to_numpy().round(9))},
        name,
    )


def _coded(name: str) -> str | None:
    return next((way for way, code in CODES.items() if re.search(code, name)), None)


def _is_reactive(name: str, piece: Piece, load: str) -> bool:
    unit = piece.columns[load].unit
    return bool(
        (unit and not watts(unit)) or re.search(r"reacti|blind|varh|\b[qk] \d", words(name))
    )


def _take_turns(pieces: Iterable[Piece], load: str) -> bool:
    """Tariffs never count at once, as the transformers "T1" and "T2" do."""
    counting = np.concatenate([p.stamps.wall[p.columns[load].values > 0] for p in pieces])
    return len(np.unique(counting)) > 0.9 * len(counting)


def _is_running(piece: Piece, load: str) -> bool:
    """One running reading less another is no reading at all, so such a meter has no net."""
    return mostly_rises(np.diff(piece.columns[load].values[np.argsort(piece.stamps.wall)]))


def _rests_at_night(piece: Piece, load: str) -> bool:
    """A code could as well name a building; the export of solar panels is nothing at night."""
    night = piece.columns[load].values[piece.stamps.wall % DAY_SECONDS < 4 * HOUR]
    return bool(len(night) and np.mean(~(night > 0)) > 0.8)


def _site(name: str) -> str:
    """What is left of a register's name without its direction and its tariff."""
    text = words(without_unit(re.sub("|".join([*CODES.values(), r"\bN\d\b"]), "", name)))
    for pattern in (*DIRECTIONS.values(), TARIFF):
        text = pattern.sub("", text)
    return " ".join(word for word in text.split() if not says(LOAD, word))
