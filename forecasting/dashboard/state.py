"""Whose page this is, and what they are working on."""

import secrets

import streamlit as st
from streamlit.runtime.scriptrunner import get_script_run_ctx

from forecasting.dashboard.server.gate import user_of
from forecasting.dashboard.workspace import Workspace, Workspaces
from forecasting.data.dataset import Dataset

TEST_DAYS = 28  # the last whole days, which exploring leaves alone unless asked

_WORKSPACES = Workspaces()


def session() -> str:
    """Names this browser tab, until it is refreshed."""
    context = get_script_run_ctx()
    return context.session_id if context else ""


def user() -> str:
    """Names this browser. A page run without the gate, as in a test, is a user of its own."""
    if "user" not in st.session_state:
        st.session_state["user"] = user_of(st.context.cookies) or secrets.token_hex()
    return st.session_state["user"]


def open_workspace() -> Workspace:
    """Fetch the workspace from the store, which counts as a use. Once a run is enough."""
    st.session_state["workspace"] = _WORKSPACES.open(user(), st.session_state.get("workspace"))
    return st.session_state["workspace"]


def workspace() -> Workspace:
    return st.session_state.get("workspace") or open_workspace()


def dataset() -> Dataset:
    return workspace().dataset


def page() -> str:
    """The path of the page that is showing; empty for Home."""
    return st.session_state.get("page", "")


def first_test_day(data: Dataset) -> int:
    """The number of the day on which the test period starts: Compare's, if that is earlier."""
    whole_days = data.end // data.slots
    usual = whole_days - min(TEST_DAYS, whole_days // 4)
    digest, compared = workspace().results.get("first test day", ("", usual))
    return min(usual, compared) if digest == data.digest else usual


def note_first_test_day(data: Dataset, day: int) -> None:
    workspace().results["first test day"] = (data.digest, day)
