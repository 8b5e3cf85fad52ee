"""Whether new rows belong to a study: on its scale, on its clock, and following on in time."""

from collections.abc import Collection, Iterator
from datetime import timedelta
from typing import Literal, get_args

import numpy as np
import pandas as pd

from forecasting.core.arrays import Array, Indices, values_at
from forecasting.core.errors import DataError, SettingError
from forecasting.data.dataset import Dataset
from forecasting.data.merge import Rows

Kind = Literal["dates", "scale", "clock"]
KINDS: tuple[Kind, ...] = get_args(Kind)

RECENT_DAYS = 28
LONGEST_GAP_DAYS = 7
FEWEST_VALUES = 6
FEWEST_LEVEL_DAYS, FEWEST_SHAPE_DAYS = 7, 14  # that show the usual level, and the usual shape
OTHER_UNIT = 30  # load this many times larger or smaller than of late is in another unit
OTHER_SCALE = 1.5  # a change by this factor from one step to the next is not the load's own doing
BEYOND_RECENT = 1.25  # times the highest, or the lowest, of recent days at the same time
MOSTLY = 0.9
MOST_COMPARED = 2000
# Correlations with the mean day: of the shifted rows, of the least usual day, and the margin.
LIKE_SHAPE, REGULAR, UNLIKE_BY = 0.85, 0.2, 0.4
LONGEST_SHIFT_HOURS = 14


class Misfit(DataError):
    """New rows look wrong. The user may still accept them, by this `kind`."""

    def __init__(self, kind: Kind, doubt: str) -> None:
        super().__init__(kind, doubt)
        self.kind, self.doubt = kind, doubt

    def of_series(self, name: str) -> Misfit:
        return Misfit(self.kind, f"{name}: {self.doubt}")

    def __str__(self) -> str:
        return f"{self.doubt} Nothing was added. If the rows are right, give --accept {self.kind}."


def check_fit(before: Dataset, rows: Rows, accept: Collection[str] = ()) -> None:
    """Raise the first misfit that was not accepted."""
    if unknown := set(accept) - set(KINDS):
        raise SettingError(f"--accept takes {', '.join(KINDS)}, not {', '.join(unknown)}.")
    checks = {"dates": _dates, "scale": _scale, "clock": _clock}
    for kind in KINDS:
        if kind not in accept and (doubt := next(checks[kind](before, rows), None)):
            raise Misfit(kind, doubt)


def _observed(before: Dataset, rows: Rows, values: Array) -> tuple[Indices, Array]:
    """The new values, with their positions on the stored grid. Those may lie outside it."""
    seen = np.flatnonzero(~np.isnan(values))
    return seen + before.position(rows.first_day), values[seen]


def _recent_days(data: Dataset, values: Array) -> Array:
    """The last whole days, a row each."""
    return values[: data.end - data.end % data.slots].reshape(-1, data.slots)[-RECENT_DAYS:]


def _dates(before: Dataset, rows: Rows) -> Iterator[str]:
    at, load = _observed(before, rows, rows.load)
    columns = {"load": (before.end - 1, at)}
    for name, factor in rows.factors.items():
        if factor.known_ahead and name in before.factors:
            stored = np.flatnonzero(~np.isnan(before.factors[name].values))
            last = max([before.end - 1, *stored[-1:], *at[-1:]])
            columns[name] = last, _observed(before, rows, factor.values)[0]
    for name, (last, positions) in columns.items():
        onward = np.append(last, positions[positions > last])
        for gap in np.flatnonzero(np.diff(onward) > (LONGEST_GAP_DAYS + 1) * before.slots)[:1]:
            start, stop = before.time(onward[gap]), before.time(onward[gap + 1])
            yield (
                f"The {name} jumps from {start:%d %b %Y} to {stop:%d %b %Y}, over "
                f"{(stop - start).days} days with no rows. Is a date mistyped?"
            )
    if len(at) and at[-1] < before.end - LONGEST_GAP_DAYS * before.slots:
        first, end = before.time(at[0]), before.time(before.end)
        follows_on = any(first + pd.DateOffset(months=count) == end for count in range(1, 13))
        if follows_on and not np.allclose(load, values_at(before.load, at), rtol=0.01):
            yield (
                f"The new load starts on {first:%d %b %Y}, and would change old days. The study's "
                f"next day is {end:%d %b %Y}. Is the month or the year mistyped?"
            )


def _scale(before: Dataset, rows: Rows) -> Iterator[str]:
    at, load = _observed(before, rows, rows.load)
    stored, sizes = values_at(before.load, at), np.abs(load)
    changed = ~np.isclose(load, stored) & (sizes > 0)
    if not changed.any():
        return
    ask = "Is it in another unit, or energy in place of power?"
    peak = np.nanmax(np.abs(before.load[: before.end][-RECENT_DAYS * before.slots :]))
    typical, largest = np.median(sizes[changed]), sizes[changed].max()
    if peak and (typical > OTHER_UNIT * peak or largest * OTHER_UNIT * 10 < peak):
        reached = f"{peak:.4g} {before.unit}".strip()
        yield f"The new load is about {typical:.4g}, and the recent load reaches {reached}. {ask}"
    fewest = min(FEWEST_VALUES, before.slots)
    if not np.isnan(stored[changed]).all():  # cleaning the history is most of a morning's checks
        stored = values_at(before.actual, at)
    revised = changed & (np.abs(stored) > 0)
    if revised.sum() >= fewest and _mostly_beyond(load[revised] / stored[revised], OTHER_SCALE):
        times = np.median(load[revised] / stored[revised])
        yield f"The new load is {times:.2g} times what the study holds for the same times. {ask}"
    later = changed & (at >= before.end)
    if later.sum() >= fewest and (ratio := _sudden_ratio(before, at[later], sizes[later])):
        yield f"From its first row, the new load is {ratio:.2g} times that of recent days. {ask}"


def _sudden_ratio(before: Dataset, at: Indices, sizes: Array) -> float | None:
    """The new level over the usual, if it starts with a jump and recent days show no such."""
    last = abs(before.load[before.end - 1])
    if at[0] == before.end and last / OTHER_SCALE < sizes[0] < last * OTHER_SCALE:
        return None
    days = np.abs(_recent_days(before, before.cleaned.values))
    if len(days) < FEWEST_LEVEL_DAYS:
        return None
    like = days[:, at % before.slots]
    with np.errstate(divide="ignore", invalid="ignore"):
        outside = sizes / np.clip(sizes, like.min(axis=0), like.max(axis=0))
        jump = sizes[:1] / np.abs(before.cleaned.values[before.end - 1])
        steps, ratio = days.ravel()[1:] / days.ravel()[:-1], sizes.mean() / like.mean()
    is_smooth = bool(((steps < BEYOND_RECENT) & (steps > 1 / BEYOND_RECENT)).all())
    jumps = at[0] == before.end and _mostly_beyond(jump, OTHER_SCALE)
    if jumps and is_smooth and _mostly_beyond(np.append(jump, ratio), BEYOND_RECENT):
        return float(ratio)
    is_unseen = _mostly_beyond(outside, BEYOND_RECENT) and np.isfinite(ratio)
    return float(ratio) if is_unseen and (jumps or at[0] > before.end) else None


def _mostly_beyond(ratios: Array, factor: float) -> bool:
    return bool(max(np.mean(ratios > factor), np.mean(ratios < 1 / factor)) >= MOSTLY)


def _clock(before: Dataset, rows: Rows) -> Iterator[str]:
    if before.slots < FEWEST_VALUES:
        return
    columns = {"load": (before.load, rows.load)}
    for name, factor in rows.factors.items():
        if factor.kind in ("temperature", "solar") and name in before.factors:
            columns[name] = before.factors[name].values, factor.values
    hour = timedelta(hours=1)
    halves = np.arange(1, 2 * LONGEST_SHIFT_HOURS + 1) * (hour / 2 / before.step)
    steps = np.union1d([1], halves[halves % 1 == 0]).astype(int)
    lags = np.concatenate([steps, -steps])
    for name, (stored, values) in columns.items():
        at, new = _observed(before, rows, values)
        if lag := _repeated_at(stored, at, new, lags):
            evidence = "repeats the study's own values"
        elif lag := _shaped_at(_recent_days(before, stored), at, new, lags):
            evidence = "has the usual daily shape"
        else:
            continue
        yield (
            f"The new {name} {evidence}, but {abs(lag) * before.step / hour:g} h "
            f"{'early' if lag > 0 else 'late'}. Is it on another clock?"
        )


def _repeated_at(stored: Array, at: Indices, new: Array, lags: Indices) -> int:
    """The lag at which the new values are the stored ones again, if that is not zero."""

    lags = np.append(0, lags)
    old = values_at(stored, at[:MOST_COMPARED] + lags[:, None])
    same = old == new[:MOST_COMPARED]
    mostly = same.sum(axis=1) >= np.maximum(MOSTLY * (~np.isnan(old)).sum(axis=1), FEWEST_VALUES)
    varied = (n for n in np.flatnonzero(mostly) if len(np.unique(old[n, same[n]])) >= FEWEST_VALUES)
    return int(lags[next(varied, 0)])


def _shaped_at(days: Array, at: Indices, new: Array, lags: Indices) -> int:
    """The lag at which the new values follow the mean day, if no recent day was so unlike it."""
    days, slots = days[~np.isnan(days).any(axis=1)], days.shape[1]
    if len(days) < FEWEST_SHAPE_DAYS or len(np.unique(at % slots)) < MOSTLY * slots:
        return 0
    usual = days.mean(axis=0)
    seen, places, counts = np.unique(at % slots, return_inverse=True, return_counts=True)
    shifted = usual[(seen + np.append(0, lags)[:, None]) % slots]
    in_place, *moved = _correlations(shifted, np.bincount(places, new) / counts)
    # Whole days that start at an odd hour need less proof, if that very hour explains the shape.
    to_midnight = np.flatnonzero(((at[0] + lags) % slots == 0) & (len(at) % slots == 0))
    for place in to_midnight:
        if moved[place] > max(in_place + 2 * UNLIKE_BY, LIKE_SHAPE - REGULAR):
            return int(lags[place])
    least = np.nanmin(_correlations(days[:, seen], usual[seen]), initial=1)
    is_shifted = max(moved) > LIKE_SHAPE and least > REGULAR and in_place < least - UNLIKE_BY
    return int(lags[np.argmax(moved)]) if is_shifted else 0


def _correlations(rows: Array, values: Array) -> Array:
    rows, values = rows - rows.mean(axis=1, keepdims=True), values - values.mean()
    with np.errstate(divide="ignore", invalid="ignore"):
        return rows @ values / (np.linalg.norm(rows, axis=1) * np.linalg.norm(values))
