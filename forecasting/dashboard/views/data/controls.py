"""The Data page's controls. Each changes one file option, and the files are read again."""

import re
from collections.abc import Mapping, Sequence
from datetime import date, datetime, time, timedelta
from functools import cache
from typing import Any
from zoneinfo import available_timezones

import streamlit as st

from forecasting.dashboard import state
from forecasting.dashboard.display import plain
from forecasting.dashboard.views.data import drafts
from forecasting.dashboard.views.data.first_files import Subject
from forecasting.data.dataset import Dataset
from forecasting.data.read_options import LISTS
from forecasting.data.reading import Question
from forecasting.study.sources import names_in
from forecasting.study.study import Study

MOST_FILES = 50
ANSWERS: Mapping[str, Sequence[Any]] = {
    "unit": ("kW", "MW", "GW", "kWh", "MWh", "万kW"),
    "temperature_unit": ("C", "F"),
    "country": ("AU-VIC", "AU-NSW", "CN", "DE", "FR", "GB-ENG", "IN", "JP", "US"),
    "dates": ("day-first", "month-first", "year-first"),
    "decimal": ("point", "comma"),
    "stamps": ("start", "end"),
    "step": (1, 5, 10, 15, 20, 30, 60, 120, 180, 1440),
    "meter": ("power", "energy", "cumulative"),
    "encoding": ("utf-8", "utf-16", "gb18030", "big5", "cp932", "cp949", "cp1251", "cp1252"),
}
TYPED = ("unit", "country", "encoding", "timezone", "file_timezone", "weather_timezone")
MORE = {
    "dates": "Order of dates",
    "decimal": "Decimal mark",
    "stamps": "A stamp is its interval's",
    "step": "Step (minutes)",
    "meter": "Values are",
    "encoding": "Encoding",
    "file_timezone": "Clock of the load's stamps",
    "weather_timezone": "Clock of the weather files",
}
LABELS = {
    "sheet": "Sheet",
    "series": "Series",
    "load": "Load column",
    "known": "Known ahead",
    "unit": "Unit of load",
    "temperature_unit": "Temperature scale",
    "timezone": "Time zone",
    "country": "Public holidays",
    "time": "Time columns",
    "ignore": "Columns to leave out",
    "rivals": "Published forecasts",
    "holidays": "Holidays",
    "exclude": "Exclude",
    **MORE,
}


def without_options(sentence: str) -> str:
    """A note for the page, where a control stands for each of the shell's options."""

    def control(option: re.Match[str]) -> str:
        label = LABELS.get(option[1].replace("-", "_"))
        return f"“{label}”" if label else option[0]

    return re.sub(r"--([a-z-]+)", control, re.sub(r" \(--[a-z-]+\)", "", sentence))


def question(asked: Question) -> None:
    st.warning(plain(asked.doubt), icon=":material/help:")
    _menu(asked.option, asked.answers or _answers(asked.option), None, "Choose one", "data-answer")


def choices(subject: Subject) -> None:
    """Every file option. One left as proposed shows what was made of it."""
    contents, data = subject.account.contents, subject.data
    if len(contents.sheets) > 1:
        _one(subject, "sheet", contents.sheets)
    if len(contents.series) > 1:
        _one(subject, "series", contents.series)
    if contents.previews:
        _one(subject, "load", contents.measured or contents.columns)
    if data and (data.factors or data.rivals):
        known = [name for name, factor in data.factors.items() if factor.known_ahead]
        help = "Only these may be used on the day that is forecast."
        _several("known", [*data.factors, *data.rivals], known, help=help)
    _one(subject, "unit")
    if data and any(factor.unit in ("°C", "°F") for factor in data.factors.values()):
        _one(subject, "temperature_unit")
    _one(subject, "timezone")
    _one(subject, "country")
    draft = drafts.waiting()
    stopped = bool(draft) and not isinstance(draft and draft.problem, Question | None)
    with st.expander("More choices", expanded=stopped, key="data-more"):
        time = subject.options.time or [n for n in subject.account.time if n in contents.columns]
        _several("time", contents.columns, time)
        for option in MORE:
            _one(subject, option)
        _several("ignore", contents.columns, subject.options.ignore)
        if data:
            _several("rivals", [*data.factors, *data.rivals], [*data.rivals])


def files(study: Study) -> None:
    """All that the study's data were made from, the latest first."""

    def remove(source: int, file: int, name: str) -> None:
        with state.telling_errors():
            state.change(lambda study: study.without_file(source, file), f"Remove {name}")

    rows = [
        (source, file, name)
        for source, holder in enumerate(study.sources)
        for file, name in enumerate(names_in(holder))
    ]
    for source, file, name in rows[::-1][:MOST_FILES]:
        with st.container(horizontal=True, vertical_alignment="center"):
            st.text(name, width="stretch")
            if source or len(names_in(study.sources[0])) > 1:
                key = f"data-remove-{source}-{file}"
                st.button("Remove", key=key, on_click=remove, args=(source, file, name))
    st.caption("Where files overlap, the later one wins.")


def exclusions(subject: Subject, data: Dataset) -> None:
    spans = subject.options.exclude
    for span in spans:
        with st.container(horizontal=True, vertical_alignment="center"):
            st.text(f"{span[0]:%Y-%m-%d %H:%M} until {span[1]:%Y-%m-%d %H:%M}", width="stretch")
            rest = {"exclude": [other for other in spans if other != span]}
            st.button("Restore", key=f"data-restore-{span}", on_click=drafts.change, kwargs=rest)

    def exclude() -> None:
        first, last = sorted(st.session_state[_day_key(data, end)] for end in ("from", "to"))
        span = datetime.combine(first, time()), datetime.combine(last + timedelta(1), time())
        drafts.change(exclude=list(dict.fromkeys([*spans, span])))

    with st.form("data-exclude", border=False), _row():
        _day("First day", data, "from")
        _day("Last day", data, "to")
        st.form_submit_button("Exclude", on_click=exclude)
    st.caption("Excluded load is filled for the methods and never scored. Its values are kept.")


def holidays(subject: Subject, data: Dataset) -> None:
    options = subject.options

    def mark(into: str) -> None:
        day = st.session_state[_day_key(data, "day")]
        edits = {name: set(getattr(options, name)) - {day} for name in ("holidays", "workdays")}
        drafts.change(
            **{name: sorted(days | {day} if name == into else days) for name, days in edits.items()}
        )

    with st.form("data-holiday", border=False), _row():
        _day("Day", data, "day")
        st.form_submit_button("Make a holiday", on_click=mark, args=("holidays",))
        st.form_submit_button("Make a workday", on_click=mark, args=("workdays",))
    if options.holidays or options.workdays:
        undone = {"holidays": (), "workdays": ()}
        st.button("Undo my changes", on_click=drafts.change, kwargs=undone, type="tertiary")


def _row() -> Any:
    return st.container(horizontal=True, vertical_alignment="bottom")


def _day_key(data: Dataset, name: str) -> str:
    """Other data start on a day of their own."""
    return f"data-{name}-{data.first_day}"


def _day(label: str, data: Dataset, name: str) -> None:
    last, key = data.time(data.end - 1).date(), _day_key(data, name)
    st.date_input(label, last, date(1900, 1, 1), date(2200, 1, 1), key=key, format="YYYY-MM-DD")


@cache
def _answers(option: str) -> Sequence[Any]:
    return ANSWERS.get(option) or sorted(available_timezones())


def _one(subject: Subject, option: str, answers: Sequence[Any] | None = None) -> None:
    proposed = subject.data and getattr(subject.data.options, option)
    chosen = getattr(subject.options, option)
    unset = "Not set" if option in ("unit", "country", "timezone") else "As proposed"
    unset = f"Proposed: {proposed}" if proposed and not chosen else unset
    _menu(option, _answers(option) if answers is None else answers, chosen, unset, f"data-{option}")


def _menu(option: str, answers: Sequence[Any], chosen: Any, unset: str, key: str) -> None:
    """No choice is an entry of its own: in a menu that can be empty, Escape would undo a choice."""

    def change() -> None:
        value = st.session_state[key] or None
        drafts.change(**{option: [value] if value and option in LISTS else value})

    st.session_state[key] = chosen or ""
    st.selectbox(
        LABELS[option],
        list(dict.fromkeys(["", *answers, chosen or ""])),
        format_func=lambda answer: str(answer or unset),
        key=key,
        accept_new_options=option in TYPED,
        on_change=change,
        width=480,
    )


def _several(option: str, answers: Sequence[str], chosen: Sequence[str], **options: Any) -> None:
    key = f"data-{option}"
    st.session_state[key] = list(chosen)
    st.multiselect(
        LABELS[option],
        list(dict.fromkeys([*answers, *chosen])),
        key=key,
        placeholder="None",
        on_change=lambda: drafts.change(**{option: st.session_state[key]}),
        **options,
    )
