"""The open study: what it holds, how its forecasts have done, and what has changed."""

import pandas as pd
import streamlit as st

from forecasting.dashboard import display, state
from forecasting.dashboard.views.compare.results import leaderboard
from forecasting.dashboard.views.data import upload
from forecasting.dashboard.views.outlook import parts
from forecasting.dashboard.views.studies import actions, every_series, missed
from forecasting.reports.forecast.outlook import track_record_chart
from forecasting.reports.forecast.wording import shown_scores, study_facts, with_error_unit

study = state.study()
upload.header("Studies", "A study keeps your data, choices, scenarios and issued forecasts.")

with st.container(border=True, gap="xsmall"):
    with st.container(horizontal=True, vertical_alignment="center"):
        st.subheader(display.plain(study.name), anchor=False)
        actions.buttons()
    st.caption(display.plain(actions.storage_sentence()))
parts.notices(f"{name} cannot run here. {why}" for name, why in study.missing.items())

facts, record = st.columns(2, gap="medium")
with facts:
    told = [fact for fact in study_facts(study).items() if fact[0] != "Digest"]  # for programs
    held = pd.DataFrame(told, columns=["Part", "Holds"])
    display.table(held, key="study", title="In this study", prose=True)
with record:
    if study.issued:
        display.chart(*track_record_chart(study), key="track-record", title="Issued forecasts")
    else:
        st.subheader("Issued forecasts", anchor=False)
        st.caption("None yet. An issued forecast is scored here once its load is added.")
        st.page_link("pages/outlook.py", label="Issue one on Outlook", icon=":material/send:")
if not study.scores.empty:
    sentence = "Each forecast as it was issued, day by day. Load known at issue is not scored."
    parts.table(
        shown_scores(study)[::-1],
        f"{sentence} The eye above the table shows more columns.",
        key="scores",
        title=with_error_unit("Scores", study.data.unit),
        folded=["hours", "edit reason", "issued at (UTC)"],
    )
    missed.show(study)
if study.is_fleet:
    every_series.show(study)
if study.backtest and study.backtest.finished:
    leaderboard(study.backtest, key="kept-leaderboard", title="Comparison of methods")
actions.changes()

display.how_it_works(
    """
    A study is one file, and nothing in it can run. It keeps your files as you gave them, so they
    can be read again in another way. It keeps your variants and scenarios, the last comparison,
    and each forecast as it was issued. Looking at a forecast does not issue it.

    Every change is saved at once, and the last 200 can be undone. The shell and Python can work on
    the same file at the same time, and this page then shows their changes.
    """
)
