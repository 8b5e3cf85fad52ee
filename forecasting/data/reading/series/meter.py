"""The load's track: power, energy per interval or a running meter reading, at one step."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from forecasting.core.arrays import Array
from forecasting.core.errors import DataError
from forecasting.core.text import counted
from forecasting.data.calendar import datetime_from_seconds
from forecasting.data.clock import DAY_SECONDS, HOUR
from forecasting.data.dataset import MeterReading
from forecasting.data.reading.files.limits import MAX_YEARS
from forecasting.data.reading.journal import Journal, Question, ReadError, moment, quoted
from forecasting.data.reading.series.tracks import Track, joined, without_repeats
from forecasting.data.reading.times.spacing import FEW, duration
from forecasting.data.reading.units import is_energy, watts
from forecasting.data.reading.vocabulary import REGISTER, says

YEAR = 365.25 * DAY_SECONDS
MINOR_SHARE = 0.1  # of the time; so little coarse history does not coarsen all the rest


def in_one_unit(tracks: Sequence[Track], journal: Journal, unit: str = "") -> list[Track]:
    """In `unit`, or else the first that is stated: between kW and MW, and power and energy."""
    unit = unit or next((track.unit for track in tracks if track.unit), "")
    result = []
    for track in tracks:
        size, other = watts(track.unit), watts(unit)
        if track.unit != unit and size and other:
            hours = (track.spans / HOUR) ** (is_energy(unit) - is_energy(track.unit))
            journal.alert(f"Values in {track.unit} were converted to {unit}.")
            track = replace(track, values=track.values * size / other * hours)
        result.append(replace(track, unit=unit))
    return result


def is_cumulative(name: str, track: Track) -> bool:
    """A register only rises, by varying amounts, except when it starts again from near zero."""
    values = track.values[np.argsort(track.times, kind="stable")]
    values = values[values != 0]
    changes = np.diff(values)
    named = says(REGISTER, name)
    if len(changes) < (3 if named else 2 * FEW) or values.min() < 0:
        return False
    falls = changes < 0
    resets = falls & (values[1:] < 0.25 * values[:-1])
    if falls.mean() > (0.05 if named else 0.01) or (falls & ~resets).mean() > 0.005:
        return False
    rises = changes[changes > 0]
    is_ramp = len(rises) and np.ptp(rises) <= 1e-6 * rises.max()
    covers_a_day = np.ptp(track.times) >= DAY_SECONDS
    return bool(len(rises) > 0.2 * len(changes) and (named or (covers_a_day and not is_ramp)))


def mostly_rises(changes: Array) -> bool:
    """A quick sign of a running reading, from its changes in order of time."""
    return bool((changes < 0).sum() < 0.02 * (changes > 0).sum())


def consumption(tracks: Sequence[Track], journal: Journal) -> Track:
    """What a register gained between readings one step apart. `tracks` are timed by instant."""
    every = joined(tracks)
    track, _ = without_repeats(every)
    values = track.values.copy()
    # A reading of zero is a dropout, except at the midnight when a daily counter restarts.
    values[(values == 0) & (track.times % DAY_SECONDS > 0)] = np.nan
    by_time = every.take(np.argsort(every.times, kind="stable"))
    doubled = (np.diff(by_time.times) == 0) & (np.diff(by_time.ranks) == 0)
    values[np.isin(track.times, by_time.times[1:][doubled])] = np.nan
    gains = np.round(np.diff(values), 9)
    kept = (np.diff(track.times) == track.spans[:-1]) & (gains >= 0)
    journal.note(
        "The values are a running meter reading; the load is its gain in each step.", "meter"
    )
    if falls := int((gains < 0).sum()):
        journal.alert(f"The reading falls {counted(falls, 'time')}; those steps were left empty.")
    if not kept.any():
        raise ReadError("The meter readings never rise from one step to the next.", "meter")
    return replace(track.take(np.append(kept, False)), values=gains[kept])


def last_reading(tracks: Sequence[Track]) -> MeterReading | None:
    """Where the gain in a later file's first step starts from."""
    track, _ = without_repeats(joined(tracks))
    time = datetime_from_seconds(track.times[-1])
    return MeterReading(time, float(track.values[-1])) if track.values[-1] else None


def as_track(reading: MeterReading, span: int) -> Track:
    """A kept reading, which any file's reading for the same time overrules."""
    time = np.array([reading.time], "datetime64[s]").astype(np.int64)
    return Track(time, np.array([span]), np.array([-1]), np.array([reading.value]))


def choose_step(track: Track, journal: Journal, fixed: int | None) -> int:
    """Where the step changes, the coarser one: a mean is a real value, and a guess is not."""
    if asked := journal.options.step:
        if DAY_SECONDS % (asked * 60):
            raise Question(f"A step of {asked} minutes does not divide the day.", "step")
        step = asked * 60
    spans = track.spans[np.flatnonzero(np.diff(track.spans, prepend=0))]
    paces = np.unique(spans).tolist()
    if not asked:
        shares = {pace: pace * int((track.spans == pace).sum()) for pace in paces}
        major = [pace for pace in paces if shares[pace] >= MINOR_SHARE * sum(shares.values())]
        if (track.spans[-FEW:] == spans[-1]).all():
            major.append(int(spans[-1]))
        step = fixed or max(*major, paces[0], 60)
    if step > DAY_SECONDS:
        raise DataError(f"The load has one value every {duration(step)}; a step is a day at most.")
    if DAY_SECONDS % step or step % 60:
        raise Question(f"The load's step of {duration(step)} does not divide the day.", "step")
    if paces != [step]:
        finer = "finer values were combined" * (paces[0] < step)
        coarser = "coarser values were spread evenly" * (paces[-1] > step)
        journal.alert(
            f"The load comes every {' and '.join(map(duration, paces))}. On the grid of "
            f"{duration(step)}, {' and '.join(filter(None, (finer, coarser)))}.",
            "step",
        )
    return step


def measures_energy(track: Track) -> bool:
    """The unit says so, or the level moves with the step where that changes."""
    if watts(track.unit):
        return is_energy(track.unit)
    for change in np.flatnonzero(np.diff(track.spans))[:1] + 1:
        near = np.abs(track.times - track.times[change]) <= 7 * DAY_SECONDS
        early = track.times < track.times[change]
        before, after = (np.abs(track.values[near & side]).mean() for side in (early, ~early))
        ratio = track.spans[change] / track.spans[change - 1]
        return bool(
            before and after and abs(np.log(after / before / ratio)) < abs(np.log(ratio)) / 2
        )
    return False


def without_strays(name: str, track: Track, journal: Journal) -> Track:
    """Refuse a mistyped year, which would stretch the grid and move the forecast's start."""
    for gap in np.flatnonzero(np.diff(track.times) > 0.9 * YEAR) + 1:
        for side in (slice(None, gap), slice(gap, None)):
            times = track.times[side]
            if len(times) * 10 > len(track.times) or times[-1] - times[0] >= DAY_SECONDS:
                continue
            stamp = datetime_from_seconds(times[0])
            if not any(start <= stamp < stop for start, stop in journal.options.exclude):
                raise ReadError(
                    f"{quoted(name)} has a stray date, {moment(times[0])}, far from all the "
                    f"others. Correct that row, or exclude {stamp.date()}.",
                    "exclude",
                )
            return without_strays(name, track.take(~np.isin(track.times, times)), journal)
    if track.times[-1] - track.times[0] > MAX_YEARS * YEAR:
        raise DataError(
            f"The load runs from {moment(track.times[0])} to {moment(track.times[-1])}; the limit "
            f"is {MAX_YEARS} years. Check for a stray date."
        )
    return track
