"""Readings that are logged when they change, into steps. Each state holds until the next."""

from dataclasses import replace

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from forecasting.core.arrays import Array, Indices
from forecasting.data.clock import DAY_SECONDS, HOUR
from forecasting.data.reading.files.limits import check_grid
from forecasting.data.reading.journal import Journal, span_text
from forecasting.data.reading.series.meter import mostly_rises
from forecasting.data.reading.tables.numbers import Column
from forecasting.data.reading.tables.pieces import Piece
from forecasting.data.reading.times.spacing import FEW, duration

WINDOW = 2 * FEW  # readings among which a pace would show
QUARTER = HOUR // 4


def in_steps(piece: Piece, step: int | None, journal: Journal) -> Piece:
    """The piece as it is, if its readings keep a pace. `step` is the grid's, if that is known."""
    stamps = piece.stamps
    if stamps.step or stamps.marks or len(stamps.wall) <= WINDOW + 2:
        return piece
    real = stamps.elapsed
    gaps = np.diff(real)
    if (gaps == gaps[0]).all():
        return piece
    order = np.argsort(real, kind="stable")
    times = real[order]
    if not _is_logged_on_change(np.unique(times)):
        return piece
    step = step or _fitting_step(times)
    lead = int(stamps.wall[order[0]] - times[0])
    first = (times[0] + lead) // step * step - lead
    span = span_text(times[0], times[-1])
    check_grid(int(times[-1] - first) // step, len(piece.columns), span)
    edges = np.arange(first, times[-1] + step + 1, step)
    held = order[np.maximum(np.searchsorted(times, edges[:-1], "right") - 1, 0)]
    steps = piece.take(held).stamps
    wall = edges[:-1] + (stamps.wall - real)[held]
    journal.alert(
        "The readings come at uneven times, as when they are logged on change. Each holds until "
        f"the next, and the load is the mean over each {duration(step)}.",
        "step",
    )
    return replace(
        piece,
        stamps=replace(steps, wall=wall, step=step),
        ranks=piece.ranks[held],
        columns={n: _stepped(c.take(order), times, edges) for n, c in piece.columns.items()},
    )


def _is_logged_on_change(times: Indices) -> bool:
    """For half a day or more, a gap is seldom like its neighbours, and is not just missing rows."""
    gaps = np.diff(times)
    if len(gaps) < WINDOW + 2:
        return False
    differs = np.abs(np.diff(gaps)) > 0.2 * np.minimum(gaps[1:], gaps[:-1])
    off_grid = np.abs((gaps + 150) % 300 - 150) > 10
    uneven = (differs[1:] & differs[:-1] & off_grid[1:-1]).astype(np.int8)
    if uneven.sum() < FEW:
        return False
    scattered = sliding_window_view(uneven, WINDOW).mean(axis=1) > 0.5
    spent = np.minimum(gaps[: len(scattered)], HOUR)[scattered].sum()
    return bool(spent >= DAY_SECONDS / 2 and scattered.sum() > 0.3 * off_grid.sum())


def _fitting_step(times: Indices) -> int:
    """An hour if a tenth of the time has no finer readings, as in a log's older summaries."""
    gaps = np.diff(times)
    is_sparse = np.median(gaps) > QUARTER or (gaps == HOUR).sum() * HOUR > 0.1 * gaps.sum()
    return HOUR if is_sparse else QUARTER


def _stepped(column: Column, times: Indices, edges: Indices) -> Column:
    """A quantity's mean over each step. A label, or a running meter, as it stood at the start."""
    values = column.values
    changes = np.diff(values[~np.isnan(values)])
    if column.categories or not changes.any() or mostly_rises(changes):
        rows = np.searchsorted(times, edges[:-1], "right") - 1
        return replace(column, values=np.where(rows >= 0, values[rows], np.nan))
    knots = np.append(times, edges[-1])
    if np.mean(changes == 0) > 0.5:  # polled, so a step's first reading speaks for its start too
        steps = np.searchsorted(edges, times, "right") - 1
        knots[:-1] = np.where(np.diff(steps, prepend=-1) > 0, edges[steps], times)

    def integral(heights: Array) -> Array:
        area = np.concatenate([[0], np.cumsum(heights * np.diff(knots))])
        return np.diff(np.interp(edges, knots, area))

    covered = integral(np.isfinite(values).astype(float))
    covered[covered < np.diff(edges) / 2] = np.nan
    means = integral(np.nan_to_num(values)) / covered
    if times[-1] > edges[-2] and times[-1] - edges[-2] < np.diff(edges)[-1] / 2:
        means[-1] = np.nan  # the log was cut off early in this step
    return replace(column, values=np.round(means, 6))
