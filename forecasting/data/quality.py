"""What is wrong with a Dataset, in words and as spans to draw."""

from collections.abc import Iterator
from dataclasses import dataclass
from math import ceil

import numpy as np
import pandas as pd

from forecasting.core.arrays import Mask, runs_of
from forecasting.data.cleaning import Flag, clean_load
from forecasting.data.dataset import Dataset
from forecasting.data.faults import FIRST_DAYS, MEMORY_DAYS

SHIFT_DAYS = 42  # compared on each side of a level shift; longer than any holiday season
SHIFT_SHARE = 0.2  # of the usual size of the load
FILLED = "filled for the methods and never scored"
WORDS = {
    Flag.GAP: ("gap", "The load is missing"),
    Flag.DROPOUT: ("dropout", "The load drops to zero"),
    Flag.SPIKE: ("spike", "The load jumps far from its neighbours"),
    Flag.STUCK: ("stuck", "The load repeats one reading"),
    Flag.IMPOSSIBLE: ("impossible", "The load is a marker such as -999"),
}


@dataclass(frozen=True)
class Finding:
    kind: str  # gap, long gap, dropout, spike, stuck, excluded, level shift, impossible, unchecked
    column: str
    spans: tuple[tuple[pd.Timestamp, pd.Timestamp], ...]  # [start, stop)
    message: str


def findings(data: Dataset) -> list[Finding]:
    """Faults between the first and the last observed load. The original values are kept."""
    return [
        *_load_findings(data),
        *_early_findings(data),
        *_level_shifts(data),
        *_factor_findings(data),
    ]


def _load_findings(data: Dataset) -> Iterator[Finding]:
    inside, flags = _inside(data), data.cleaned.flags
    excluded = np.isnan(data.admitted) & ~np.isnan(data.load)
    for flag, (kind, what) in WORDS.items():
        mask = (flags == flag) & inside & ~excluded
        yield from _finding(data, kind, "load", mask, what, FILLED)
    yield from _finding(data, "excluded", "load", excluded, "The load is excluded", FILLED)
    long = np.zeros_like(inside)
    for start, stop in runs_of(np.isnan(data.load) & inside):
        long[start:stop] = stop - start > data.slots
    yield from _finding(data, "long gap", "load", long, "A gap lasts over a day", "")


def _early_findings(data: Dataset) -> Iterator[Finding]:
    """Cleaning goes by earlier days, so the first ones are judged here, by the weeks after them."""
    first = data.start // data.slots
    days = min(ceil(data.end / data.slots) - first, FIRST_DAYS + MEMORY_DAYS)
    if days < 2 * FIRST_DAYS:
        message = "Days are checked against earlier ones, so the first week is largely unchecked."
        yield Finding("unchecked", "load", (), message)
        return
    span = slice(first * data.slots, (first + days) * data.slots)
    flags = np.zeros(len(data.load), int)
    flags[span] = clean_load(data.admitted[span][::-1].copy(), data.slots).flags[::-1]
    flags[(first + FIRST_DAYS) * data.slots :] = Flag.GOOD
    remedy = "that is too early to be cleaned, so exclude it if it is a fault"
    for flag in (Flag.DROPOUT, Flag.SPIKE, Flag.STUCK):
        kind, what = WORDS[flag]
        yield from _finding(data, kind, "load", (flags == flag) & data.trusted, what, remedy)


def _factor_findings(data: Dataset) -> Iterator[Finding]:
    """A row that is missing altogether has been told as a gap in the load."""
    inside = ~np.isnan(data.load)
    for name, cleaned in data.cleaned_factors.items():
        for kind, mask, what in (
            ("impossible", cleaned.flags == Flag.IMPOSSIBLE, "is impossible"),
            ("spike", cleaned.flags == Flag.SPIKE, "leaps and comes back"),
            ("gap", (cleaned.flags == Flag.GAP) & inside, "is missing"),
        ):
            yield from _finding(data, kind, name, mask, f"{name} {what}", "filled")


def _level_shifts(data: Dataset) -> Iterator[Finding]:
    """A lasting step from one day to the next: unlike a season, it does not build up."""
    level = pd.DataFrame(data.load.reshape(-1, data.slots)).median(axis=1)
    before = level.rolling(SHIFT_DAYS, min_periods=7).median().shift(1)
    after = level[::-1].rolling(SHIFT_DAYS, min_periods=7).median()[::-1]
    step = after - before
    weekly = level.diff(7) / step  # near 1 for a week after a step, and near 0 before it
    sharp = (weekly[::-1].rolling(7).min()[::-1] > 0.7) & (weekly.shift(1).rolling(3).max() < 0.3)
    large = step.abs() > SHIFT_SHARE * np.nanmean(np.abs(data.load))
    # A summer can arrive within a week too, but then it did in other years.
    other_years = (step.shift(days) / step for days in (-364, 364))
    seasonal = pd.concat(other_years, axis=1).max(axis=1) > 0.4
    for day in np.flatnonzero(sharp & large & ~seasonal).tolist():
        start = data.time(day * data.slots)
        old, new = (to_figures(side[day], 3) for side in (before, after))
        yield Finding(
            "level shift",
            "load",
            ((start, data.time((day + 1) * data.slots)),),
            f"The level moves from {old} to {new} around {start:%Y-%m-%d} and stays there. "
            "The new level is taken as real.",
        )


def _finding(
    data: Dataset, kind: str, column: str, mask: Mask, what: str, remedy: str
) -> Iterator[Finding]:
    runs = runs_of(mask)
    if len(runs):
        stamps = (
            pd.Timestamp(data.first_day) + pd.TimedeltaIndex(e * np.timedelta64(data.step))
            for e in runs.T
        )
        spans = tuple(zip(*stamps, strict=True))
        steps = "one step, at" if mask.sum() == 1 else f"{mask.sum():,} steps from"
        steps = steps if len(runs) == 1 else f"{mask.sum():,} steps in {len(runs):,} spans, from"
        message = f"{what} for {steps} {spans[0][0]:%Y-%m-%d %H:%M}"
        yield Finding(kind, column, spans, f"{message}; {remedy}." if remedy else f"{message}.")


def to_figures(value: float, figures: int) -> str:
    """So many significant figures, with no exponent: 12,300."""
    return f"{float(f'{value:.{figures}g}'):,.10g}"


def _inside(data: Dataset) -> Mask:
    positions = np.arange(len(data.load))
    return (positions >= data.start) & (positions < data.end)
