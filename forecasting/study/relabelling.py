"""Changing how data are described, where their files are gone or need not be read again."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from datetime import timedelta
from math import gcd
from typing import Any

import numpy as np
import pandas as pd

from forecasting.core.arrays import Array
from forecasting.core.errors import SettingError
from forecasting.data.archive import Issue
from forecasting.data.calendar import Calendar
from forecasting.data.clock import utc_offsets, wall_clock, zone_named
from forecasting.data.countries import calendar_of, place_named
from forecasting.data.dataset import Dataset, Factor
from forecasting.data.read_options import ReadOptions
from forecasting.data.reading.units import factor_at, unit_in, unit_named
from forecasting.data.reading.vocabulary import find_name

MINUTE = timedelta(minutes=1)


def without_rereading(data: Dataset, changes: Mapping[str, Any]) -> Dataset | None:
    """The changed data, if the changes only mark days or leave columns out; otherwise None."""
    old, new = data.options, data.options.changed(**changes)
    if changes.keys() - {"holidays", "workdays", "exclude", "ignore"}:
        return None
    restores_a_day = {*old.holidays, *old.workdays} - {*new.holidays, *new.workdays}
    dropped = set(new.ignore) - set(old.ignore)
    if restores_a_day or set(old.ignore) - set(new.ignore):
        return None
    if not all(find_name(name, [*data.factors, *data.rivals]) for name in dropped):
        return None
    calendar = data.calendar.edited(new.holidays, new.workdays)
    excluded = new.exclude if "exclude" in changes else data.excluded
    kept = without_columns(data, dropped)
    return replace(kept, calendar=calendar, excluded=excluded, options=new)


def relabelled(data: Dataset, changes: Mapping[str, Any]) -> Dataset:
    """Data that came without files, under changed options. Ignored columns are kept."""
    options = data.options.changed(**changes)
    if options.step and timedelta(minutes=options.step) != data.step:
        raise SettingError("The step cannot change, as the study does not hold its first files.")
    if "timezone" in changes:
        data = _in_zone(data, options.timezone)
    if changes.keys() & {"known", "rivals"}:
        data = _with_roles(data, options)
    if "unit" in changes:
        data = _in_unit(data, options)
    if "temperature_unit" in changes and options.temperature_unit:
        warm = {name: f for name, f in data.factors.items() if f.unit in ("°C", "°F")}
        unit = f"°{options.temperature_unit}"
        data = data.with_factors({name: replace(f, unit=unit) for name, f in warm.items()})
    return replace(
        data,
        calendar=_calendar(data, options),
        excluded=options.exclude if "exclude" in changes else data.excluded,
        options=options,
    )


def without_columns(data: Dataset, names: Iterable[str]) -> Dataset:
    dropped = {find_name(name, [*data.factors, *data.rivals]) for name in names} - {None}
    if not dropped:
        return data
    return replace(
        data,
        factors={name: factor for name, factor in data.factors.items() if name not in dropped},
        rivals={name: values for name, values in data.rivals.items() if name not in dropped},
        archives={name: own for name, own in data.archives.items() if name not in dropped},
    )


def regridded(values: Array, step: timedelta, into: timedelta) -> Array:
    """Values from a midnight on, at another step: held where it is finer, averaged where not."""
    old, new = step // MINUTE, into // MINUTE
    fine = values.repeat(old // gcd(old, new))
    together = new // gcd(old, new)
    return (
        np.pad(fine, (0, -len(fine) % together), constant_values=np.nan)
        .reshape(-1, together)
        .mean(axis=1)
    )


def _in_unit(data: Dataset, options: ReadOptions) -> Dataset:
    """A unit that the files stated is converted. Any other was only a label."""
    stated = options.file_unit or unit_in(data.name)
    unit = options.unit or stated
    factor = factor_at(data.step / MINUTE / 60, data.unit, unit_named(unit)) if stated else None
    if factor is None:
        return replace(data, unit=unit)
    reading = data.meter_reading
    if reading:  # it stays a reading of energy
        size = factor_at(1, data.unit, unit_named(unit)) or 1
        reading = reading._replace(value=reading.value * size)
    rivals = {name: values * factor for name, values in data.rivals.items()}
    archives = {
        name: tuple(replace(i, values=i.values * factor) for i in own) if name in rivals else own
        for name, own in data.archives.items()
    }
    return replace(
        data,
        load=data.load * factor,
        rivals=rivals,
        unit=unit,
        meter_reading=reading,
        archives=archives,
    )


def _calendar(data: Dataset, new: ReadOptions) -> Calendar:
    """Without the days that the old options gave and the new ones do not, and with the new."""
    old, calendar = data.options, data.calendar
    years = range(data.first_day.year, data.time(len(data.load) - 1).year + 2)
    holidays = {d: name for d, name in calendar.holidays.items() if name or d not in old.holidays}
    workdays, weekend, country = calendar.workdays - set(old.workdays), calendar.weekend, None
    if old.country and old.country != new.country:
        official, weekend = calendar_of(place_named(old.country), years), Calendar().weekend
        holidays = {day: name for day, name in holidays.items() if day not in official.holidays}
        workdays -= official.workdays
    if new.country:
        official = calendar_of(place_named(new.country), years)
        holidays |= {day: holidays.get(day) or name for day, name in official.holidays.items()}
        workdays = (workdays | official.workdays) - set(holidays)
        weekend, country = official.weekend, official.country
    return Calendar(holidays, workdays, weekend, country).edited(new.holidays, new.workdays)


def _with_roles(data: Dataset, options: ReadOptions) -> Dataset:
    columns = {**data.factors, **{name: Factor(values) for name, values in data.rivals.items()}}

    def named(listed: tuple[str, ...] | None, usual: Iterable[str]) -> set[str | None]:
        return set(usual) if listed is None else {find_name(name, columns) for name in listed}

    rivals = named(options.rivals, data.rivals)
    known = named(options.known, (name for name, f in columns.items() if f.known_ahead))
    return replace(
        data,
        factors={
            n: replace(f, known_ahead=n in known) for n, f in columns.items() if n not in rivals
        },
        rivals={name: factor.values for name, factor in columns.items() if name in rivals},
    )


def _in_zone(data: Dataset, zone: str | None) -> Dataset:
    """Data on a fixed offset move to the new clock. Any other zone was only a wrong label."""
    if zone:
        zone_named(zone)
    old = data.timezone
    is_fixed = old and zone_named(old).utcoffset(None) is not None
    if not (zone and old and (is_fixed or data.options.file_timezone) and data.slots > 1):
        return replace(data, timezone=zone)
    wide = data.between(-1, data.days + 1)
    places = (
        data.slots + ((_moved(data.timestamps, old, zone) - data.time(0)) // data.step).to_numpy()
    )

    def shifted(values: Array, how: str = "mean") -> Array:
        by_place = pd.Series(values).groupby(places).agg(how)
        return by_place.reindex(range(len(wide.load))).to_numpy()

    factors = {
        name: replace(f, values=shifted(f.values, "last" if f.categories else "mean"))
        for name, f in data.factors.items()
    }
    rivals = {name: shifted(values) for name, values in data.rivals.items()}
    wide = replace(wide, load=shifted(data.load), factors=factors, rivals=rivals, timezone=zone)
    archives = {
        name: tuple(_issue_in_zone(issue, data.step, old, zone) for issue in own)
        for name, own in data.archives.items()
    }
    return replace(wide, archives=archives).between(
        places[0] // data.slots, places[-1] // data.slots + 1
    )


def _issue_in_zone(issue: Issue, step: timedelta, old: str, zone: str) -> Issue:
    times = pd.date_range(issue.start, periods=len(issue.values), freq=step).insert(0, issue.at)
    moved = _moved(times, old, zone)
    values = pd.Series(issue.values, moved[1:]).resample(step).mean()
    at, start = moved[0].to_pydatetime(), values.index[0].to_pydatetime()
    return replace(issue, at=at, start=start, values=values.to_numpy(copy=True))


def _moved(times: pd.DatetimeIndex, old: str, new: str) -> pd.DatetimeIndex:
    """The same moments on another zone's wall clock."""
    wall = times.as_unit("s").asi8
    return pd.to_datetime(wall_clock(wall - utc_offsets(wall, old).astype(np.int64), new), unit="s")
