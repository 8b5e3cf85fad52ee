"""One temperature scale for a column, though its forecast may come in another than its history."""

from calendar import SATURDAY
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from forecasting.core.arrays import Array, Mask
from forecasting.data.calendar import months, weekdays
from forecasting.data.cleaning import SENTINELS
from forecasting.data.clock import DAY_SECONDS, HOUR, is_fixed
from forecasting.data.countries import place_named
from forecasting.data.reading.journal import FEW_CELLS, Journal, Question, moment, quoted
from forecasting.data.reading.series.tracks import Track, by_file, joined
from forecasting.data.reading.units import TEMPERATURE_UNITS

CELSIUS, FAHRENHEIT, KELVIN, TENTHS = "°C", "°F", "K", "tenths of a degree"
OTHER_SCALE = {CELSIUS: FAHRENHEIT, FAHRENHEIT: CELSIUS}
HOTTEST_CELSIUS = 50
LEAP = 18  # degrees, as written; weather does not change so much from one reading to the next
# By month, from January: no city that uses °F has a mean below these.
COLDEST_FAHRENHEIT = np.array([-25, -20, 5, 22, 42, 50, 50, 50, 40, 22, -5, -20])
ALL_SEASONS = 270 * DAY_SECONDS


@dataclass(frozen=True, eq=False)
class Clues:
    """What else the files show that bears on the scale."""

    load: Track | None
    load_end: int
    beside: str | None  # the scale of an earlier temperature column, which a dew point shares
    zone: str | None
    stored: Track | None  # the readings that these add to


def on_one_scale(name: str, tracks: Sequence[Track], clues: Clues, journal: Journal) -> Track:
    """Each file's readings, and any that run past the load, in the scale of the first."""
    parts = [part for track in tracks for part in by_file(track)]
    unit = clues.stored.unit if clues.stored else _first_scale(name, parts, clues, journal)
    other, asked = OTHER_SCALE[unit], journal.options.temperature_unit
    unstated = f"°{asked}" if asked and clues.stored else unit  # where nothing shows the scale
    done = [clues.stored] if clues.stored else []
    for part in parts:
        is_first, is_latest = not done, clues.stored or part is parts[-1]
        history, ahead = _history_and_ahead(part, clues.load_end)
        scale = _own_scale(history, unit)
        if is_first and scale in OTHER_SCALE:  # `_first_scale` has weighed more evidence
            scale = unit
        elif is_first and scale and not part.unit:  # later files are in Kelvin or tenths too
            unstated = scale
        if done and is_latest and part.unit not in TEMPERATURE_UNITS:
            scale = _joining_scale(joined(done), history, unit) or scale
        if done and scale == other and _carries_on(joined(done), history, unit):
            scale = unit
            journal.alert(
                f"The later values of {quoted(name)} are in {other}, and carry on from the "
                f"earlier ones, which were taken for {unit}. Are all in {other}?",
                "temperature_unit",
            )
        scale = scale or unstated
        done.append(_converted(name, history, scale, unit, journal))
        if len(ahead.times):
            typed = _joining_scale(joined(done), ahead, unit) if scale == unit else None
            done.append(_converted(name, ahead, typed or scale, unit, journal))
    return joined(done[1:] if clues.stored else done)


def _own_scale(track: Track, unit: str) -> str | None:
    """The scale that is stated, unless the values are plainly tenths of it; else theirs."""
    evident = _evident_scale(track)
    is_in_tenths = evident == TENTHS and track.unit == unit
    return track.unit if track.unit in TEMPERATURE_UNITS and not is_in_tenths else evident


def _history_and_ahead(track: Track, load_end: int) -> tuple[Track, Track]:
    """A forecast may have been typed under the history, in another scale."""
    is_ahead = (track.times >= load_end) & (track.times[0] < load_end)
    return track.take(~is_ahead), track.take(is_ahead)


def _first_scale(name: str, parts: Sequence[Track], clues: Clues, journal: Journal) -> str:
    if parts[0].unit in OTHER_SCALE:
        return parts[0].unit
    if asked := journal.options.temperature_unit:
        return f"°{asked}"
    first = _history_and_ahead(parts[0], clues.load_end)[0]
    if parts[0].unit == KELVIN or (unit := _evident_scale(first)) in (KELVIN, TENTHS):
        return CELSIUS
    stating = next((part for part in parts if part.unit in OTHER_SCALE), None)
    if not unit and stating and _carries_on(first, stating, OTHER_SCALE[stating.unit]):
        unit = stating.unit
    if not unit:
        alike = joined([part for part in parts if part.unit == parts[0].unit])
        history = _history_and_ahead(alike, clues.load_end)[0]
        history = history.take(_not_markers(history.values))
        unit = _evident_scale(history) if len(parts) > 1 else None
        unit = (unit if unit in OTHER_SCALE else None) or clues.beside
        unit = unit or _scale_of_a_season(name, history, clues, journal)
    journal.note(f"Temperatures without a unit were taken to be in {unit}.", "temperature_unit")
    return unit


def _evident_scale(track: Track) -> str | None:
    """A cold month in °F looks like °C; a year does not. Tenths swing more than air can."""
    track = track.take(_not_markers(track.values))
    if not len(track.times):
        return None
    low, high = np.quantile(track.values, (0.02, 0.98))
    swing = 0.0
    if is_whole := high - low > 20 and not (track.values % 1).any():
        days = pd.Series(track.values).groupby(track.times // DAY_SECONDS)
        swing = (days.max() - days.min()).median()
    if low > 200 and high < 335 and swing < 22:
        return KELVIN
    if is_whole and (high > 135 or high - low > 130 or swing > 50):
        return TENTHS
    if high > HOTTEST_CELSIUS:
        return FAHRENHEIT
    return CELSIUS if np.ptp(track.times) > ALL_SEASONS else None


def _scale_of_a_season(name: str, track: Track, clues: Clues, journal: Journal) -> str:
    """Values under 50 are a winter in °F, or any season in °C. The place and the load may tell."""
    if not len(track.times) or np.ptp(track.times) < 3 * DAY_SECONDS:
        return CELSIUS
    country, zone, values = journal.options.country, clues.zone, track.values
    month = months(track.times.astype("datetime64[s]"))
    by_month = pd.Series(values - COLDEST_FAHRENHEIT[month - 1]).groupby(month).mean()
    is_abroad = (country and place_named(country).country != "US") or (
        zone and not is_fixed(zone) and not zone.startswith(("America/", "US/"))
    )
    if is_abroad or by_month.min() < 0:
        return CELSIUS
    low, high = np.quantile(values, (0.02, 0.98))
    response = _response(track, clues.load)
    if response < -0.5 and high > 40 and low < 20:
        return FAHRENHEIT
    is_too_much = (high - low > 38 or high > 42) and response < 0.3
    if not (is_too_much or (high > 25 and response < -0.4)):
        return CELSIUS
    in_celsius = " to ".join(f"{_in_unit(value, FAHRENHEIT, CELSIUS):.0f}" for value in (low, high))
    raise Question(
        f"{quoted(name)} has no unit, and could be in °C or in °F.",
        "temperature_unit",
        {
            "C": f"It runs from {low:.0f} to {high:.0f} °C",
            "F": f"It runs from {low:.0f} to {high:.0f} °F, which is {in_celsius} °C",
        },
        {"Time": [*map(moment, track.times[:FEW_CELLS])], name: values[:FEW_CELLS].tolist()},
    )


def _response(track: Track, load: Track | None) -> float:
    """How the day's load goes with its temperature above 20: up in °C, and down in °F."""
    if load is None:
        return 0.0
    means = [pd.Series(t.values).groupby(t.times // DAY_SECONDS).mean() for t in (track, load)]
    days = pd.concat(means, axis=1, keys=["air", "load"]).dropna()
    days = days[
        (days["air"] > 20) & (weekdays(days.index.to_numpy().astype("datetime64[D]")) < SATURDAY)
    ]
    is_telling = len(days) >= 5 and (days.std() > 0.01 * days.abs().mean()).all()
    return float(days["air"].corr(days["load"])) if is_telling else 0.0


def _values_at_join(old: Track, new: Track) -> tuple[float, float] | None:
    """The readings on each side of where the new ones begin: single ones, or a day's mean."""
    old, new = old.take(_not_markers(old.values)), new.take(_not_markers(new.values))
    if not len(new.times):
        return None
    start = new.times.min()
    old = old.take((old.times <= start) & (old.times >= start - 14 * DAY_SECONDS))
    if not len(old.times):
        return None
    end = old.times.max()
    reach = 1 if start - end <= 3 * HOUR else DAY_SECONDS
    return old.values[old.times > end - reach].mean(), new.values[new.times < start + reach].mean()


def _joining_scale(old: Track, new: Track, unit: str) -> str | None:
    """The scale that closes a leap from the old readings to the new, if there is one."""
    join = _values_at_join(old, new)
    if join is None or (leap := abs(join[1] - join[0])) <= LEAP:
        return None
    scales = [OTHER_SCALE[unit]] * bool(unit == CELSIUS or new.values.max() <= HOTTEST_CELSIUS)
    scales += [TENTHS] * (unit == CELSIUS and not (new.values % 1).any())
    gaps = {scale: abs(_in_unit(join[1], scale, unit) - join[0]) for scale in scales}
    return min((s for s in gaps if gaps[s] < leap / 2), key=lambda s: gaps[s], default=None)


def _carries_on(old: Track, new: Track, unit: str) -> bool:
    """Whether the new readings join the old as written, and not once converted into `unit`."""
    if (join := _values_at_join(old, new)) is None:
        return False
    leap = abs(_in_unit(join[1], OTHER_SCALE[unit], unit) - join[0])
    return bool(leap > LEAP and abs(join[1] - join[0]) < leap / 2)


def _converted(name: str, track: Track, scale: str, unit: str, journal: Journal) -> Track:
    values = track.values
    if scale != unit:
        values = np.where(_not_markers(values), np.round(_in_unit(values, scale, unit), 6), values)
        journal.alert(f"Values of {quoted(name)} in {scale} were converted to {unit}.")
    return replace(track, values=values, unit=unit)


def _in_unit[Degrees: (float, Array)](degrees: Degrees, scale: str, unit: str) -> Degrees:
    if scale == TENTHS:
        return degrees / 10
    zero, size = {CELSIUS: (0, 1), FAHRENHEIT: (32, 1.8), KELVIN: (273.15, 1)}[scale]
    celsius = (degrees - zero) / size
    return celsius * 1.8 + 32 if unit == FAHRENHEIT else celsius


def _not_markers(values: Array) -> Mask:
    return ~np.isin(values, SENTINELS) & (np.abs(values) < 600)
