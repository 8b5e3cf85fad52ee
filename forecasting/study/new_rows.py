"""Adding a morning's load and weather to the data that are already there."""

from dataclasses import dataclass, replace

import numpy as np

from forecasting.core.arrays import Array, Indices
from forecasting.core.errors import DataError
from forecasting.data.dataset import Dataset
from forecasting.data.merge import merge
from forecasting.data.reading import ReadOptions, Sources, read_rows
from forecasting.outlook.coverage import has_history

OTHER_UNIT = 30  # load this many times larger or smaller than of late is in another unit
RECENT_DAYS = 28


@dataclass(frozen=True, eq=False)
class Addition:
    data: Dataset
    options: ReadOptions
    revised: int  # load values that were there before and are now different
    notes: tuple[str, ...]


def add_rows(data: Dataset, sources: Sources, options: ReadOptions) -> Addition:
    """Where old and new overlap, the new value wins; an empty cell erases nothing."""
    rows, alerts = read_rows(sources, data, options)
    merged = merge(data, rows)
    strays = [
        n
        for n in merged.factors
        if n not in data.factors and not has_history(merged, n, merged.end)
    ]
    merged = replace(merged, factors={n: f for n, f in merged.factors.items() if n not in strays})
    before = _aligned(data, data.load, merged)
    changed = ~np.isnan(merged.load) & ~np.isclose(merged.load, before, rtol=1e-9, atol=0)
    _check_unit(data, merged.load[changed])
    added, revised = (np.flatnonzero(changed & (np.isnan(before) == new)) for new in (True, False))
    notes = []
    if added.size:
        notes.append(f"Added {added.size} load values, {_span(merged, added)}.")
    if revised.size:
        notes.append(f"Replaced {revised.size} load values, {_span(merged, revised)}.")
    for name, factor in merged.factors.items():
        if name not in data.factors:
            notes.append(f"Added the column {name}.")
            continue
        old = _aligned(data, data.factors[name].values, merged)
        if (new := np.flatnonzero(~np.isnan(factor.values) & ~np.isclose(factor.values, old))).size:
            notes.append(f"Took {new.size} values of {name}, {_span(merged, new)}.")
    if strays:
        notes.append(
            f"Left out {', '.join(strays)}, for want of a history to learn from. The columns that "
            f"have one are: {', '.join(['load', *data.factors])}."
        )
    notes += map(str, alerts)
    return Addition(merged, options, revised.size, tuple(notes or ["Nothing new."]))


def _aligned(data: Dataset, values: Array, merged: Dataset) -> Array:
    start, aligned = merged.position(data.first_day), np.full(len(merged.load), np.nan)
    present = np.flatnonzero(~np.isnan(values))
    aligned[start + present] = values[present]
    return aligned


def _span(data: Dataset, positions: Indices) -> str:
    return " to ".join(f"{data.time(at):%d %b %Y %H:%M}" for at in positions[[0, -1]])


def _check_unit(data: Dataset, new: Array) -> None:
    recent = np.nanmax(np.abs(data.load[: data.end][-RECENT_DAYS * data.slots :]))
    size = np.abs(new).max(initial=0)
    typical = np.median(np.abs(new)) if size else 0
    if size and recent and (typical > OTHER_UNIT * recent or size * OTHER_UNIT * 10 < recent):
        raise DataError(
            f"The new load is about {typical:.4g}, and the recent load reaches {recent:.4g} "
            f"{data.unit}".strip()
            + ". Is it in another unit? Nothing was added."
        )
