"""The Data page's controls. Each changes one file option, and the files are read again."""

from collections.abc import Mapping, Sequence
from datetime import date, datetime, time, timedelta
from functools import cache
from typing import Any
from zoneinfo import available_timezones

import streamlit as st

from forecasting.dashboard import state
from forecasting.dashboard.views.data import drafts
from forecasting.dashboard.views.data.first_files import CurrentReading
from forecasting.dashboard.widgets import mirror
from forecasting.data.countries import places
from forecasting.data.dataset import Dataset
from forecasting.data.read_options import ALL_SERIES, FILE_OPTIONS, LISTS
from forecasting.data.reading import Question
from forecasting.data.reading.tables.issue_column import NO_COLUMN
from forecasting.study.sources import names_in
from forecasting.study.study import Study

MOST_FILES = 50
TYPED = ("UNIT", "PLACE", "ENCODING", "ZONE")  # values that may be typed as well as chosen
MORE = (
    "dates", "decimal", "stamps", "step", "meter", "file_unit", "encoding", "file_timezone",
    "weather_timezone", "weather_shift",
)  # fmt: skip


def answer(asked: Question, key: str, *, is_other: bool) -> None:
    """A menu of a question's answers, or of all others beside those that have buttons."""
    answers = _answers(asked.option) if is_other else asked.answers or _answers(asked.option)
    _menu(asked.option, answers, None, "Another" if is_other else "Choose one", key, asked.meanings)


def choices(current: CurrentReading) -> None:
    """Every file option. One left as proposed shows what was made of it."""
    contents, data = current.how_read.contents, current.data
    is_fleet = current.options.series == ALL_SERIES
    if is_fleet:
        st.caption("These choices hold for every series.")
    if len(contents.sheets) > 1 and not is_fleet:
        _one(current, "sheet", contents.sheets)
    if len(contents.series) > 1 and not is_fleet:
        _one(current, "series", [*contents.series, ALL_SERIES])
    # In a wide table, choosing a load would drop the other series.
    if contents.previews and not (is_fleet and data and not contents.series):
        _one(current, "load", contents.measured or contents.columns)
    if data and (data.factors or data.rivals):
        known = [name for name, factor in data.factors.items() if factor.known_ahead]
        help = "Only these may be used on the day that is forecast."
        _several("known", [*data.factors, *data.rivals], known, help=help)
    _one(current, "unit")
    if data and any(factor.unit in ("°C", "°F") for factor in data.factors.values()):
        _one(current, "temperature_unit")
    _one(current, "timezone")
    regions = places(((data and data.calendar.country) or "").partition("-")[0])
    _menu("country", list(regions), current.options.country, "Not set", "data-country", regions)
    draft = drafts.waiting()
    stopped = bool(draft) and not isinstance(draft and draft.problem, Question | None)
    with st.expander("More choices", expanded=stopped, key="data-more"):
        time = current.options.time or [n for n in current.how_read.time if n in contents.columns]
        _several("time", contents.columns, time)
        _one(current, "issued", [*contents.columns, NO_COLUMN])
        for option in MORE:
            _one(current, option)
        _several("ignore", contents.columns, current.options.ignore)
        if data:
            _several("rivals", [*data.factors, *data.rivals], [*data.rivals])


def files(study: Study) -> None:
    """All that the study's data were made from, the latest first."""

    def remove(source: int, file: int, name: str) -> None:
        state.change_or_tell(lambda study: study.without_file(source, file), f"Remove {name}")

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


def exclusions(current: CurrentReading, data: Dataset) -> None:
    spans = current.options.exclude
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


def holidays(current: CurrentReading, data: Dataset) -> None:
    options = current.options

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
    declared = FILE_OPTIONS[option]
    if declared.takes == "ZONE":
        return sorted(available_timezones())
    return declared.choices


def _one(current: CurrentReading, option: str, answers: Sequence[Any] | None = None) -> None:
    proposed = current.data and getattr(current.data.options, option)
    chosen = getattr(current.options, option)
    unset = "Not set" if option in ("unit", "timezone") else "As proposed"
    unset = f"Proposed: {proposed}" if proposed and chosen is None else unset
    _menu(option, _answers(option) if answers is None else answers, chosen, unset, f"data-{option}")


def _menu(
    option: str,
    answers: Sequence[Any],
    chosen: Any,
    unset: str,
    key: str,
    meanings: Mapping[str, str] | None = None,
) -> None:
    """No choice is an entry of its own: in a menu that can be empty, Escape would undo a choice.

    That entry's value is its own words, so that the browser hears when they change.
    """

    def change(answer: Any) -> None:
        value = None if answer == unset else answer
        drafts.change(**{option: [value] if value and option in LISTS else value})

    named = meanings or {}
    declared = FILE_OPTIONS[option]
    chosen = unset if chosen is None else chosen
    mirror(
        st.selectbox,
        declared.label,
        list(dict.fromkeys([unset, *answers, chosen])),
        format_func=lambda answer: (
            f"{answer} · {named[answer]}" if answer in named else str(answer)
        ),
        key=key,
        accept_new_options=declared.takes in TYPED,
        shown=chosen,
        save=change,
        width=480,
    )


def _several(option: str, answers: Sequence[str], chosen: Sequence[str], **options: Any) -> None:
    mirror(
        st.multiselect,
        FILE_OPTIONS[option].label,
        list(dict.fromkeys([*answers, *chosen])),
        key=f"data-{option}",
        shown=list(chosen),
        save=lambda answers: drafts.change(**{option: answers}),
        placeholder="None",
        **options,
    )
