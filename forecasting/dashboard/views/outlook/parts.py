"""Controls and blocks that the Outlook, What-if and Studies pages share."""

from collections.abc import Callable, Iterable
from datetime import date
from typing import Any

import pandas as pd
import streamlit as st

from forecasting.core.errors import LoadscopeError
from forecasting.core.text import decimals, to_csv, with_unit
from forecasting.dashboard import display, outlook_state, state, widgets
from forecasting.data.dataset import DAY
from forecasting.data.reading import Question, ReadOptions, Upload
from forecasting.methods.schedule import horizon_steps
from forecasting.outlook.coverage import cover, known
from forecasting.outlook.outlook import Request, last_whole_day
from forecasting.outlook.risk import recent_peak
from forecasting.outlook.weather_error import TYPICAL_ERROR
from forecasting.reports.export.html import html_report
from forecasting.reports.export.workbook import workbook
from forecasting.study.briefing import Briefing
from forecasting.study.study import Study

LATEST, PAST = "Latest data", "A past day"
MOST_ANSWERS = 12
END_OF_DATA = "End of the data"


def past_day(study: Study, *, with_weather: bool = False) -> date | None:
    """The day to replay, or None to forecast from the latest data.

    A page that is about the weather opens on a past day if the data hold no forecast of it.
    """
    data = study.data
    lacking = with_weather and known(data) and list(cover(data, data.end, data.slots)) == [()]
    usual, key = (PAST, "what_if.from") if lacking else (LATEST, "outlook.from")
    if widgets.choice("Forecast", [LATEST, PAST], usual, key=key, buttons=True) == LATEST:
        return None
    last = last_whole_day(data)
    return widgets.day("Day", min(data.first_day + DAY, last), last, last, key="outlook.day")


def request(study: Study, day: date | None) -> Request:
    """Everything else about which forecast to make."""
    data, usual = study.data, study.request
    own = horizon_steps(usual.horizon, data.step) / data.slots
    horizons = {f"{days}d": days for days in range(1, 8) if days != own} | {usual.horizon: own}
    horizon = widgets.steps(
        "Days ahead",
        sorted(horizons, key=horizons.__getitem__),
        usual.horizon,
        key="outlook.horizon",
        format_func=lambda name: f"{horizons[name]:g}" if horizons[name] % 1 == 0 else name,
        help="Whole days, after the rest of today.",
    )
    hours = [f"{hour:02}:00" for hour in range(24)] if data.slots > 1 else []
    issued = widgets.choice(
        "Issued at",
        list(dict.fromkeys([END_OF_DATA, usual.issue_time or END_OF_DATA, *hours])),
        usual.issue_time,
        key="outlook.issued",
        help="Load after this time is not used. A past day is then issued the day before.",
    )
    uncertain = widgets.toggle(
        "Allow for weather error",
        usual.weather_error > 0,
        key="outlook.weather_error",
        help="Widens bands and risks by a typical error of the weather forecast.",
    )
    changes = {
        "day": day,
        "horizon": horizon,
        "issue_time": None if issued == END_OF_DATA else issued,
        "weather_error": (usual.weather_error or TYPICAL_ERROR) * uncertain,
    }
    return usual.changed(changes)


def limit(study: Study) -> float:
    usual = recent_peak(study.data) if study.limit is None else study.limit
    return widgets.number(
        display.plain(with_unit("Limit", study.data.unit)),
        usual,
        key="outlook.limit",
        step=float(f"{abs(usual) / 50 or 1:.0e}"),
        format="%.10g",
        help="A load that must not be passed. It starts at the last week's highest.",
    )


def notices(texts: Iterable[str]) -> None:
    with st.container():
        if lines := [display.plain(text) for text in texts]:
            st.warning("  \n".join(lines), icon=":material/info:")


def table(frame: pd.DataFrame, sentence: str, *, key: str, title: str = "") -> None:
    """Numbers are shown to the size of their column; the downloads keep every digit."""
    columns: dict[str, Any] = {}
    for name, column in frame.items():
        if column.dtype.kind == "M":
            pattern = "ddd D MMM YYYY" if name == "day" else "D MMM, HH:mm"
            columns[name] = st.column_config.DatetimeColumn(format=pattern)
        elif column.dtype.kind == "f":
            places = 0 if "chance" in name else decimals(column.abs().max())
            pattern = f"%{'+' * name.endswith('change')},.{places}f"
            columns[name] = st.column_config.NumberColumn(format=pattern)
    display.table(frame, sentence, key=key, title=title, column_config=columns)


def exports(briefing: Briefing) -> None:
    first = briefing.outlooks[0]
    name = f"outlook-{first.days[first.first_whole].date}" + "-synthetic" * first.data.synthetic
    files: dict[str, tuple[str, Callable[[], str | bytes]]] = {
        "Report": ("html", lambda: html_report(briefing)),
        "Excel workbook": ("xlsx", lambda: workbook(briefing)),
        "Forecast CSV": ("csv", lambda: to_csv(briefing.forecasts)),
    }
    with st.container(horizontal=True):
        for label, (suffix, content) in files.items():
            icon = ":material/download:"
            st.download_button(label, content, f"{name}.{suffix}", on_click="ignore", icon=icon)


def uploader(label: str, take: Callable[..., Iterable[str]], *, key: str, **options: Any) -> None:
    """A place to drop files, which empties once `take` has had them and shows what it said.

    Where reading them raises a question, each answer is a button, and reaches `take` by keyword.
    """
    turn = st.session_state.setdefault(f"turn-{key}", 0)

    def attempt(files: list[Upload], answers: dict[str, str]) -> None:
        said: str | LoadscopeError
        try:
            said, files = " ".join(take(files, **answers)), []
        except LoadscopeError as error:
            said = error.with_traceback(None)
        st.session_state[f"said-{key}"] = (state.dataset().digest, said, files, answers)

    def receive() -> None:
        if given := st.session_state[f"{key}-{turn}"]:
            st.session_state[f"turn-{key}"] += 1
            files = given if isinstance(given, list) else [given]
            attempt([Upload(file.name, file.getvalue()) for file in files], {})

    with st.container(key=key):
        st.file_uploader(label, key=f"{key}-{turn}", on_change=receive, **options)
        digest, said, files, answers = st.session_state.get(f"said-{key}", ("", "", [], {}))
        if digest != state.dataset().digest:
            return
        if isinstance(said, Question) and said.answers:
            st.warning(display.plain(said.doubt))
            with st.container(horizontal=True):
                for answer in said.answers[:MOST_ANSWERS]:
                    choice = (files, answers | {said.option: answer})
                    st.button(display.plain(answer), on_click=attempt, args=choice)
        else:
            (st.success if isinstance(said, str) else st.error)(display.plain(said))


def new_rows() -> None:
    def add(files: list[Upload], **answers: str) -> tuple[str, ...]:
        updated, addition = outlook_state.whole_study().with_rows(files, ReadOptions(**answers))
        outlook_state.work_on(updated)
        return addition.notes

    uploader(
        "Add new load, a weather forecast, or both",
        add,
        key="new-rows",
        accept_multiple_files=True,
        help="They are read as the first files were. Where times overlap, the new value wins.",
    )
