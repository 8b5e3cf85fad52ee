"""The one uploader, for history, weather, new rows or a study, and the questions that it asks."""

from collections.abc import Callable
from typing import Any

import streamlit as st

from forecasting.dashboard import display, state
from forecasting.dashboard.display import plain
from forecasting.dashboard.views.data import drafts, questions
from forecasting.dashboard.workspace import Draft
from forecasting.data.read_options import ALL_SERIES
from forecasting.data.reading import Question, Upload
from forecasting.study.misfits import Misfit

LABEL = "Drop load, new rows, weather or a study"


def drop_zone(
    label: str, take: Callable[[list[Upload]], None], *, key: str, **options: Any
) -> None:
    """A place to drop files, which empties once `take` has had them."""
    turn = st.session_state.setdefault(f"turn-{key}", 0)

    def receive() -> None:
        if files := st.session_state[f"{key}-{turn}"]:
            st.session_state[f"turn-{key}"] += 1
            take([Upload(file.name, file.getvalue()) for file in files])

    with st.container(key=key):
        st.file_uploader(
            label, accept_multiple_files=True, key=f"{key}-{turn}", on_change=receive, **options
        )


def uploader(label: str = LABEL) -> None:
    help = (
        "CSV, Excel, JSON, Parquet or zip, one or several. Where times overlap, the new value wins."
    )
    drop_zone(label, drafts.receive, key="upload", help=help)


def header(title: str, lead: str) -> None:
    """The top of a page with the uploader beside its title, and what the last upload did."""
    words, drop = st.columns([3, 2], gap="medium", vertical_alignment="center")
    with words:
        display.header(title, lead)
    with drop:
        uploader()
    outcome()


def outcome() -> None:
    """What the last upload did, or the question that holds it up."""
    with st.container(key="upload-outcome"):
        if draft := drafts.waiting():
            _ask(draft)
        elif notes := drafts.report():
            st.success(plain(" ".join(map(questions.worded, notes))))
            if state.study().is_fleet and state.page() != "fleet":
                st.page_link("pages/fleet.py", label="See every series", icon=":material/lan:")


def _may_be_fleet(draft: Draft, question: Question) -> bool:
    is_new = draft.adds is False and draft.options.get("series") != ALL_SERIES
    return is_new and question.option in ("load", "series", "sheet") and len(question.answers) > 1


def _all_series() -> None:
    st.button(
        "Take every series, as one study",
        icon=":material/lan:",
        type="primary",
        on_click=drafts.change,
        kwargs={"series": ALL_SERIES},
    )


def _ask(draft: Draft) -> None:
    problem, name = draft.problem, state.study().name
    if problem is None:
        files = ", ".join(file.name for file in draft.files[:5])
        st.warning(plain(f"Add {files} to “{name}”, or start a new study?"), icon=":material/help:")
    elif isinstance(problem, Misfit):
        st.warning(plain(f"{problem.doubt} Nothing was added to “{name}”."), icon=":material/help:")
    elif isinstance(problem, Question):
        questions.ask(problem, beside=_all_series if _may_be_fleet(draft, problem) else None)
    else:
        st.error(plain(questions.worded(problem)), icon=":material/error:")
    with st.container(horizontal=True, vertical_alignment="center"):
        if problem is None:
            st.button("Add to this study", on_click=drafts.decide, kwargs={"adds": True})
        if isinstance(problem, Misfit):
            st.button("The rows are right: add them", on_click=drafts.accept, args=[problem.kind])
        if draft.files and draft.adds is not False:
            st.button("Start a new study", on_click=drafts.decide, kwargs={"adds": False})
        st.button("Cancel", on_click=drafts.give_up, key="data-give-up")
        if problem and draft.files and state.page() != "data":
            st.page_link("pages/data.py", label="Change how they are read", icon=":material/tune:")
