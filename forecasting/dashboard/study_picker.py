"""The top of the sidebar: which study is open, Undo, and a watch for others' changes."""

from collections import Counter
from collections.abc import Iterator

import streamlit as st

from forecasting.core.errors import LoadscopeError
from forecasting.dashboard import state
from forecasting.dashboard.display import plain
from forecasting.dashboard.widgets import mirror
from forecasting.data.dataset import Dataset
from forecasting.data.samples import SAMPLES
from forecasting.study.library import GUEST_LIFETIME, GUESTS
from forecasting.study.store import Revision

WATCH_SECONDS = 3


def refresh() -> None:
    """Read the open study again. A new tab opens the one that its address or its browser had."""
    for id in _candidates():
        try:
            return state.open_study(id)
        except LoadscopeError as error:
            state.tell(str(error), is_error=True)
    return None


def switch(id: str) -> None:
    with state.telling_errors():
        state.open_study(id)


def show() -> None:
    listed = state.studies()
    counts = Counter(each.name for each in listed)
    names = {s.id: s.name if counts[s.name] == 1 else f"{s.name} ({s.id})" for s in listed}
    names |= {state.SAMPLE + name: f"Sample: {sample.title}" for name, sample in SAMPLES.items()}
    names.setdefault(state.study_id(), state.study().name)
    mirror(
        st.selectbox,
        "Study",
        names,
        key="source",
        shown=state.study_id(),
        save=switch,
        format_func=names.__getitem__,
    )
    with st.empty():
        if (study := state.study()).is_fleet:
            mirror(
                st.selectbox,
                "Series",
                list(study.series),
                key="series-chooser",
                shown=study.data.name,
                save=state.open_series,
            )
    with st.container(gap=None):
        st.caption(plain(_describe(state.dataset())))
        if not state.sample():
            _own_study()
    _link()


def undo_button(latest: Revision, *, key: str, label: str = "Undo") -> None:
    def undo() -> None:
        with state.telling_errors():
            state.tell(f"Undone: {state.file().undo(latest.id).action}.")

    help = plain(f"Take back: {latest.action}")
    st.button(label, icon=":material/undo:", on_click=undo, help=help, type="tertiary", key=key)


def _own_study() -> None:
    if state.study_id().startswith(f"{GUESTS}/") and state.visitor().is_guest:
        st.caption(f"Kept for {GUEST_LIFETIME.days} days after your last visit")
    history = state.file().history(2)
    if len(history) > 1:
        undo_button(history[0], key="undo")
    _watch(state.study().revision)


@st.fragment(run_every=WATCH_SECONDS)
def _watch(shown: str) -> None:
    """Draw the page again when the shell, or another tab, has changed the study."""
    try:
        is_stale = any(revision.id != shown for revision in state.file().history(1))
    except LoadscopeError:
        is_stale = True
    if is_stale:
        st.rerun()


def _candidates() -> Iterator[str]:
    if "study id" in st.session_state:
        yield state.study_id()
    elif st.query_params.get("sample") in SAMPLES:
        yield state.SAMPLE + st.query_params["sample"]
    elif id := st.query_params.get("study") or state.workspace().study:
        yield id
    own = [s for s in state.studies() if s.maker == state.user() or not s.is_a_guests]
    yield from (each.id for each in sorted(own, key=lambda each: -each.modified)[:1])
    yield state.FIRST_SAMPLE


def _link() -> None:
    """The address names what is open, so that this tab finds it again after a restart."""
    is_usual = state.study_id() == state.FIRST_SAMPLE and not state.studies()
    linked = {"study": state.study_id()}
    if name := state.sample():
        linked = {} if is_usual else {"sample": name}
    if state.study().is_fleet:
        linked["series"] = state.dataset().name
    for key in ("sample", "study", "series"):
        if key not in linked and key in st.query_params:
            del st.query_params[key]
        elif key in linked and st.query_params.get(key) != linked[key]:
            st.query_params[key] = linked[key]


def _describe(data: Dataset) -> str:
    minutes = 1440 // data.slots
    step = {60: "hourly", 1440: "daily"}.get(minutes, f"every {minutes} min")
    return f"{data.first_day:%d %b %Y} to {data.time(data.end - 1):%d %b %Y}, {step}"
