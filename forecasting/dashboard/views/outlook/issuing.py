"""Issuing the forecast that is shown, with or without a manual edit."""

from dataclasses import replace

import streamlit as st

from forecasting.core.text import with_unit
from forecasting.dashboard import state, widgets
from forecasting.dashboard.display import plain
from forecasting.outlook.outlook import Outlook
from forecasting.outlook.scenario import Scenario
from forecasting.reports.forecast.wording import issue_sentence
from forecasting.study.morning import issuing
from forecasting.study.study import Study


def as_issued(study: Study, outlook: Outlook) -> Outlook:
    """With the edit that it was last issued with, so that page, report and file agree."""
    issued = study.last_issued(outlook)
    return (
        replace(outlook, edit=issued.edit) if issued and issued.has_model_of(outlook) else outlook
    )


def show(study: Study, outlook: Outlook) -> None:
    """Whether this forecast has been issued, and the buttons that do it."""
    if outlook.request.day:
        return
    issued = study.last_issued(outlook)
    is_current = bool(issued and issued.has_model_of(outlook))
    is_edited = bool(is_current and issued and issued.edit.any())
    st.button(
        "Issue without the edit" if is_edited else "Issue",
        icon=":material/send:",
        on_click=_issue,
        args=[outlook, False],
        disabled=is_current and not is_edited,
        type="secondary" if is_current else "primary",
        help="Keep the model's forecast in the track record, to be scored when its load arrives.",
        key="issue",
    )
    with widgets.popover_form("Edit and issue", key="edit", closes_on=len(study.issued)):
        st.text_input("Hours", "17-20", key="edit.hours", help="Such as 17-20, or 7-9, 17:30-20")
        label = plain(with_unit("Load to add", study.data.unit))
        st.number_input(label, value=0.0, format="%g", key="edit.load", help="Negative takes away.")
        st.text_input("Reason", key="edit.reason", max_chars=200)
        st.form_submit_button("Issue with this edit", on_click=_issue, args=[outlook, True])
    reconciled = " It is reconciled with the other series." * bool(outlook.reconciled)
    st.caption(plain(issue_sentence(issued, outlook) + reconciled))


def _issue(outlook: Outlook, is_edited: bool) -> None:
    typed = st.session_state
    with state.telling_errors():
        edit = (
            dict.fromkeys(typed["edit.hours"].split(","), typed["edit.load"]) if is_edited else {}
        )
        made = outlook.edited(Scenario().changed({"edit": edit}).edit)
        reason = typed["edit.reason"] if is_edited else ""
        state.change(lambda study: study.with_outlook(made, reason), issuing(made))
