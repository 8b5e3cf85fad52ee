"""Holiday, workday and day-type columns into a Calendar. A holiday covers its whole local day."""

import re
from collections import Counter
from collections.abc import Mapping
from dataclasses import replace
from datetime import date

import numpy as np
import pandas as pd

from forecasting.core.text import counted
from forecasting.data.calendar import Calendar, date_from_number
from forecasting.data.clock import DAY_SECONDS
from forecasting.data.countries import calendar_of, place_named
from forecasting.data.reading.journal import Journal, quoted
from forecasting.data.reading.series.tracks import Track
from forecasting.data.reading.vocabulary import meaning, words

WORKED = re.compile(
    r"0|no?|false|(non|not|no) .*|normal.*|regular.*|ordinary.*|(work|week|business).?(ing)? ?day"
    r"|work|bridge|werktag|nein|否|非.*|.*工作日|平日|.*[上补調调]班.*|正常"
)
WEEKEND = re.compile(r"week ?end|sat(urday)?|sun(day)?|wochenende|周末|双休日?|周[六日]")
UNNAMED = re.compile(r"1|y(es)?|true|(public )?holiday|是|节假日")
SHORTEST = 14  # days from which a column's codes can be told apart by weekday


def calendar_from(
    columns: Mapping[str, Track], years: range, journal: Journal, earlier: Calendar | None
) -> Calendar:
    """The columns laid over an earlier calendar, then the country's holidays, then the edits."""
    options, calendar = journal.options, earlier or Calendar()
    official = calendar_of(place_named(options.country), years) if options.country else None
    if official:
        calendar = replace(calendar, weekend=official.weekend, country=official.country)
    holidays, workdays = dict(calendar.holidays), set(calendar.workdays)
    found: dict[date, str] = {}
    covered: list[date] = []
    for name, track in columns.items():
        first, last = (date_from_number(time // DAY_SECONDS) for time in track.times[[0, -1]])
        off, worked = _read(name, track, calendar.weekend, journal)
        holidays = {
            day: text for day, text in holidays.items() if not first <= day <= last or day in off
        }
        found, workdays, covered = off | found, workdays | worked, [*covered, first, last]
        make_up = f" and {counted(len(worked), 'worked weekend day')}" * bool(worked)
        journal.note(f"{quoted(name)} gives {counted(len(off), 'holiday')}{make_up}.")
    holidays |= {day: text or holidays.get(day, "") for day, text in found.items()}
    if official:
        holidays |= {day: holidays.get(day) or text for day, text in official.holidays.items()}
        workdays |= official.workdays
    elif covered and not earlier:
        holidays |= _carried_over(found, min(covered), max(covered), years, journal)
    calendar = replace(calendar, holidays=holidays, workdays=frozenset(workdays - set(holidays)))
    return calendar.edited(options.holidays, options.workdays)


def _read(
    name: str, track: Track, weekend: frozenset[int], journal: Journal
) -> tuple[dict[date, str], set[date]]:
    """The holidays that a column gives, with their names, and the weekend days that are worked."""
    kind = meaning(name)
    inverse = kind == "workday" and not re.search(r"\bno[nt]|非", words(name))
    if track.categories:
        labels = [words(text) for text in track.categories]
        ordinary = [bool(WORKED.fullmatch(x) or WEEKEND.fullmatch(x)) for x in labels]
        marked = ~np.array(ordinary)[track.values.astype(int)]
        names = {d: track.categories[int(code)] for d, code in _marked_days(track, marked).items()}
        off = {day: "" if UNNAMED.fullmatch(words(text)) else text for day, text in names.items()}
        if not any(map(WEEKEND.fullmatch, labels)):
            return _without_weekends(off, _daily(track), weekend)
        codes = _daily(track).items()
        worked = {day for day, code in codes if WORKED.fullmatch(labels[int(code)])}
        return off, {day for day in worked if day.weekday() in weekend}
    if kind == "day_type":
        return _from_codes(name, _daily(track), weekend, journal)
    marked = track.values <= 0 if inverse else track.values > 0
    return _without_weekends(dict.fromkeys(_marked_days(track, marked), ""), _daily(track), weekend)


def _daily(track: Track) -> dict[date, float]:
    """Each day's middle value."""
    days, starts, counts = np.unique(
        track.times // DAY_SECONDS, return_index=True, return_counts=True
    )
    return dict(zip(map(date_from_number, days), track.values[starts + counts // 2], strict=True))


def _marked_days(track: Track, marked: np.ndarray) -> dict[date, float]:
    """Days marked for most of their length, or marked once; not the spill from another clock."""
    days = track.times // DAY_SECONDS
    lengths = pd.Series(track.spans[marked]).groupby(days[marked]).sum()
    whole = set(lengths.index[lengths > DAY_SECONDS / 2])
    unfinished = days[-1] if marked[days == days[-1]].all() else None
    values = dict(zip(days[marked].tolist(), track.values[marked], strict=True))
    return {
        date_from_number(day): value
        for day, value in values.items()
        if day in whole or day == unfinished or not whole & {day - 1, day + 1}
    }


def _without_weekends(
    off: dict[date, str], days: Mapping[date, float], weekend: frozenset[int]
) -> tuple[dict[date, str], set[date]]:
    """A column that marks every day off says nothing by marking a Sunday, and much by not."""
    weekends = {day for day in days if day.weekday() in weekend}
    listed_only = len(off) == len(days)
    if listed_only or len(weekends) < 4 or len(weekends & set(off)) < 0.75 * len(weekends):
        return off, set()
    return {day: text for day, text in off.items() if day not in weekends}, weekends - set(off)


def _from_codes(
    name: str, codes: Mapping[date, float], weekend: frozenset[int], journal: Journal
) -> tuple[dict[date, str], set[date]]:
    """Codes mean what the weekdays that usually carry them mean; any other is a holiday."""
    if len(codes) < SHORTEST:
        journal.alert(f"{quoted(name)} covers too few days to show what its codes mean; left out.")
        return {}, set()
    work: set[float] = set()
    rest: set[float] = set()
    for weekday in range(7):
        usual = Counter(code for day, code in codes.items() if day.weekday() == weekday)
        (rest if weekday in weekend else work).update(code for code, _ in usual.most_common(1))
    off = {
        day: ""
        for day, code in codes.items()
        if code not in work and (code not in rest or day.weekday() not in weekend)
    }
    return off, {
        day for day, code in codes.items() if day.weekday() in weekend and code in work - rest
    }


def _carried_over(
    holidays: Mapping[date, str], first: date, last: date, years: range, journal: Journal
) -> dict[date, str]:
    """Past the column's end: dates that were holidays in each of at least two earlier years."""
    carried: dict[date, str] = {}
    for day, name in {(d.month, d.day): (d, n) for d, n in holidays.items()}.values():
        if (day.month, day.day) != (2, 29):
            dates = [day.replace(year=year) for year in range(first.year, years.stop)]
            seen = [each in holidays for each in dates if first <= each <= last]
            if len(seen) >= 2 and all(seen):
                carried |= {each: name for each in dates if each > last}
    journal.note(
        f"After {last}, the only holidays known are dates that were holidays in every earlier year."
        if carried
        else f"No holidays are known after {last}.",
        "country",
    )
    return carried
