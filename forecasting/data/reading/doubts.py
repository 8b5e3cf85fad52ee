"""Checks of a Dataset against the world: what a day of load and of weather looks like.

They need nothing but the Dataset, so a study that was saved long ago gets them too.
"""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from forecasting.core.arrays import Array, Indices
from forecasting.data.clock import (
    DAY_SECONDS,
    HOUR,
    PRINCIPAL_ZONES,
    is_fixed,
    utc_offsets,
    wall_clock,
    zone_at,
    zones_showing,
)
from forecasting.data.dataset import Dataset
from forecasting.data.reading.journal import FEW_CELLS, Note, Question, quoted

KEPT_DAYS = 366  # how far ahead the zone matters to a study
QUIETEST_HOUR = 3.5
# The hour of the day's peak, and how far from it a place on its own clock may be.
PEAKS = {"solar": (12.6, 2.2), "temperature": (15.0, 3.2)}
MOST_ZONES = 5
DAYS_COMPARED = 14  # on each side of a change of the clocks


def doubts(data: Dataset, days_ahead: float = 0) -> list[Question]:
    """The first question, if any, that does not stop a reading. That on the zone comes first."""
    if question := zone_question(data, days_ahead):
        return [question]
    question = _weather_clock(data) or _summer_time(data)
    return [question] if question else []


def doubt_notes(data: Dataset, days_ahead: float = 0) -> list[Note]:
    """The same doubts, for an interface that goes on without an answer."""
    return [question.as_alert() for question in doubts(data, days_ahead)]


def zone_question(data: Dataset, days_ahead: float) -> Question | None:
    """Nobody named the zone, and those that fit the stamps differ within so many days."""
    zone = data.timezone
    if zone is None or data.options.timezone or data.slots == 1 or not is_fixed(zone):
        return None
    wall = data.timestamps[: data.end].as_unit("s").asi8
    seen = np.flatnonzero(~np.isnan(data.load))
    cells = {
        f"First stamps ({zone})": [f"{data.time(at):%Y-%m-%d %H:%M}" for at in seen[:FEW_CELLS]]
    }
    offset = int(utc_offsets(wall[:1], zone)[0])
    if not offset:
        answers = {
            name: f"The load peaks at about {_load_peak_hour(data, wall_clock(wall, name)):02}:00"
            for name in (*_likely_zones(data, wall), "UTC")
        }
        doubt = "The stamps are in UTC, but load follows the local clock. What is the local zone?"
        return Question(doubt, "timezone", answers, cells, "Days are UTC days until then.")
    past = wall[seen[:: max(data.slots // 2, 1)]] - offset
    ahead = wall[-1] - offset + np.arange(0, int(days_ahead * DAY_SECONDS) + 1, HOUR)
    answers = {}
    for name in zones_showing(past + offset, past):
        if (changed := ahead[wall_clock(ahead, name) != ahead + offset]).size:
            answers[name] = (
                f"The clocks change on {pd.Timestamp(changed[0] + offset, unit='s'):%d %B %Y}"
            )
    if not answers:
        return None
    answers[zone] = "The clocks never change"
    doubt = f"All stamps are at {zone}, which fits zones with and without summer time. Which is it?"
    return Question(doubt, "timezone", answers, cells, "The clocks are taken never to change.")


def _likely_zones(data: Dataset, utc: Indices) -> list[str]:
    """Files mostly hold whole local days; failing that, the sun or the load tells the hour."""
    start, stop = utc[data.start], utc[-1] + data.step_seconds
    whole_days = start % DAY_SECONDS > HOUR and abs(_hours_from((stop - start) / HOUR, 0)) <= 1
    whole_days = whole_days and not start % (HOUR // 2)
    seen_hour = float(np.nanargmin(_hourly_means(data.actual[: data.end], utc))) + 0.5
    usual = QUIETEST_HOUR
    for _, kind, peak_hour in list(_weather_peaks(data))[:1]:
        seen_hour, usual = peak_hour, PEAKS[kind][0]
        whole_days = whole_days and abs(_hours_from(peak_hour - start / HOUR, usual)) < 4

    def distance(zone: str) -> float:
        local = wall_clock(np.array([start]), zone)[0]
        if whole_days:
            return abs(_hours_from(local / HOUR, 0))
        return abs(_hours_from(seen_hour + (local - start) / HOUR, usual))

    near = sorted(PRINCIPAL_ZONES, key=distance)[: 2 * MOST_ZONES]
    # Under the right rule of summer time, the mean day has the steepest edges.
    days = {zone: _hourly_means(data.actual[: data.end], wall_clock(utc, zone)) for zone in near}
    edges = {zone: np.nanstd(np.diff(day, append=day[0])) for zone, day in days.items()}
    best = max(edges.values()) or 1
    penalty = {
        z: distance(z) + 20 * (1 - edges[z] / best) + PRINCIPAL_ZONES.index(z) / 20 for z in near
    }
    return sorted(near, key=lambda zone: penalty[zone])[:MOST_ZONES]


def _hourly_means(values: Array, wall: Indices) -> Array:
    """The mean at each hour of the day; NaN for an hour that was never observed."""
    hours, seen = wall % DAY_SECONDS // HOUR, np.isfinite(values)
    counts = np.bincount(hours[seen], minlength=24).astype(float)
    counts[counts == 0] = np.nan
    return np.bincount(hours[seen], values[seen], minlength=24) / counts


def _load_peak_hour(data: Dataset, wall: Indices) -> int:
    return int(np.nanargmax(_hourly_means(data.actual[: data.end], wall)))


def _hours_from(hour: float, expected: float) -> float:
    return float((hour - expected + 12) % 24 - 12)


def _daily_wave_peak(values: Array, slots: int) -> float | None:
    """The hour at which the daily wave peaks, if most days agree on it."""
    days = values.reshape(-1, slots)
    days = days[np.isfinite(days).all(axis=1)]
    if slots < 8 or len(days) < 5:
        return None
    waves = np.fft.rfft(days, axis=1)[:, 1]
    if np.abs(waves.sum()) <= 0.6 * np.abs(waves).sum() + 1e-6 * np.abs(days).sum():
        return None
    return float(-np.angle(waves.sum()) * 12 / np.pi % 24)


def _weather_clock(data: Dataset) -> Question | None:
    if data.options.weather_shift is not None or data.timezone == "UTC":
        return None
    for name, kind, peak_hour in _weather_peaks(data):
        usual, slack = PEAKS[kind]
        if abs(late := _hours_from(peak_hour, usual)) > slack:
            return _which_shift(data, name, peak_hour, round(late))
    return None


def _weather_peaks(data: Dataset) -> Iterator[tuple[str, str, float]]:
    """For the first column of each telling kind: its name, the kind, and the hour of its peak."""
    for kind in PEAKS:
        for name in [n for n, f in data.factors.items() if f.kind == kind and not f.categories][:1]:
            if (peak_hour := _daily_wave_peak(data.trusted_values(name), data.slots)) is not None:
                yield name, kind, peak_hour


def _which_shift(data: Dataset, name: str, peak_hour: float, late: int) -> Question:
    found = f"{quoted(name)} peaks at about {round(peak_hour) % 24:02}:00"
    load = _hourly_means(data.actual, data.timestamps.as_unit("s").asi8)
    quiet = _hours_from(np.nanargmin(load) + 0.5, QUIETEST_HOUR)
    if abs(quiet) > 3 and abs(_hours_from(quiet, late)) <= 2 and not data.options.file_timezone:
        doubt = f"{found}, and the load is as far from its usual hours. Are the stamps in UTC?"
        return Question(doubt, "file_timezone", {"UTC": "The local zone is asked for next"})
    shifts = {
        str(shift): f"It then peaks at about {round(peak_hour + shift) % 24:02}:00"
        for shift in (-late, -late - 1, -late + 1)
    }
    doubt = f"{found}, so the weather may be on another clock. By how many hours should it move?"
    return Question(doubt, "weather_shift", shifts | {"0": "It stays as it is"})


def _summer_time(data: Dataset) -> Question | None:
    """On a clock without summer time, people's day moves by an hour when their clocks change."""
    zone, options = data.timezone, data.options
    if (
        data.slots % 24
        or options.file_timezone
        or (options.timezone and is_fixed(options.timezone))
    ):
        return None
    noons = data.dates.astype("datetime64[s]").astype(np.int64) + 12 * HOUR
    hourly = data.actual.reshape(data.days, 24, -1).mean(axis=2)
    hourly[data.calendar.is_day_off(data.dates)] = np.nan
    rules = (
        [zone] if zone and not is_fixed(zone) else ["CET", "America/New_York", "Australia/Sydney"]
    )
    for rule in rules:
        changes = np.diff(utc_offsets(noons, rule)) / HOUR
        days = (np.flatnonzero(changes) + 1).tolist()
        by_change = (_shift_error_ratio(hourly, day, -int(changes[day - 1])) for day in days)
        ratios = [ratio for ratio in by_change if ratio is not None]
        if ratios and np.median(ratios) < (0.5 if len(ratios) < 3 else 0.8):
            ask_for_zone = "Give the site's time zone first. " * (rule != zone)
            answers = {_standard_clock(noons, rule): "The stamps keep one offset all year"}
            return Question(
                f"The load's daily shape moves by an hour around {data.dates[days[0]]}, as if "
                f"the stamps had no summer time. {ask_for_zone}On which clock are the stamps?",
                "file_timezone",
                answers if rule == zone else (),
            )
    return None


def _standard_clock(wall: Indices, zone: str) -> str:
    return zone_at(utc_offsets(wall, zone).min())


def _shift_error_ratio(hourly: Array, day: int, move: int) -> float | None:
    """Under 1 if the working day after `day` looks more like the earlier one moved than unmoved."""
    sides = hourly[max(day - DAYS_COMPARED, 0) : day], hourly[day : day + DAYS_COMPARED]
    whole = [days[np.isfinite(days).all(axis=1)] for days in sides]
    if min(map(len, whole)) < 4:
        return None
    before, after = (
        np.diff(np.median(days, axis=0), append=np.median(days[:, 0])) for days in whole
    )
    moved, unmoved = (np.sum((np.roll(before, hours) - after) ** 2) for hours in (move, 0))
    is_noise = moved > 0.6 * np.sum(after**2)
    return float(moved / unmoved) if unmoved and not is_noise else None
