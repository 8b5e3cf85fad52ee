"""Dates and times of day as people write them.

A column has few distinct dates and few distinct times. So each cell is split in two, each
distinct half is parsed once, and the work on every row is a look-up.
"""

import re
from contextlib import suppress
from dataclasses import dataclass
from datetime import date

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from forecasting.core.arrays import Array
from forecasting.data.clock import DAY_SECONDS, HOUR, offset_named
from forecasting.data.reading.files.cells import (
    Cells,
    as_text,
    encoded,
    floats,
    is_text,
    looked_up,
    sample,
    without_zone,
)
from forecasting.data.reading.journal import FEW_CELLS, Journal, Question, quoted
from forecasting.data.reading.vocabulary import words

MONTHS = (
    "jan|ene|gen", "f[e]?[bv]", "mar|mrz|maer|mrt", "a[pbv]r", "ma[yig]|mei", "jun|juin|giu",
    "jul|juil|lug", "aug|aou|ago", "se[pt]", "o[ckut]t", "nov", "de[cz]|dic",
)  # fmt: skip
_MONTH = r"[A-Za-zäéû]{3,10}\.?"
_DAY = r"\d{1,2}(?:st|nd|rd|th|\.)?"
DATE = "|".join([
    r"\d{2,4} ?[年년] ?\d{1,2} ?[月월] ?\d{1,2} ?[日号일]?",
    r"\d{4}[-/._] ?\d{1,2}[-/._] ?\d{1,2}",
    r"\d{1,2}[-/.] ?\d{1,2}[-/.] ?(?:\d{4}|\d\d)",
    rf"\d{{4}}[-/ ]{_MONTH}[-/ ]\d{{1,2}}",
    rf"{_DAY}[-/ ]?{_MONTH}[-/ ,]{{0,2}}(?:\d{{4}}|\d\d)",
    rf"{_MONTH}[-/ ]{_DAY}[-/ ,]{{1,2}}\d{{4}}",
    r"(?:19|20)\d\d(?:0[1-9]|1[0-2])[0-3]\d",
])  # fmt: skip
_BEFORE = r"(?:[A-Za-z]{2,10}\.?,? |\d{1,2}:\d\d(?::\d\d)?(?: ?[AaPp][Mm])?,? )??"
SPLIT = rf"^(?P<before>{_BEFORE})(?P<date>{DATE})(?P<after>.*)$"
WEEKDAY = re.compile(
    r"(?i)\(?\b(mon|tue|wed|thu|fri|sat|sun)[a-z]*\b\)?|(星期|周).|\([月火水木金土日]\)"
)
CLOCK = re.compile(
    r"(?i)[T_:,. ]*(?:at )?(?P<half>上午|下午|午前|午後|오전|오후)? ?(?:HE? ?)?"
    r"(?:(?P<h>\d\d?)"
    r"(?: ?[:.h时時点-] ?(?P<m>\d\d?)(?:[:.分-](?P<s>\d\d?(?:[.,]\d+)?)?秒?)?|[h时時点])?"
    r"|(?P<hh>\d\d)(?P<mm>\d\d)(?P<ss>\d\d)?)"
    r" ?(?P<meridiem>[ap]\.? ?m\.?)? ?"
    r"(?P<zone>(?:UTC|GMT)? ?[-+]\d\d?(?::?\d\d)?|[a-z]{1,5}|\*)?(?: ?[(\[].*[)\]]| [a-z]{3,5})?"
)
# What follows the start of "from - to". A bare "-05:00" is not here, as it may be an offset.
UNTIL = r"(?: +(?:-|to|bis) +| ?[–—~至] ?|/\d{4}-).*$"
NO_DAY = r"^(1899-12-3[01]|1900-01-01)[ T]"  # what programs put before a time without a date
# The two commonest kinds of cell, which need no closer look.
SHORT_NUMBER = re.compile(r"-?\d{1,7}(\.\d*)?")
ISO = re.compile(r"\d{4}-(0[1-9]|1[0-2])-[0-3]\d[ T](?P<clock>([01]\d|2[0-3])(:[0-5]\d){1,2})")
EPOCH = date(1970, 1, 1).toordinal()
SERIAL_EPOCH = 25569  # 1 January 1970, counted as spreadsheets count days
ORDERS = {"day-first": (2, 1, 0), "month-first": (2, 0, 1), "year-first": (0, 1, 2)}


@dataclass(frozen=True)
class Moments:
    """For each row, in seconds; NaN where there is none."""

    days: Array  # midnight on the wall clock
    clock: Array
    offsets: Array | None = None  # from UTC
    zone: str | None = None
    is_interval: bool = False  # cells gave a start and an end, and this is the start


def shape_of(cell: str) -> str | None:
    """Whether a cell holds a "date", a "datetime", a time of day ("clock") or none of them."""
    if len(cell) > 100 or SHORT_NUMBER.fullmatch(cell):
        return None
    cell = re.sub(NO_DAY, "", cell)
    if iso := ISO.fullmatch(cell):
        return "datetime" if iso["clock"].strip("0:") else "date"
    found = re.match(SPLIT, cell)
    if found is None:
        start = re.sub(_interval_end_pattern([cell], dated=False) or "$", "", cell)
        marked = re.search(r"(?i):\d\d|\d ?[ap]\.?m|\d[时時点]|\dh\d\d|^\d\d? ?- ?\d\d?$", cell)
        return "clock" if marked and not np.isnan(_clock(start)[0]) else None
    if all(np.isnan(_day(found["date"], order)) for order in ORDERS):
        return None
    seconds = time_of_day(cell)
    return None if np.isnan(seconds) else "datetime" if seconds % DAY_SECONDS else "date"


def time_of_day(cell: str) -> float:
    """Seconds after midnight in a cell that holds a date; NaN if it cannot be read."""
    found = re.match(SPLIT, cell)
    if found is None:
        return np.nan
    rest = _rest(found["before"], found["after"])
    return _clock(re.sub(_interval_end_pattern([cell], dated=True) or "$", "", rest))[0]


def read_clocks(cells: Cells) -> Moments:
    """A column of times of day."""
    text = pc.replace_substring_regex(as_text(cells), NO_DAY, "")
    codes, distinct = encoded(text)
    until = _interval_end_pattern(distinct[:60], dated=False)
    clock, offsets = _clocks([re.sub(until or "$", "", cell) for cell in distinct], codes)
    return Moments(np.zeros(len(text)), clock, offsets, is_interval=bool(until))


def read_counts(values: Array) -> Moments | None:
    """Dates as numbers: a spreadsheet's days, or Unix time in seconds or finer."""
    typical = np.median(values[np.isfinite(values)]) if np.isfinite(values).any() else 0
    if 25_000 < typical < 75_000:
        return _from_seconds(np.round((values - SERIAL_EPOCH) * DAY_SECONDS))
    for scale in (1, 1e3, 1e6, 1e9):
        if 3e8 < typical / scale < 4e9:
            return _from_seconds(np.round(values / scale), np.zeros(len(values)))
    return None


def read_dates(cells: Cells, journal: Journal, nearby: Array) -> Moments:
    """A column of dates, with or without times. `nearby` days help to tell day from month."""
    if is_text(cells) and "-" in (cells[0].as_py() or ""):
        with suppress(pa.ArrowInvalid):
            cells = cells.cast(pa.timestamp("s"))
    if pa.types.is_timestamp(cells.type):
        return _from_timestamps(cells)
    text = as_text(cells)
    until = _interval_end_pattern(sample(text), dated=True)
    if until:
        text = pc.replace_substring_regex(text, until, "")
    (date_codes, dates), (clock_codes, clocks) = _dates_and_clocks(text)
    days = looked_up(date_codes, _days(dates, journal, nearby) * DAY_SECONDS)
    clock, offsets = _clocks(clocks, clock_codes)
    return Moments(days, clock, offsets, is_interval=bool(until))


def _from_timestamps(cells: Cells) -> Moments:
    def seconds(stamps: Cells) -> Array:
        per_second = {"s": 1, "ms": 1e3, "us": 1e6, "ns": 1e9}[stamps.type.unit]
        return np.round(floats(stamps.cast(pa.int64())) / per_second)

    if cells.type.tz is None:
        return _from_seconds(seconds(cells))
    wall = seconds(without_zone(cells))
    zone = cells.type.tz if "/" in cells.type.tz else None
    return _from_seconds(wall, wall - seconds(cells), zone)


def _from_seconds(wall: Array, offsets: Array | None = None, zone: str | None = None) -> Moments:
    days = np.floor(wall / DAY_SECONDS) * DAY_SECONDS
    return Moments(days, wall - days, offsets, zone)


def _interval_end_pattern(cells: list[str], *, dated: bool) -> str | None:
    """The pattern that strips the end from these cells, if they are intervals."""
    if sum(bool(re.search(rf"\d.*{UNTIL}", cell)) for cell in cells) * 2 > len(cells):
        return UNTIL
    tight = r"-\d\d?(?::\d\d){0,2}$"
    start = r"\d:\d\d(?::\d\d)?" if dated else r"^\d\d?(?::\d\d){0,2}"
    ends = [found[1] for cell in cells if (found := re.search(f"{start}({tight})", cell))]
    # An offset takes one or two values, and an interval's end takes many.
    return tight if len(ends) * 2 > len(cells) and (not dated or len(set(ends)) > 2) else None


def _rest(before: str, after: str) -> str:
    return before.strip(", ") + after if ":" in before else after


def _dates_and_clocks(
    text: Cells,
) -> tuple[tuple[np.ndarray, list[str]], tuple[np.ndarray, list[str]]]:
    """The dates and the times of day, each encoded. A split at one character is much the faster."""
    first = (sample(text, 3) or [""])[0]
    gap = "T" if re.match(r"[\d-]+T", first) else " "
    if re.fullmatch(DATE, first.partition(gap)[0]):
        pairs = pc.split_pattern(pc.binary_join_element_wise(text, "", gap), gap, max_splits=1)
        dates = encoded(pc.list_element(pairs, 0))
        if all(map(re.compile(DATE).fullmatch, dates[1])):
            codes, clocks = encoded(pc.list_element(pairs, 1))
            return dates, (codes, [clock.removesuffix(gap) for clock in clocks])
    parts = pc.extract_regex(text, SPLIT)
    before, day, after = (pc.struct_field(parts, at) for at in range(3))
    codes, rests = encoded(pc.binary_join_element_wise(before, after, "\n"))
    return encoded(day), (codes, [_rest(*rest.split("\n", 1)) for rest in rests])


def _clock(text: str) -> tuple[float, str]:
    """Seconds after midnight, and the zone if one is written."""
    text = WEEKDAY.sub("", text).strip(" .,")
    if not text:
        return 0.0, ""
    found = CLOCK.fullmatch(text)
    if found is None:
        return np.nan, ""
    hour, minute = int(found["h"] or found["hh"]), int(found["m"] or found["mm"] or 0)
    second = round(float((found["s"] or found["ss"] or "0").replace(",", ".")))
    half = found["meridiem"] or found["half"]
    if half and hour <= 12:
        hour = hour % 12 + 12 * (half[0] in "pP" or half in ("下午", "午後", "오후"))
    if hour > 25 or minute > 59 or second > 60:
        return np.nan, ""
    return hour * HOUR + minute * 60.0 + second, (found["zone"] or "").upper()


def _clocks(distinct: list[str], codes: np.ndarray) -> tuple[Array, Array | None]:
    parsed = [_clock(cell) for cell in distinct]
    offsets = read_offsets([zone for _, zone in parsed])
    clock = looked_up(codes, (seconds for seconds, _ in parsed))
    return clock, None if np.isnan(offsets).all() else looked_up(codes, offsets)


def read_offsets(zones: list[str]) -> Array:
    """CST is Chicago's only in the company of CDT: it is also China's."""
    known = {zone: offset_named(zone) for zone in set(zones)}
    if "CDT" in known:
        known["CST"] = -6 * HOUR
    return np.array([known[zone] for zone in zones], dtype=float)


def _day(text: str, order: str, *, swapped: bool = False) -> float:
    """Days since 1970. `order` counts only where the text leaves it open."""
    fields = re.findall(r"\d+", text)
    if len(fields) == 1:
        fields = [text[:4], text[4:6], text[6:]]
    if len(fields) == 2:
        name = words(re.sub(r"\d+(st|nd|rd|th)?", " ", text))
        month = next((at for at, names in enumerate(MONTHS, 1) if re.match(names, name)), 0)
        year, day = map(int, fields if len(fields[0]) == 4 else reversed(fields))
    elif len(fields[0]) == 4 or "年" in text:
        year, month, day = map(int, fields)
        month, day = (day, month) if swapped else (month, day)
    elif order == "year-first" and (len(fields[2]) == 4 or len(fields[0]) == 1):
        return np.nan
    else:
        year, month, day = (int(fields[at]) for at in ORDERS[order])
    if max(map(len, fields)) < 4:
        year += 2000 if year < 70 else 1900
    try:
        return date(year, month, day).toordinal() - EPOCH
    except ValueError:
        return np.nan


def _days(dates: list[str], journal: Journal, nearby: Array) -> Array:
    """Of the ways to read these dates, the one that makes the most days follow one another."""
    ambiguous = [text for text in dates if re.fullmatch(r"\d\d?[-/.] ?\d\d?[-/.] ?\d+", text)]
    if not ambiguous:
        return np.array([_day(text, "year-first") for text in dates], dtype=float)
    orders = [journal.options.dates] if journal.options.dates else list(ORDERS)
    # A spreadsheet in another locale swaps day and month where it can, and leaves the rest as text.
    swaps = (False, True) if len(ambiguous) < len(dates) else (False,)
    readings = {
        (order, swapped): np.array([_day(text, order, swapped=swapped) for text in dates], float)
        for swapped in swaps
        for order in orders
    }

    def merit(days: Array) -> tuple[int, int]:
        known = days[~np.isnan(days)]
        return int(np.isin(known - 1, np.concatenate([known, nearby])).sum()), len(known)

    merits = {key: merit(days) for key, days in readings.items()}
    best = [key for key in readings if merits[key] == max(merits.values())]
    (order, swapped), days = best[0], readings[best[0]]
    other = readings.get(("month-first" if order == "day-first" else "day-first", False))
    if order != "year-first" and other is not None:
        for at in np.flatnonzero(np.isnan(days) & ~np.isnan(other))[:1]:
            doubt = f"Most dates are {order}, but {quoted(dates[at])} is not."
            raise _which_order(doubt, ["day-first", "month-first"], [ambiguous[0], dates[at]])
    other_orders = [o for o, s in best if not s and not np.array_equal(readings[o, s], days, True)]
    if other_orders and not (order == "day-first" and "." in ambiguous[0]):
        doubt = f"The date {quoted(ambiguous[-1])} can be read in more than one way."
        raise _which_order(doubt, [order, *other_orders], ambiguous[-FEW_CELLS:])
    journal.note(f"Dates such as {quoted(ambiguous[-1])} are {order}.", "dates")
    if swapped:
        journal.alert("A spreadsheet had swapped day and month in some dates; they were put back.")
    return days


def _which_order(doubt: str, orders: list[str], dates: list[str]) -> Question:
    def spelt(day: float) -> str:
        return "no date" if np.isnan(day) else f"{date.fromordinal(EPOCH + int(day)):%d %B %Y}"

    answers = {order: f"{dates[-1]} is {spelt(_day(dates[-1], order))}" for order in orders}
    return Question(doubt, "dates", answers, {"Date": dates})
