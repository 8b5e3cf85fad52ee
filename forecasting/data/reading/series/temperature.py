"""One temperature scale for a column, though its forecast may come in another than its history."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from forecasting.core.arrays import Array, Mask
from forecasting.data.cleaning import SENTINELS
from forecasting.data.clock import DAY_SECONDS, HOUR
from forecasting.data.reading.journal import Journal, moment, quoted
from forecasting.data.reading.series.tracks import Track, joined

CELSIUS, FAHRENHEIT, KELVIN = "°C", "°F", "K"
HOTTEST_CELSIUS = 50
LEAP = 18  # degrees, as written; weather does not change so much from one reading to the next
HALF_YEAR = 180 * DAY_SECONDS


def on_one_scale(
    name: str, tracks: Sequence[Track], load_end: int, journal: Journal, beside: str | None
) -> Track:
    """`beside` is the scale of an earlier temperature column, which a dew point will share."""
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
    unit = stated or (f"°{asked}" if asked else first or guess or beside or CELSIUS)
    if not (stated or asked):
        journal.note(
            f"Temperatures without a unit were taken to be in {unit} (--temperature-unit)."
        )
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
            part = track.take(track.files == file)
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
                    "study's temperature scale (--temperature-unit)."
                )
            if scale != unit:
                part = replace(part, values=_converted(part.values, scale, unit))
                journal.alert(f"Values of {quoted(name)} in {scale} were converted to {unit}.")
            parts.append(replace(part, unit=unit))
    return joined(parts[1:])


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
