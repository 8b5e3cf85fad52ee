"""The Data page's controls. Each changes one file option, and the files are read again."""

import re
from collections.abc import Callable, Mapping, Sequence
from datetime import date, datetime, time, timedelta
from functools import cache
from typing import Any
from zoneinfo import available_timezones

import streamlit as st

from forecasting.dashboard.display import plain
from forecasting.dashboard.views.data import data_draft
from forecasting.dashboard.views.data.data_draft import Draft
from forecasting.data.dataset import Dataset
from forecasting.data.read_options import LISTS
from forecasting.data.reading import Question, Upload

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


def uploader(label: str, take: Callable[[list[Upload]], None], *, key: str) -> None:
    """A place to drop files, which empties once `take` has had them."""
    turn = st.session_state.setdefault(f"turn-{key}", 0)

    def receive() -> None:
        if files := st.session_state[f"{key}-{turn}"]:
            st.session_state[f"turn-{key}"] += 1
            take([Upload(file.name, file.getvalue()) for file in files])

    with st.container(key=key):
        st.file_uploader(label, accept_multiple_files=True, key=f"{key}-{turn}", on_change=receive)


def without_options(sentence: str) -> str:
    """A note for the page, where a control stands for each of the shell's options."""

    def control(option: re.Match[str]) -> str:
        label = LABELS.get(option[1].replace("-", "_"))
        return f"“{label}”" if label else option[0]

    return re.sub(r"--([a-z-]+)", control, re.sub(r" \(--[a-z-]+\)", "", sentence))


def problem(draft: Draft) -> None:
    """Ask the question that stopped the reading, or say what is wrong."""
    error = draft.problem
    if isinstance(error, Question):
        st.warning(plain(error.doubt), icon=":material/help:")
        answers = error.answers or _answers(error.option)
        _menu(error.option, answers, None, "Choose one", "data-answer")
    else:
        st.error(plain(without_options(str(error))), icon=":material/error:")
    st.button("Keep the data already in use", on_click=data_draft.give_up, key="data-give-up")


def choices(draft: Draft) -> None:
    """Every file option. One left as proposed shows what was made of it."""
    contents, reading = draft.contents, draft.reading
    data = reading.dataset if reading else None
    if len(contents.sheets) > 1:
        _one(draft, "sheet", contents.sheets)
    if len(contents.series) > 1:
        _one(draft, "series", contents.series)
    _one(draft, "load", contents.measured or contents.columns)
    if data and (data.factors or data.rivals):
        known = [name for name, factor in data.factors.items() if factor.known_ahead]
        help = "Only these may be used on the day that is forecast."
        _several("known", [*data.factors, *data.rivals], known, help=help)
    _one(draft, "unit")
    if data and any(factor.unit in ("°C", "°F") for factor in data.factors.values()):
        _one(draft, "temperature_unit")
    _one(draft, "timezone")
    _one(draft, "country")
    stopped = not isinstance(draft.problem, Question | None)
    with st.expander("More choices", expanded=stopped, key="data-more"):
        time = draft.options.time or [
            n for n in (reading.time if reading else ()) if n in contents.columns
        ]
        _several("time", contents.columns, time)
        for option in MORE:
            _one(draft, option)
        _several("ignore", contents.columns, draft.options.ignore)
        if data:
            _several("rivals", [*data.factors, *data.rivals], [*data.rivals])


def files(draft: Draft) -> None:
    for position, file in enumerate(draft.files[:50]):
        with st.container(horizontal=True, vertical_alignment="center"):
            st.text(file.name, width="stretch")
            if len(draft.files) > 1:
                key = f"data-remove-{position}"
                st.button("Remove", key=key, on_click=data_draft.remove, args=(position,))
    label = "Add weather or newer rows. Where files overlap, the later one wins."
    uploader(label, data_draft.add, key="data-add")


def exclusions(draft: Draft, data: Dataset) -> None:
    spans = draft.options.exclude
    for span in spans:
        with st.container(horizontal=True, vertical_alignment="center"):
            st.text(f"{span[0]:%Y-%m-%d %H:%M} until {span[1]:%Y-%m-%d %H:%M}", width="stretch")
            rest = {"exclude": [other for other in spans if other != span]}
            st.button(
                "Restore", key=f"data-restore-{span}", on_click=data_draft.change, kwargs=rest
            )

    def exclude() -> None:
        first, last = sorted(st.session_state[_day_key(data, end)] for end in ("from", "to"))
        span = datetime.combine(first, time()), datetime.combine(last + timedelta(1), time())
        data_draft.change(exclude=list(dict.fromkeys([*spans, span])))

    with st.form("data-exclude", border=False), _row():
        _day("First day", data, "from")
        _day("Last day", data, "to")
        st.form_submit_button("Exclude", on_click=exclude)
    st.caption("Excluded load is filled for the methods and never scored. Its values are kept.")


def holidays(draft: Draft, data: Dataset) -> None:
    options = draft.options

    def mark(into: str) -> None:
        day = st.session_state[_day_key(data, "day")]
        edits = {name: set(getattr(options, name)) - {day} for name in ("holidays", "workdays")}
        data_draft.change(
            **{name: sorted(days | {day} if name == into else days) for name, days in edits.items()}
        )

    with st.form("data-holiday", border=False), _row():
        _day("Day", data, "day")
        st.form_submit_button("Make a holiday", on_click=mark, args=("holidays",))
        st.form_submit_button("Make a workday", on_click=mark, args=("workdays",))
    if options.holidays or options.workdays:
        undone = {"holidays": (), "workdays": ()}
        st.button("Undo my changes", on_click=data_draft.change, kwargs=undone, type="tertiary")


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


def _one(draft: Draft, option: str, answers: Sequence[Any] | None = None) -> None:
    proposed = draft.reading and getattr(draft.reading.options, option)
    chosen = getattr(draft.options, option)
    unset = "Not set" if option in ("unit", "country", "timezone") else "As proposed"
    unset = f"Proposed: {proposed}" if proposed and not chosen else unset
    _menu(option, _answers(option) if answers is None else answers, chosen, unset, f"data-{option}")


def _menu(option: str, answers: Sequence[Any], chosen: Any, unset: str, key: str) -> None:
    """No choice is an entry of its own: in a menu that can be empty, Escape would undo a choice."""

    def change() -> None:
        value = st.session_state[key] or None
        data_draft.change(**{option: [value] if value and option in LISTS else value})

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
        on_change=lambda: data_draft.change(**{option: st.session_state[key]}),
        **options,
    )
