"""One temperature scale for a column, though its forecast may come in another than its history."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from forecasting.core.arrays import Array, Mask
from forecasting.data.cleaning import SENTINELS
from forecasting.data.clock import DAY_SECONDS, HOUR, is_fixed
from forecasting.data.countries import place_named
from forecasting.data.reading.journal import FEW_CELLS, Journal, Question, moment, quoted
from forecasting.data.reading.series.tracks import Track, joined

CELSIUS, FAHRENHEIT, KELVIN = "°C", "°F", "K"
HOTTEST_CELSIUS = 50
LEAP = 18  # degrees, as written; weather does not change so much from one reading to the next
# By month, from January: no city that uses °F has a mean below these.
COLDEST_FAHRENHEIT = np.array([-25, -20, 5, 22, 42, 50, 50, 50, 40, 22, -5, -20])
HALF_YEAR = 180 * DAY_SECONDS


@dataclass(frozen=True, eq=False)
class Clues:
    """What else the files show that bears on the scale."""

    load: Track | None
    load_end: int
    beside: str | None  # the scale of an earlier temperature column, which a dew point shares
    zone: str | None


def on_one_scale(name: str, tracks: Sequence[Track], clues: Clues, journal: Journal) -> Track:
    load_end = clues.load_end
    tracks = [_in_degrees(name, track, journal) for track in tracks]
    stated = tracks[0].unit if tracks[0].unit in (CELSIUS, FAHRENHEIT) else None
    asked = journal.options.temperature_unit
    track = joined(tracks)
    own = np.concatenate([np.full(len(part.times), part.unit, "U2") for part in tracks])
    values, files = track.values.copy(), track.files
    history = (track.times < load_end) | (track.times.min() >= load_end)
    unstated = ~np.isin(own, (CELSIUS, FAHRENHEIT, KELVIN))
    for file in np.unique(files[unstated]) if files.min() < files.max() else files[:1]:
        rows = unstated & (files == file)
        scale = _evident_scale(values[rows & history], track.times[rows])
        if scale and (scale == KELVIN or files.min() < files.max()):
            own[rows] = scale
    guess = _evident_scale(values[history & (own != KELVIN)], track.times[:1])
    first = str(own[0]) if own[0] in (CELSIUS, FAHRENHEIT) else None
    unit = stated or (f"°{asked}" if asked else first or guess or clues.beside)
    if unit is None:
        rows = history & (own == "") & _real(values)
        unit = _scale_of_a_season(name, track.take(rows), clues, journal) if rows.any() else CELSIUS
    if not (stated or asked):
        journal.note(f"Temperatures without a unit were taken to be in {unit}.", "temperature_unit")
    for scale in {CELSIUS, FAHRENHEIT, KELVIN} - {unit}:
        rows = (own == scale) & ~(unstated & (files == files[0]) & (scale != KELVIN))
        if rows.any():
            values[rows] = _converted(values[rows], scale, unit)
            journal.alert(f"Values of {quoted(name)} in {scale} were converted to {unit}.")
    last_file = (files == files.max()) & (own == "")
    for rows in (last_file, track.times >= load_end):
        if _is_other_scale(values, track.times, rows, unit):
            other = CELSIUS if unit == FAHRENHEIT else FAHRENHEIT
            values[rows] = _converted(values[rows], other, unit)
            journal.alert(
                f"From {moment(track.times[rows].min())}, {quoted(name)} fits {other} and not the "
                f"{unit} before it, so it was converted. If that is wrong, give it in a file of "
                f"its own, with ({unit}) after the column's name."
            )
            break
    return replace(track, values=values, unit=unit)


def on_stored_scale(name: str, tracks: Sequence[Track], stored: Track, journal: Journal) -> Track:
    """New readings in the scale of the `stored` ones, so that a column never holds two."""
    unit, asked = stored.unit, journal.options.temperature_unit
    other = CELSIUS if unit == FAHRENHEIT else FAHRENHEIT
    parts = [stored]
    for track in tracks:
        for file in np.unique(track.files):
            part = _in_degrees(name, track.take(track.files == file), journal)
            said = part.unit if part.unit in (CELSIUS, FAHRENHEIT, KELVIN) else None
            scale = said or _evident_scale(part.values, part.times[:1]) or f"°{asked or unit[1]}"
            both = joined([*parts, part])
            new = np.arange(len(both.times)) >= len(both.times) - len(part.times)
            if scale == unit and not said and _is_other_scale(both.values, both.times, new, unit):
                scale = other
            elif scale == other and _carries_on(both.values, both.times, new, unit):
                scale = unit
                journal.alert(
                    f"The new values of {quoted(name)} are in {other}, and carry on from the "
                    f"earlier ones, which were taken for {unit}. If all are in {other}, change the "
                    "study's temperature scale.",
                    "temperature_unit",
                )
            if scale != unit:
                part = replace(part, values=_converted(part.values, scale, unit))
                journal.alert(f"Values of {quoted(name)} in {scale} were converted to {unit}.")
            parts.append(replace(part, unit=unit))
    return joined(parts[1:])


def _in_degrees(name: str, track: Track, journal: Journal) -> Track:
    """Whole numbers that swing by more in a day than air does, in any scale, count tenths."""
    real = track.values[~np.isin(track.values, SENTINELS) & (np.abs(track.values) < 999)]
    if len(real) < 24 or (real % 1).any():
        return track
    days = (
        pd.Series(track.values)
        .where(np.abs(track.values) < 999)
        .groupby(track.times // DAY_SECONDS)
    )
    low, median, high = np.quantile(real, (0.02, 0.5, 0.98))
    is_kelvin = low > 215 and high < 330 and (days.max() - days.min()).median() < 22
    if is_kelvin or not (high > 135 or high - low > 130 or (days.max() - days.min()).median() > 50):
        return track
    journal.alert(f"{quoted(name)}, at about {median:g}, was taken to count tenths of a degree.")
    values = np.where(np.abs(track.values) < 999, track.values / 10, track.values)
    return replace(track, values=values, unit=track.unit or CELSIUS)


def _scale_of_a_season(name: str, track: Track, clues: Clues, journal: Journal) -> str:
    """Values under 50 are a winter in °F, or any season in °C. The place and the load may tell."""
    country, zone, values = journal.options.country, clues.zone, track.values
    months = track.times.astype("datetime64[s]").astype("datetime64[M]").astype(int) % 12
    by_month = pd.Series(values - COLDEST_FAHRENHEIT[months]).groupby(months).mean()
    is_abroad = (country and place_named(country).country != "US") or (
        zone and not is_fixed(zone) and not zone.startswith(("America/", "US/"))
    )
    if is_abroad or by_month.min() < 0 or np.ptp(track.times) < 3 * DAY_SECONDS:
        return CELSIUS
    low, high = np.quantile(values, (0.02, 0.98))
    response = _response(track, clues.load)
    if response < -0.5 and high > 40 and low < 20:
        return FAHRENHEIT
    is_too_much = (high - low > 38 or high > 42) and response < 0.3
    if not (is_too_much or (high > 25 and response < -0.4)):
        return CELSIUS
    in_celsius = " to ".join(f"{(value - 32) / 1.8:.0f}" for value in (low, high))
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
    days = days[(days["air"] > 20) & ((days.index + 3) % 7 < 5)]
    is_telling = len(days) >= 5 and (days.std() > 0.01 * days.abs().mean()).all()
    return float(days["air"].corr(days["load"])) if is_telling else 0.0


def _carries_on(values: Array, times: np.ndarray, rows: Mask, unit: str) -> bool:
    """Whether these rows join the readings just before them as written, and not once converted."""
    new, old = rows & _real(values), ~rows & _real(values)
    if not new.any():
        return False
    first = np.flatnonzero(new)[times[new].argmin()]
    near = old & (np.abs(times - times[first]) <= 3 * HOUR)
    if not near.any():
        return False
    before, after = values[near].mean(), values[first : first + 1]
    converted = _converted(after, CELSIUS if unit == FAHRENHEIT else FAHRENHEIT, unit)
    leap = abs(converted[0] - before)
    return bool(leap > LEAP and abs(after[0] - before) < leap / 2)


def _real(values: Array) -> Mask:
    return ~np.isin(values, SENTINELS) & (values > -90) & (values < 340)


def _evident_scale(values: Array, times: np.ndarray) -> str | None:
    """A cold month in °F looks like °C. Half a year does not."""
    values = values[_real(values)]
    if not len(values):
        return None
    median, high = np.quantile(values, (0.5, 0.98))
    if median > 200:
        return KELVIN
    if high > HOTTEST_CELSIUS:
        return FAHRENHEIT
    return CELSIUS if np.ptp(times) > 1.5 * HALF_YEAR else None


def _converted(values: Array, scale: str, into: str) -> Array:
    celsius = {CELSIUS: values, FAHRENHEIT: (values - 32) / 1.8, KELVIN: values - 273.15}[scale]
    result = celsius * 1.8 + 32 if into == FAHRENHEIT else celsius
    return np.where(_real(values), np.round(result, 6), values)


def _is_other_scale(values: Array, times: np.ndarray, rows: Mask, unit: str) -> bool:
    """Whether these rows leap away from the readings before them, and conversion closes the gap."""
    real = _real(values)
    new, old = rows & real, ~rows & real
    if not new.any():
        return False
    start = times[new].min()
    old &= (times <= start) & (times >= start - 14 * DAY_SECONDS)
    if not old.any() or (unit == FAHRENHEIT and values[new].max() > HOTTEST_CELSIUS):
        return False
    end = times[old].max()
    reach = 1 if start - end <= 3 * HOUR else DAY_SECONDS
    before = values[old & (times > end - reach)].mean()
    after = values[new & (times < start + reach)].mean(keepdims=True)
    converted = _converted(after, CELSIUS if unit == FAHRENHEIT else FAHRENHEIT, unit)
    leap = abs(after[0] - before)
    return bool(leap > LEAP and abs(converted[0] - before) < leap / 2)
