"""What surrounds every page: the logo, the choice of data, and plain errors."""

from collections.abc import Mapping, Sequence
from functools import cache
from typing import Any

import streamlit as st

from forecasting.core.errors import LoadscopeError, explain
from forecasting.dashboard import jobs, state
from forecasting.dashboard.display import ASSETS, plain
from forecasting.dashboard.server import warm_up
from forecasting.dashboard.workspace import FIRST_SAMPLE, Workspace
from forecasting.data.dataset import Dataset
from forecasting.data.samples import SAMPLES

OWN = "own"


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
    jobs.shared_scheduler().greet(state.user(), state.session())
    st.logo(_asset("logo.svg"), size="large")
    st.html(f"<style>{_asset('frame.css')}</style>")
    with st.sidebar:
        with st.container(key="frame-script"):
            st.html(f"<script>{_asset('export.js')}</script>", unsafe_allow_javascript=True)
        _choose_data(workspace)
    described = workspace.dataset
    try:
        page.run()
    except LoadscopeError as error:
        st.warning(plain(error), icon=":material/info:")
    if workspace.dataset.digest != described.digest:  # the sidebar and the URL must follow
        st.rerun()
    warm_up.start(jobs.shared_scheduler().pool, jobs.shared_scheduler().is_idle)


def show_error(error: Exception) -> bool:
    """One plain line in place of a traceback, which Streamlit has written to the log."""
    st.error(plain(explain(error)), icon=":material/error:")
    return True


def _resume(workspace: Workspace, landing: str) -> None:
    """A new tab gets back the other pages' controls. For its own page, the URL decides."""
    for page, moved in list(workspace.controls.items()):
        if page != landing:
            st.session_state.update({k: v for k, v in moved.items() if k not in st.query_params})
    if st.query_params.get("sample") in SAMPLES:
        workspace.sample = st.query_params["sample"]


def _choose_data(workspace: Workspace) -> None:
    def switch() -> None:
        chosen = st.session_state["source"]
        workspace.sample = None if chosen == OWN else chosen

    names = {name: f"Sample: {sample.title}" for name, sample in SAMPLES.items()}
    if workspace.own:
        names[OWN] = f"Yours: {workspace.own.name}"
    st.session_state["source"] = workspace.sample or OWN
    st.selectbox("Data", names, format_func=names.__getitem__, key="source", on_change=switch)
    st.caption(plain(_describe(workspace.dataset)))
    linked = None if workspace.sample == FIRST_SAMPLE else workspace.sample
    if linked is None and "sample" in st.query_params:
        del st.query_params["sample"]
    elif linked and st.query_params.get("sample") != linked:
        st.query_params["sample"] = linked


def _describe(data: Dataset) -> str:
    minutes = 1440 // data.slots
    step = {60: "hourly", 1440: "daily"}.get(minutes, f"every {minutes} min")
    return f"{data.first_day:%d %b %Y} to {data.time(data.end - 1):%d %b %Y}, {step}"


@cache
def _asset(name: str) -> str:
    return (ASSETS / name).read_text(encoding="utf-8")
