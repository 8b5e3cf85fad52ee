"""Renaming, copying, downloading and deleting the open study, and its list of changes."""

import re
from functools import partial

import pandas as pd
import streamlit as st

from forecasting.dashboard import state, study_picker, widgets
from forecasting.dashboard.display import grid_height, plain
from forecasting.study.choosing import LONGEST_NAME
from forecasting.study.file import SUFFIX, to_bytes
from forecasting.study.library import GUEST_BYTES, GUEST_LIFETIME, GUEST_STUDIES
from forecasting.study.samples import copy_of_sample


def buttons() -> None:
    name, id = state.study().name, state.study_id()
    with st.container(horizontal=True, width="content"):
        key = f"name-{id}-{name}"
        with widgets.popover_form("Rename", key="rename", closes_on=key):
            st.text_input("Name", name, max_chars=LONGEST_NAME, key=key)
            st.form_submit_button("Save the name", on_click=_rename, args=[key], type="primary")
        st.button("Copy", icon=":material/content_copy:", on_click=_copy)
        download("Download")
        if not state.sample():
            with st.popover("Delete", icon=":material/delete:", key=f"delete-{id}"):
                st.markdown(plain(f"Delete “{name}” and its track record? This cannot be undone."))
                st.button("Delete for ever", on_click=_delete, args=[id], type="primary")


def file_name() -> str:
    return (re.sub(r"\W+", "-", state.study().name).strip("-").lower() or "load") + SUFFIX


def download(label: str) -> None:
    """The file is made on the click, so it holds every change up to then."""
    read = partial(copy_of_sample, name) if (name := state.sample()) else state.file().read
    icon = ":material/download:"
    st.download_button(label, lambda: to_bytes(read()), file_name(), on_click="ignore", icon=icon)


def storage_sentence() -> str:
    if state.visitor().is_guest:
        own = [each for each in state.studies() if each.is_a_guests]
        return (
            f"You have {len(own)} of {GUEST_STUDIES} studies, in "
            f"{sum(each.size for each in own) / 2**20:.0f} of {GUEST_BYTES >> 20} MB. They are "
            f"deleted {GUEST_LIFETIME.days} days after your last visit, so download any to keep."
        )
    kept = "A sample never changes: any change makes a copy."
    if not state.sample():
        kept = f"Every change is saved at once, in {state.file().path}."
    others = " To see studies made in the shell, open the link that Loadscope printed at its start."
    return kept + others * (not state.visitor().is_owner)


def changes() -> None:
    history = [] if state.sample() else state.file().history()
    if len(history) < 2:
        return
    with st.container(horizontal=True, vertical_alignment="center"):
        st.subheader("Changes", anchor=False)
        study_picker.undo_button(history[0], key="undo-last", label="Undo the last")
    rows = [(f"{revision.time:%d %b %Y %H:%M}", revision.action) for revision in history]
    table = pd.DataFrame(rows, columns=["Time (UTC)", "Change"])
    st.dataframe(table, hide_index=True, height=grid_height(len(rows), most=250), alt="Changes")


def _rename(key: str) -> None:
    name = st.session_state[key]
    state.change_or_tell(lambda study: study.with_name(name), "Rename")


def _copy() -> None:
    with state.telling_errors():
        state.add(state.whole_study())
        state.tell(f"You are now working on the copy, “{state.study().name}”.")


def _delete(id: str) -> None:
    with state.telling_errors():
        name = state.study().name
        state.library().delete(state.visitor(), id)
        state.open_study(next((each.id for each in state.studies()), state.FIRST_SAMPLE))
        state.tell(f"Deleted “{name}”.")
