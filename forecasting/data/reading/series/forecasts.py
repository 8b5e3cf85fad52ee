"""Rows that say when they were issued, into the archives of their columns."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from math import ceil

import numpy as np

from forecasting.core.arrays import Array
from forecasting.data.archive import Issue
from forecasting.data.calendar import datetime_from_seconds
from forecasting.data.clock import DAY_SECONDS
from forecasting.data.reading.files.limits import check_grid
from forecasting.data.reading.journal import Journal, moment
from forecasting.data.reading.series.tracks import (
    Grid,
    Spread,
    Track,
    by_file,
    on_grid,
    without_repeats,
)
from forecasting.data.reading.tables.numbers import Column
from forecasting.data.reading.tables.pieces import Piece
from forecasting.data.reading.times import zones
from forecasting.data.reading.vocabulary import ACTUAL, ELECTRIC, find_name, is_quantile, says


def split_off_observed(piece: Piece, journal: Journal) -> list[Piece]:
    """A load with issue times is someone's forecast, unless it is what was then observed."""
    if piece.stamps.issued is None:
        return [piece]
    has_forecast = any(column.meaning == "rival" for column in piece.columns.values())
    asked = find_name(journal.options.load or "", piece.columns)
    observed, issued = {}, {}
    for name, column in piece.columns.items():
        is_load = column.meaning in ELECTRIC and not column.categories
        if is_quantile(name):
            issued[name] = replace(column, meaning="rival")
        elif (is_load or name == asked) and (
            has_forecast or says(ACTUAL, name) or _is_never_revised(piece, column)
        ):
            observed[name] = column
        elif is_load:
            issued[f"{name} forecast"] = replace(column, meaning="rival")
        else:
            issued[name] = column
    plain = replace(piece, stamps=replace(piece.stamps, issued=None), columns=observed)
    return [part for part in (plain, replace(piece, columns=issued)) if part.columns]


def ranked_by_issue(piece: Piece, zone: str | None) -> Piece:
    """Each issue as a file of its own, whose rank is its minute on the local wall clock."""
    minutes = (zones.issue_times(piece.stamps, zone) + 59) // 60  # rounded up
    return replace(piece, ranks=minutes).take(np.argsort(minutes, kind="stable"))


def issues_of(tracks: Sequence[Track], step: int, spread: Spread) -> Iterator[Issue]:
    for track in tracks:
        for part in by_file(track):
            part, _ = without_repeats(part)
            whole = DAY_SECONDS if part.spans[0] >= DAY_SECONDS else step
            start, stop = int(part.times[0]) // whole * whole, int(part.times[-1] + part.spans[-1])
            grid = Grid(start, step, ceil((stop - start) / step))
            check_grid(grid.size, len(track.times) // len(part.times), f"to {moment(stop)}")
            issued, first = map(datetime_from_seconds, (part.files[0] * 60, start))
            yield Issue(issued, first, on_grid(part, grid, spread))


def _is_never_revised(piece: Piece, column: Column) -> bool:
    """Every issue gives the same value for a time, and there are several."""
    order = np.argsort(piece.stamps.wall, kind="stable")
    changes: Array = np.diff(column.values[order])[np.diff(piece.stamps.wall[order]) == 0]
    changes = changes[~np.isnan(changes)]
    return bool(len(changes) > 0.2 * len(order) and np.mean(changes == 0) > 0.98)
