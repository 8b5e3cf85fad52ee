"""What surrounds every page: the logo, the choice of study, and plain errors."""

import logging
from collections.abc import Mapping, Sequence
from functools import cache
from typing import Any

import streamlit as st

from forecasting.core.errors import LoadscopeError, explain
from forecasting.dashboard import jobs, state, study_picker
from forecasting.dashboard.display import ASSETS, plain
from forecasting.dashboard.server import warm_up
from forecasting.dashboard.workspace import Workspace


def show(groups: Mapping[str, Sequence[Any]]) -> None:
    """The menu of these groups of pages, the sidebar, and the chosen page."""
    # The icon comes first, or the menu would fetch the page's own from Google.
    st.set_page_config(page_icon=_asset("icon.svg"), layout="wide")
    page = st.navigation(groups, position="top")
    st.set_page_config(page_title=f"{page.title} · Loadscope")
    workspace = state.open_workspace()
    if "page" not in st.session_state:
        _resume(workspace, page.url_path)
    st.session_state["page"] = page.url_path
    study_picker.refresh()
    _show_messages()
    jobs.shared_scheduler().greet(state.user(), state.session())
    st.logo(_asset("logo.svg"), size="large")
    with st.sidebar:
        study_picker.show()
    shown = state.study_id(), state.study().revision
    try:
        page.run()
    except LoadscopeError as error:
        st.warning(plain(error), icon=":material/info:")
    if (state.study_id(), state.study().revision) != shown:  # the sidebar and the URL must follow
        st.rerun()
    warm_up.start(jobs.shared_scheduler().pool, jobs.shared_scheduler().is_idle)


def show_error(error: Exception) -> bool:
    """One plain line in place of a traceback, which goes to the log."""
    if not isinstance(error, LoadscopeError):
        logging.getLogger(__name__).error("A page failed.", exc_info=error)
    st.error(plain(explain(error)), icon=":material/error:")
    return True


def _resume(workspace: Workspace, landing: str) -> None:
    """A new tab gets back the other pages' controls. For its own page, the URL decides."""
    for page, moved in list(workspace.controls.items()):
        if page != landing:
            st.session_state.update({k: v for k, v in moved.items() if k not in st.query_params})
    state.library().greet(state.visitor())


def _show_messages() -> None:
    for text, is_error in st.session_state.pop("messages", ()):
        icon = ":material/error:" if is_error else ":material/check:"
        st.toast(plain(text), icon=icon, duration="infinite" if is_error else "long")


@cache
def _asset(name: str) -> str:
    return (ASSETS / name).read_text(encoding="utf-8")
