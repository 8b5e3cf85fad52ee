"""Flag and fill faulty readings, so that no day's result depends on a later day."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property

import numpy as np

from forecasting.core.arrays import Array, Indices, Mask, read_only
from forecasting.data import faults

SENTINELS = (-99999, -9999, -999.9, -999, 999.9, 9999, 9999.9, 32700, 32766, 99999, 999999)
NEGATIVE_SENTINELS = tuple(sentinel for sentinel in SENTINELS if sentinel < 0)
LEAPS = {"°C": 12, "°F": 22}  # the air does not change by so much, and straight back
POSSIBLE = {  # by unit, else by kind of factor
    "°C": (-90, 65),
    "°F": (-95, 150),
    "humidity": (0, 110),
    "wind": (0, np.inf),
    "rain": (-1, np.inf),  # a trace is often written as a small negative number
    "solar": (-90, np.inf),
}
FILL_WEEKS = 3  # weeks whose median fills a day of load, so that one holiday cannot mislead
FADE_HOURS = 6  # how long the last good reading still says something about a gap
DOUBT_HOURS = 6  # of readings set aside, after which they may be a new level


class Flag(IntEnum):
    GOOD = 0
    GAP = 1
    DROPOUT = 2
    SPIKE = 3
    STUCK = 4
    IMPOSSIBLE = 5


@dataclass(frozen=True, eq=False)
class Cleaned:
    values: Array
    flags: Indices

    @cached_property
    def trusted(self) -> Mask:
        return read_only(np.equal(self.flags, Flag.GOOD))


def clean_load(load: Array, slots: int) -> Cleaned:
    """Whole days of load, with gaps and faults filled from the same day of earlier weeks."""
    flags = np.where(np.isfinite(load), Flag.GOOD, Flag.GAP).astype(np.int8)
    flags[_markers(load, NEGATIVE_SENTINELS)] = Flag.IMPOSSIBLE
    for flag, find in (
        (Flag.DROPOUT, faults.dropouts),
        (Flag.STUCK, faults.stuck),
        (Flag.SPIKE, faults.spikes),
        (Flag.SPIKE, faults.blips),
    ):
        flags[find(np.where(flags, np.nan, load), slots)] = flag
    return _filled(load, flags, slots, period=7)


def doubted_level(raw: Array, filled: Array, flags: Indices, slots: int) -> float:
    """The last readings over their filling, if they were set aside as a jump; otherwise 1."""
    steps = max(DOUBT_HOURS * slots // 24, 1)
    if not set(flags[-steps:].tolist()) <= {Flag.DROPOUT, Flag.SPIKE}:
        return 1.0
    usual = np.abs(filled[-steps:]).sum()
    return float(np.abs(raw[-steps:]).sum() / usual) if usual else 1.0


def clean_factor(values: Array, slots: int, kind: str, unit: str) -> Cleaned:
    """Whole days of a factor, with gaps and impossible values filled from the day before."""
    flags = np.where(np.isfinite(values), Flag.GOOD, Flag.GAP).astype(np.int8)
    low, high = POSSIBLE.get(unit) or POSSIBLE.get(kind) or (-np.inf, np.inf)
    is_unbounded = kind in ("price", "economy", "other")
    marked = _markers(values, NEGATIVE_SENTINELS if is_unbounded else SENTINELS)
    flags[(values < low) | (values > high) | marked] = Flag.IMPOSSIBLE
    if unit in LEAPS and slots >= 8:
        flags[faults.leaps(np.where(flags, np.nan, values), slots, LEAPS[unit])] = Flag.SPIKE
    return _filled(values, flags, slots, period=1)


def _markers(values: Array, markers: Sequence[float]) -> Mask:
    """-999 and its like, unless the reading before was near, as a net load or a pressure may be."""
    marked = np.isin(values, markers)
    if not marked.any():
        return marked
    real = np.where(marked, np.nan, values)
    with np.errstate(divide="ignore", invalid="ignore"):
        share = real[faults.last_observed(real)] / values
    return marked & ~((share > 0.5) & ((share < 1.5) | (values < 0)))


def _filled(values: Array, flags: Indices, slots: int, period: int) -> Cleaned:
    bad = flags.astype(bool).reshape(-1, slots)
    if not bad.any():
        return Cleaned(read_only(values.view()), read_only(flags))
    days = np.where(bad, np.nan, values.reshape(-1, slots))
    if bad.all():
        return Cleaned(read_only(np.zeros(len(values))), read_only(flags))
    first = int(np.argmin(bad.all(axis=1)))
    good = np.flatnonzero(~bad[first])
    days[: first + 1] = np.interp(np.arange(slots), good, days[first, good])
    for day in np.flatnonzero(bad.any(axis=1)):
        if day > first:
            _fill_day(days[max(day - FILL_WEEKS * period - 1, 0) : day + 1], period)
    return Cleaned(read_only(days.ravel()), read_only(flags))


def _fill_day(days: Array, period: int) -> None:
    """Fill the last day in place: an earlier day's shape, bent to meet the good readings."""
    slots, today, yesterday = days.shape[1], days[-1], days[-2]
    template, template_before = yesterday, days[max(len(days) - 3, 0), -1]
    if period > 1 and len(days) >= period + 2:
        alike = np.arange(len(days) - 1 - period, 0, -period)
        drifts = 0.7 * np.mean(yesterday - days[alike - 1], axis=1)
        template = np.median(days[alike] + drifts[:, None], axis=0)
        template_before = np.median(days[alike - 1, -1] + drifts)
    missing = np.isnan(today)
    good, gaps = np.flatnonzero(~missing), np.flatnonzero(missing)
    anchors = np.concatenate([[-1], good])
    offsets = np.concatenate([[yesterday[-1] - template_before], (today - template)[good]])
    hours_since_last = np.maximum(gaps - anchors[-1], 0) * 24 / slots
    correction = np.interp(gaps, anchors, offsets) * np.exp(-hours_since_last / FADE_HOURS)
    recent = days[-period - 2 :]
    today[gaps] = np.clip(template[gaps] + correction, np.nanmin(recent), np.nanmax(recent))
