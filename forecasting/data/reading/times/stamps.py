"""Which columns give the time, and the moment that each row stands for."""

from dataclasses import dataclass, field, replace
from typing import Literal, Self

import numpy as np
import pyarrow.compute as pc

from forecasting.core.arrays import Array, Indices, Mask, latest_true
from forecasting.core.text import counted
from forecasting.data.archive import LONGEST_LEAD
from forecasting.data.clock import DAY_SECONDS, HOUR, offset_named
from forecasting.data.reading.files.cells import (
    Stated,
    Table,
    as_text,
    encoded,
    filled,
    looked_up,
    sample,
)
from forecasting.data.reading.journal import FEW_CELLS, Journal, Question, ReadError, quoted
from forecasting.data.reading.tables.numbers import ColumnReader, unscaled_numbers
from forecasting.data.reading.tables.time_columns import TimeColumns, column_shape
from forecasting.data.reading.times import periods
from forecasting.data.reading.times.dates import (
    Moments,
    read_counts,
    read_dates,
    read_offsets,
)
from forecasting.data.reading.times.time_of_day import times_of_day
from forecasting.data.reading.times.unreadable import check_times
from forecasting.data.reading.times.zone_names import LOCAL_STANDARD, clock_in, offset_written
from forecasting.data.reading.vocabulary import END, START, says

DAYS_TO_1904 = 1462


@dataclass(frozen=True, eq=False)
class Stamps:
    wall: Indices  # seconds since 1970, as written
    offsets: Array | None = None  # from UTC; NaN for a row without one
    zone: str | None = None  # if the table names one
    marks: Literal["start", "end"] | None = None  # which end of the interval, if the table says
    is_certain: bool = False  # an interval or a period leaves nothing for the option to say
    step: int | None = None  # if the layout gives it
    stated: Stated = field(default_factory=Stated)  # outside the table; the options overrule it
    issued: Self | None = None  # for a forecast, when each row was made

    @property
    def elapsed(self) -> Indices:
        """The stamps less any offsets, so that their differences are real time."""
        if self.offsets is None:
            return self.wall
        return self.wall - np.nan_to_num(self.offsets).astype(np.int64)

    def take(self, rows: Indices | Mask | slice) -> Self:
        offsets = None if self.offsets is None else self.offsets[rows]
        issued = self.issued and self.issued.take(rows)
        return replace(self, wall=self.wall[rows], offsets=offsets, issued=issued)


@dataclass(frozen=True)
class Precedent:
    """What earlier files have shown, for a file too short to show it."""

    days: Array  # since 1970
    step: int | None = None


def read_stamps(
    table: Table, found: TimeColumns, journal: Journal, precedent: Precedent
) -> tuple[Stamps, Mask]:
    """The stamps, and which rows have one."""
    dates = _dates(table, found, journal, precedent)
    stamps = Stamps(np.zeros(0, np.int64), dates.offsets, dates.zone)
    days, clock = dates.days, dates.clock
    if found.clock or found.hour or found.period:
        days = _filled_down(days, table, found)
    if found.clock:
        clocks = times_of_day(table, found.clock, journal)
        clock, dates = clocks.clock, replace(dates, is_interval=clocks.is_interval)
        stamps = replace(stamps, offsets=clocks.offsets)
    elif found.hour or found.period:
        clock, stamps = _numbered(table, found, days, journal, precedent)
    if dates.is_interval or found.is_interval:
        stamps = replace(stamps, marks="start", is_certain=True)
    clock = _closing_midnights(days, clock)
    wall = days + clock
    valid = ~np.isnan(wall)
    check_times(table, found, wall, valid, journal)
    if stamps.marks is None:
        stamps = replace(stamps, marks=_marks(found, clock[valid]) or table.stated.marks)
    stamps = replace(stamps, wall=np.nan_to_num(wall).astype(np.int64), stated=table.stated)
    stamps = _with_zone(stamps, table, found)
    if found.issued:
        stamps = _with_issue_times(stamps, table, found.issued, valid, journal)
    return stamps if valid.all() else stamps.take(valid), valid


def _with_issue_times(
    stamps: Stamps, table: Table, name: str, valid: Mask, journal: Journal
) -> Stamps:
    """A column that mostly lies after the rows' own times tells when they were entered instead."""
    cells, is_asked = table.columns[name], bool(journal.options.issued)
    column = TimeColumns(name, is_count=not column_shape(cells))
    if column.is_count and not read_counts(ColumnReader(table, journal).read(name).values):
        raise ReadError(f"{quoted(name)} in {table.origin} holds no dates.", "issued")
    made = _dates(table, column, journal, Precedent(np.unique(stamps.wall // DAY_SECONDS)))
    wall = made.days + made.clock
    leads = (stamps.wall - wall)[valid]
    if not (is_asked or np.mean((leads > 0) & (leads < LONGEST_LEAD.total_seconds())) > 0.5):
        return stamps
    if np.isnan(wall[valid]).any():
        count = counted(int(np.isnan(wall[valid]).sum()), "row")
        raise ReadError(
            f"In {table.origin}, {quoted(name)} gives no issue time in {count}.", "issued"
        )
    journal.note(f"{quoted(name)} says when each forecast was issued.", "issued")
    issued = Stamps(np.nan_to_num(wall).astype(np.int64), made.offsets, made.zone)
    return replace(stamps, issued=_with_zone(issued, table, column))


def _dates(table: Table, found: TimeColumns, journal: Journal, precedent: Precedent) -> Moments:
    if found.date and found.is_count:
        values = unscaled_numbers(table, found.date, journal)
        counts = read_counts(
            values + DAYS_TO_1904 * (table.stated.counts_from_1904 & (values < 1e5))
        )
        assert counts is not None
        kind = "a spreadsheet's day numbers" if counts.offsets is None else "Unix time, in UTC"
        journal.note(f"{quoted(found.date)} holds {kind}.")
        return counts
    if found.date:
        return read_dates(table.columns[found.date], journal, precedent.days)
    # Year, month and day apart: joined as text, they are read like any other date.
    parts = {part: as_text(table.columns[name]) for part, name in found.parts.items()}
    if "day_of_year" in parts:
        years, ordinal = (periods.numbers_in(parts[part]) for part in ("year", "day_of_year"))
        starts = (np.nan_to_num(years) - 1970).astype("datetime64[Y]").astype("datetime64[s]")
        days = np.where(np.isnan(years), np.nan, starts.astype(float) + (ordinal - 1) * DAY_SECONDS)
        return Moments(days, np.zeros(len(days)))
    parts["year"] = pc.replace_substring_regex(parts["year"], r"^([0-6]\d)$", r"20\1")
    joined = pc.binary_join_element_wise(parts["year"], parts["month"], parts["day"], "-")
    year_first = Journal(journal.options.changed(dates="year-first"))
    return read_dates(joined, year_first, precedent.days)


def _filled_down(days: Array, table: Table, found: TimeColumns) -> Array:
    """A date written once, or in a merged cell, stands for the rows below it."""
    if found.date is None or not table.columns[found.date].null_count:
        return days
    return days[latest_true(filled(table.columns[found.date]))]


def _numbered(
    table: Table, found: TimeColumns, days: Array, journal: Journal, precedent: Precedent
) -> tuple[Array, Stamps]:
    """Times of day from numbered hours, from periods, or from hours with minutes or periods."""
    name = found.hour or found.period or ""
    numbers = periods.numbers_in(table.columns[name])
    stamps = Stamps(np.zeros(0, np.int64))
    if np.isnan(numbers).all():
        return numbers, stamps
    lowest, highest = np.nanmin(numbers), np.nanmax(numbers)
    if not found.hour:
        step = periods.period_length(name, numbers, journal, precedent.step)
        journal.note(f"{quoted(name)} numbers periods of {step // 60} minutes from midnight.")
        clock = periods.period_starts(days, numbers - (lowest > 0), step, journal)
        return clock, replace(stamps, marks="start", is_certain=True, step=step)
    is_ending = bool(lowest == 1 or (lowest > 0 and highest >= 24) or says(END, name))
    if found.minute or found.period:
        within = periods.numbers_in(table.columns[found.minute or found.period or ""])
        if found.period:
            clock = (numbers - is_ending + (within - 1) / np.nanmax(within)) * HOUR
            return np.round(clock), replace(stamps, marks="start", is_certain=True)
        late = (within[numbers == 24] > 0).any()  # 24:15 can only lie within the hour ending 24
        marks: Literal["end"] | None = "end" if np.nanmax(within) == 60 else None
        return (numbers - late) * HOUR + within * 60, replace(stamps, marks=marks)
    if not (is_ending or lowest == 0 or says(START, name) or journal.options.stamps):
        doubt = (
            f"{quoted(name)} has no hour 0, 1 or 24 to show whether an hour starts or ends there."
        )
        hour = int(lowest)
        answers = {
            "start": f"Hour {hour} runs from {hour}:00 to {hour + 1}:00",
            "end": f"Hour {hour} runs from {hour - 1}:00 to {hour}:00",
        }
        raise Question(doubt, "stamps", answers, {name: sample(table.columns[name])[:FEW_CELLS]})
    clock = periods.period_starts(days, numbers - is_ending, HOUR, journal) + HOUR * is_ending
    return clock, replace(stamps, marks="end" if is_ending else None)


def _closing_midnights(days: Array, clock: Array) -> Array:
    """00:00 straight after the last time of the same date, day after day, is 24:00."""
    midnights = np.flatnonzero(clock[1:] == 0) + 1
    closing = (days[midnights] == days[midnights - 1]) & (clock[midnights - 1] >= 22 * HOUR)
    in_order = clock[np.maximum(midnights - 2, 0)] < clock[midnights - 1]
    if (closing & in_order).sum() * 2 <= max(len(midnights), 1) or clock[0] == 0:
        return clock
    return np.where(clock == 0, DAY_SECONDS, clock)


def _marks(found: TimeColumns, clock: Array) -> Literal["start", "end"] | None:
    name = found.clock or found.hour or found.date or ""
    if says(END, name) and not says(START, name):
        return "end"
    if (
        clock.max() >= DAY_SECONDS
        and clock.min() > 0
        and (clock == DAY_SECONDS).sum() * 1500 > len(clock)
    ):
        return "end"
    return "start" if says(START, name) else None


def _with_zone(stamps: Stamps, table: Table, found: TimeColumns) -> Stamps:
    """A zone may stand in a column of its own, or in the name of the time column."""
    if stamps.offsets is not None:
        return stamps
    if found.zone:
        codes, zones = encoded(as_text(table.columns[found.zone]))
        if "/" in zones[0]:
            return replace(stamps, zone=zones[0])
        named = read_offsets(zones)
        written = np.array([offset_written(zone) for zone in zones], float)
        return replace(
            stamps, offsets=looked_up(codes, np.where(np.isnan(written), named, written))
        )
    names = [name for name in (found.date, found.clock, found.hour) if name]
    clock = clock_in(" ".join([*names, *(table.legend.get(name, "") for name in names)]))
    if clock == LOCAL_STANDARD:
        return replace(stamps, stated=replace(stamps.stated, clock=clock))
    if clock and clock.startswith("UTC"):
        return replace(stamps, offsets=np.full(len(stamps.wall), offset_named(clock), float))
    return replace(stamps, zone=clock)
