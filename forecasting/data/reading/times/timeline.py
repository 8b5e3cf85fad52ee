"""From stamps as written to the starts of intervals on the local wall clock."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from forecasting.core.arrays import Indices, Mask
from forecasting.core.text import counted
from forecasting.data.clock import (
    DAY_SECONDS,
    HOUR,
)
from forecasting.data.reading.journal import Journal, moment
from forecasting.data.reading.tables.pieces import Piece
from forecasting.data.reading.times.periods import clocks_may_change
from forecasting.data.reading.times.spacing import FEW, duration, spans_between
from forecasting.data.reading.times.zones import on_local_clock

REPEATS = 1024  # ranks within one file, for rows that repeat a stamp


@dataclass(frozen=True, eq=False)
class Timeline:
    """A piece's rows in order of time. All times are in seconds."""

    rows: Indices | slice
    times: Indices
    spans: Indices  # the length of each row's interval
    ranks: Indices  # of two rows for one time the higher wins; equals are averaged
    is_labelled: bool  # the stamps named intervals, and not instants


def timeline_of(
    piece: Piece,
    zone: str | None,
    journal: Journal,
    *,
    holds_load: bool,
    usual: int | None,
    is_added: bool,
) -> Timeline:
    """`usual` is the step of the longest file, which a file of a few rows cannot show.

    A piece that `is_added` to a Dataset is read as that was, so nothing is guessed from its extent.
    """
    stamps = piece.stamps
    wall, real = stamps.wall, stamps.elapsed
    is_daily = not (wall % DAY_SECONDS).any()
    is_ending = _is_ending(piece, journal, holds_load=holds_load, is_added=is_added)
    spans = np.empty(len(wall), np.int64)
    for rows in _by_file(piece.ranks):
        times = -real[rows] if is_ending else real[rows]
        few = len(times) < FEW and (holds_load or (len(times) == 1 and not is_daily))
        given = stamps.step or (usual if few and usual and not np.ptp(times % usual) else None)
        spans[rows] = given or spans_between(times)
    is_daily = is_daily and bool(spans.min() >= DAY_SECONDS)
    if is_ending and not (is_daily and stamps.marks != "end" and not journal.options.stamps):
        # 00:14:59 and 00:14 both end the first quarter of an hour.
        short = -wall % spans
        wall = wall + np.where(short <= 60, short, 0) * (spans > 60) - spans * (not is_daily)
        if not is_daily and holds_load:
            journal.note(
                "Stamps mark the ends of intervals, and were moved to their starts.", "stamps"
            )
    if zone and not is_daily:
        written, wall = wall, on_local_clock(stamps, wall, zone)
        if written is not wall and (written != wall).any():
            journal.note(f"Stamps were converted to the wall clock of {zone}.")
    if not (holds_load or is_daily or stamps.marks):  # a report at 12:51 is that of 13:00
        early = -wall % spans
        wall = wall + early * (early <= np.minimum(spans / 4, HOUR / 4)) * (spans >= HOUR)
    if holds_load and not (is_daily or is_ending or stamps.marks or journal.options.stamps):
        _assume_starts(stamps.wall, spans, journal, is_added=is_added)
    return _ordered(piece, wall, spans, journal, is_labelled=is_ending or stamps.marks == "start")


def _assume_starts(wall: Indices, spans: Indices, journal: Journal, *, is_added: bool) -> None:
    taken = "Each stamp was taken for the start of its interval"
    first = wall.argmin()
    if not is_added and len(wall) > FEW and wall[first] % DAY_SECONDS == spans[first] <= HOUR:
        taken += f", though the first is {moment(wall[first])}, as in a file of ends"
    journal.assume(f"{taken}.", "stamps")


def _by_file(ranks: Indices) -> list[slice]:
    edges = [0, *(np.flatnonzero(np.diff(ranks)) + 1), len(ranks)]
    return [slice(start, stop) for start, stop in pairwise(edges)]


def _is_ending(piece: Piece, journal: Journal, *, holds_load: bool, is_added: bool) -> bool:
    stamps, said = piece.stamps, journal.options.stamps
    if stamps.is_certain or (stamps.step and not stamps.marks):  # periods, or a change log
        return False
    if said and (holds_load or stamps.marks):
        return said == "end" if holds_load else stamps.marks == "end"
    if stamps.marks or not holds_load:
        return stamps.marks == "end"
    # Whole days that start one step after midnight and finish on a midnight.
    first, last = piece.extent
    if last % DAY_SECONDS or not 0 < first % DAY_SECONDS <= HOUR or last - first < 20 * HOUR:
        return False
    is_utc = stamps.offsets is not None and not stamps.offsets.any()
    if is_utc or spans_between(stamps.wall)[stamps.wall.argmin()] != first % DAY_SECONDS:
        return False
    if is_added:
        journal.alert(
            "The new stamps run from one step after midnight to a midnight. They were taken for "
            "the starts of intervals, as the earlier ones were.",
            "stamps",
        )
        return False
    journal.settled["stamps"] = "end"
    journal.alert(
        "The stamps run from one step after midnight to a midnight, so they were taken for the "
        "ends of intervals.",
        "stamps",
    )
    return True


def _ordered(
    piece: Piece, wall: Indices, spans: Indices, journal: Journal, *, is_labelled: bool
) -> Timeline:
    times, exact = _snapped(wall, spans)
    ranks = piece.ranks * REPEATS
    if (np.diff(times) > 0).all():
        return Timeline(slice(None), times, spans, ranks, is_labelled)
    rows = np.lexsort((piece.ranks, times))
    times, ranks, exact = times[rows], ranks[rows], exact[rows]
    opens = (np.diff(times, prepend=times[0] - 1) != 0) | (np.diff(ranks, prepend=-1) != 0)
    group = np.cumsum(opens) - 1
    extra = ~exact & (np.bincount(group, exact) > 0)[group]
    if extra.any():
        step = duration(int(np.median(spans)))
        journal.note(
            f"Left out {counted(int(extra.sum()), 'reading')} between the steps of {step}."
        )
    repeat = np.arange(len(times)) - np.flatnonzero(opens)[group]
    repeat[~exact | (repeat == 1) & _may_be_doubled(times, repeat == 1)] = 0
    ranks = ranks + np.minimum(repeat, REPEATS - 1)
    return Timeline(rows[~extra], times[~extra], spans[rows[~extra]], ranks[~extra], is_labelled)


def _snapped(wall: Indices, spans: Indices) -> tuple[Indices, Mask]:
    """Each stamp moved to the nearest whole step, and whether it was there already."""
    spans = np.minimum(spans, DAY_SECONDS)
    late = wall % spans
    if not late.any():
        return wall, np.ones(len(wall), bool)
    minutes = np.bincount(late // 60)
    common = int(minutes.argmax()) * 60
    # Readings that all fall at five past keep their place; those that scatter are rounded.
    steady = minutes.max() > 0.9 * len(wall) and spans.min() > 60
    phase = np.where(spans == DAY_SECONDS, late, (common + 30 * (common > 0)) * steady % spans)
    phase = np.where((spans == DAY_SECONDS) & (late >= DAY_SECONDS - 60) & ~steady, 0, phase)
    times = (wall - phase + spans // 2) // spans * spans + phase // 60 * 60 * (spans < DAY_SECONDS)
    return times, np.abs(times - wall) <= np.where(spans == DAY_SECONDS, spans, 1)


def _may_be_doubled(times: Indices, repeated: Mask) -> Mask:
    """Whether each repeated stamp lies in the small hours of a weekend when clocks may go back."""
    later = times[repeated] + HOUR  # some clocks go back at midnight
    doubled = np.zeros(len(times), bool)
    doubled[repeated] = (later % DAY_SECONDS < 5 * HOUR) & clocks_may_change(later)
    return doubled
