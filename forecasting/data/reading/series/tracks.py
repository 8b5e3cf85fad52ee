"""One column through all its files, and the way onto the grid."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Literal, Self

import numpy as np

from forecasting.core.arrays import Array, Indices, Mask
from forecasting.data.cleaning import SENTINELS
from forecasting.data.clock import DAY_SECONDS, HOUR
from forecasting.data.reading.tables.numbers import Column
from forecasting.data.reading.tables.pieces import Piece
from forecasting.data.reading.times.spacing import FEW, spans_between
from forecasting.data.reading.times.timeline import REPEATS, Timeline

Spread = Literal["interpolate", "hold", "last slot"]


@dataclass(frozen=True, eq=False)
class Track:
    """Observed values only, in seconds on the local wall clock."""

    times: Indices
    spans: Indices
    ranks: Indices
    values: Array
    unit: str = ""
    categories: tuple[str, ...] = ()

    def take(self, rows: Indices | Mask) -> Self:
        arrays = ("times", "spans", "ranks", "values")
        return replace(self, **{name: getattr(self, name)[rows] for name in arrays})

    @property
    def files(self) -> Indices:
        return self.ranks // REPEATS


@dataclass(frozen=True)
class Repeats:
    """What was found among values for one time."""

    agreeing: int = 0
    averaged: int = 0
    overruled: Track | None = None  # values that lost to a different one
    within_a_file: int = 0  # how many of those lost to a later row of their own file


@dataclass(frozen=True)
class Grid:
    start: int
    step: int
    size: int


def track_of(column: Column, timeline: Timeline, *, own_pace: bool) -> Track:
    """With `own_pace`, a column filled only every so many rows has that longer step."""
    values = column.values[timeline.rows]
    whole = Track(
        timeline.times, timeline.spans, timeline.ranks, values, column.unit, column.categories
    )
    observed = ~np.isnan(values)
    if observed.all():
        return whole
    track = whole.take(observed)
    if own_pace and len(track.times) >= 2:
        paces = np.minimum(spans_between(track.times), DAY_SECONDS)
        shown = len(track.times) >= FEW or not (track.times % DAY_SECONDS).any()
        track = replace(track, spans=np.maximum(track.spans, paces * shown))
    return track


def tracks_in(
    timelines: Mapping[Piece, Timeline], name: str, *, own_pace: bool, issued: bool = False
) -> dict[Piece, Track]:
    """A column in each piece that has values for it: as observed, or else as `issued`."""
    parts = {
        piece: track_of(piece.columns[name], timeline, own_pace=own_pace)
        for piece, timeline in timelines.items()
        if name in piece.columns and bool(piece.stamps.issued) == issued
    }
    return {piece: track for piece, track in parts.items() if len(track.times)}


def by_file(track: Track) -> list[Track]:
    order = np.argsort(track.files, kind="stable")
    cuts = np.flatnonzero(np.diff(track.files[order])) + 1
    return [track.take(rows) for rows in np.split(order, cuts)] if len(cuts) else [track]


def joined(tracks: Sequence[Track]) -> Track:
    """Tracks that are already in one unit, end to end."""
    if len(tracks) == 1:
        return tracks[0]
    categories = tuple(dict.fromkeys(name for track in tracks for name in track.categories))
    if categories:
        codes = {name: code for code, name in enumerate(categories)}
        tracks = [
            replace(
                t, values=np.array([codes[n] for n in t.categories], float)[t.values.astype(int)]
            )
            for t in tracks
            if t.categories
        ]
    times, spans, ranks, values = (
        np.concatenate([getattr(track, name) for track in tracks])
        for name in ("times", "spans", "ranks", "values")
    )
    unit = next((track.unit for track in tracks if track.unit), "")
    return Track(times, spans, ranks, values, unit, categories)


def without_repeats(track: Track) -> tuple[Track, Repeats]:
    """One value for each time: the highest rank wins, and equal ranks are averaged."""
    if (track.times[1:] > track.times[:-1]).all():
        return track, Repeats()
    track = track.take(np.lexsort((track.ranks, track.times)))
    closes = np.diff(track.times, append=track.times[-1] + 1) != 0
    group = np.cumsum(closes) - closes
    last = track.take(closes)
    wins = track.ranks == last.ranks[group]
    means = np.bincount(group, track.values * wins) / np.bincount(group, wins)
    same = np.isclose(track.values, last.values[group], rtol=1e-9, atol=0)
    mixed = np.bincount(group, wins & ~same) > 0
    if not track.categories:
        last = replace(last, values=np.where(mixed, means, last.values))
    lost = ~wins & ~same
    own = int((lost & (track.files == last.files[group])).sum())
    agreeing = int((same & ~closes).sum())
    return last, Repeats(agreeing, int(mixed.sum()), track.take(lost) if lost.any() else None, own)


def on_grid(track: Track, grid: Grid, spread: Spread) -> Array:
    """Finer values are averaged; `spread` says what becomes of coarser ones."""
    stop = grid.start + grid.size * grid.step
    if len(track.times) and (track.times[0] < grid.start or track.times[-1] >= stop):
        reach = np.where(track.spans > grid.step, track.spans, 1)
        track = track.take((track.times + reach > grid.start) & (track.times < stop))
    slots = (track.times - grid.start) // grid.step
    if len(slots) and track.spans.max() > grid.step:
        track, slots = _spread(track, grid, spread)
    if not (slots[1:] > slots[:-1]).all():
        track, _ = without_repeats(replace(track, times=slots, ranks=track.files))
        slots = track.times
    values = np.full(grid.size, np.nan)
    values[slots] = track.values
    return values


def _spread(track: Track, grid: Grid, spread: Spread) -> tuple[Track, Indices]:
    whole = np.minimum(track.spans, DAY_SECONDS)
    aligned = (track.spans >= DAY_SECONDS) | (spread == "last slot")
    starts = np.where(aligned, track.times // whole * whole, track.times)
    following = np.append(starts[1:], np.iinfo(np.int64).max)
    spans = np.where(
        track.spans > DAY_SECONDS, np.minimum(track.spans, following - starts), track.spans
    )
    counts = np.maximum(spans // grid.step, 1)
    first = (starts - grid.start) // grid.step
    if spread == "last slot":  # a day's mean price is not known until the day is over
        late = spans > HOUR
        first, counts = first + late * (counts - 1), np.where(late, 1, counts)
    counts = np.minimum(counts, grid.size - np.minimum(first, 0))
    rows = np.repeat(np.arange(len(counts)), counts)
    within = np.arange(len(rows)) - (np.cumsum(counts) - counts)[rows]
    values = track.values[rows]
    if spread == "interpolate":
        real = ~np.isin(track.values, SENTINELS)
        joins = (following == starts + spans) & (spans < DAY_SECONDS) & real & np.roll(real, -1)
        rises = np.where(joins, np.roll(track.values, -1) - track.values, 0)
        values = values + rises[rows] * within / counts[rows]
    slots = first[rows] + within
    inside = (slots >= 0) & (slots < grid.size)
    return replace(track.take(rows), values=values).take(inside), slots[inside]
