"""Whose page this is, and which study it shows. Pages change a study only through here."""

import secrets
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache

import streamlit as st
from streamlit.runtime.scriptrunner import get_script_run_ctx

from forecasting.core.errors import LoadscopeError
from forecasting.dashboard.server.access import configured_access
from forecasting.dashboard.workspace import Workspace, Workspaces
from forecasting.data.dataset import Dataset
from forecasting.data.samples import SAMPLES
from forecasting.evaluation.plan import usual_first_test_day
from forecasting.study.file import StudyFile
from forecasting.study.folder import Visitor, usual_folder
from forecasting.study.library import Library, Listed
from forecasting.study.samples import copy_of_sample, sample_study
from forecasting.study.study import Study

SAMPLE = "sample/"  # starts the id of a sample; no study in the folder can have such an id
FIRST_SAMPLE = f"{SAMPLE}victoria"

_WORKSPACES = Workspaces()


@cache
def library() -> Library:
    return Library(usual_folder())


def session() -> str:
    """Names this browser tab, until it is refreshed."""
    context = get_script_run_ctx()
    return context.session_id if context else ""


def visitor() -> Visitor:
    """This browser. A page run without the gate, as in a test, is a visitor of its own."""
    if "visitor" not in st.session_state:
        known = configured_access().visitor(st.context.cookies)
        st.session_state["visitor"] = known or Visitor(secrets.token_hex(16))
    return st.session_state["visitor"]


def user() -> str:
    return visitor().browser


def open_workspace() -> Workspace:
    """Fetch the workspace from the store, which counts as a use. Once a run is enough."""
    st.session_state["workspace"] = _WORKSPACES.open(user(), st.session_state.get("workspace"))
    return st.session_state["workspace"]


def workspace() -> Workspace:
    return st.session_state.get("workspace") or open_workspace()


def page() -> str:
    """The path of the page that is showing; empty for Home."""
    return st.session_state.get("page", "")


def studies() -> list[Listed]:
    return library().studies(visitor())


def study_id() -> str:
    """Each tab has its own, so that a change goes to the study that the user is looking at."""
    return st.session_state.get("study id", FIRST_SAMPLE)


def sample() -> str | None:
    """The name of the sample that is open, if it is one."""
    return study_id().removeprefix(SAMPLE) if study_id().startswith(SAMPLE) else None


def file() -> StudyFile:
    return library().file(visitor(), study_id())


def open_study(id: str) -> None:
    """Show this study as it now is. If it cannot be opened, the one that was open stays."""
    name = id.removeprefix(SAMPLE)
    is_sample = id.startswith(SAMPLE) and name in SAMPLES
    opened = sample_study(name) if is_sample else library().file(visitor(), id).read()
    if id != st.session_state.get("study id"):
        workspace().study = id
    st.session_state.update({"study id": id, "study": _on_series(opened)})


def open_series(name: str) -> None:
    """Work on another series of the open study. Like the study, it is this tab's own choice."""
    st.session_state["series"] = workspace().series = name
    st.session_state["study"] = _on_series(study())


def _on_series(opened: Study) -> Study:
    """A new tab takes the series that its address or its browser had."""
    if "series" not in st.session_state:
        st.session_state["series"] = st.query_params.get("series") or workspace().series
    name = st.session_state["series"]
    return opened.on(name) if name in opened.series else opened


def study() -> Study:
    """As it was when this run began, or when this tab last changed it."""
    if "study" not in st.session_state:
        open_study(study_id())
    return st.session_state["study"]


def dataset() -> Dataset:
    return study().data


def whole_study() -> Study:
    """For a copy or a download: the study as it now is, or a sample with its file."""
    return copy_of_sample(name) if (name := sample()) else file().read()


def add(new: Study) -> None:
    open_study(library().add(visitor(), new))


def change(how: Callable[[Study], Study], action: str | None) -> None:
    """Save a change to the open study at once. A sample is copied first."""
    if sample():
        copy = _on_series(whole_study())
        how(copy)  # a change that is refused makes no copy
        add(copy)
        tell(f"A sample never changes, so this is now your study “{study().name}”.")
    changed = file().update(lambda study: how(_on_series(study)), action).study
    st.session_state["study"] = _on_series(changed)


def change_or_tell(how: Callable[[Study], Study], action: str) -> None:
    """`change`, for a control's callback."""
    with telling_errors():
        change(how, action)


def tell(text: str, *, is_error: bool = False) -> None:
    """A message for the top of the page's next run."""
    st.session_state.setdefault("messages", []).append((text, is_error))


@contextmanager
def telling_errors() -> Iterator[None]:
    """For a control's callback, which runs before there is a page to show an error on."""
    try:
        yield
    except LoadscopeError as error:
        tell(str(error), is_error=True)


def first_test_day(data: Dataset) -> int:
    """The number of the day on which the test period starts: Compare's, if that is earlier."""
    usual = usual_first_test_day(data)
    kept = study().comparison
    start = st.session_state.get(f"first test day of {study_id()}", kept and kept.plan.start)
    return min(usual, max((start - data.first_day).days, 1)) if start else usual


def note_first_test_day(data: Dataset, day: int) -> None:
    st.session_state[f"first test day of {study_id()}"] = data.time(day * data.slots).date()
