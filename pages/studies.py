"""Keep a piece of work in one file, and take it up again the next morning."""

import re

import pandas as pd
import streamlit as st

from forecasting.dashboard import display, outlook_state
from forecasting.dashboard.views.outlook import parts
from forecasting.data.reading import Upload
from forecasting.reports.forecast.outlook import track_record_chart
from forecasting.reports.forecast.wording import scores_sentence, study_facts
from forecasting.study.study import Study


def open_file(files: list[Upload]) -> list[str]:
    outlook_state.open_study(Study.from_bytes(files[0].content, files[0].name))
    return [f"Opened {files[0].name}."]


study = outlook_state.whole_study()
display.header("Studies", "Data, choices, scenarios and issued forecasts, kept in one file.")

opening, adding, saving = st.columns(3, border=True)
with opening:
    st.subheader("1. Open", anchor=False)
    parts.uploader("Open a study, or carry on with the data in use", open_file, key="open")
with adding:
    st.subheader("2. Add the morning's rows", anchor=False)
    parts.new_rows()
with saving:
    st.subheader("3. Forecast, then save", anchor=False)
    st.page_link("pages/outlook.py", label="See the outlook", icon=":material/wb_twilight:")
    name = re.sub(r"\W+", "-", study.data.name).strip("-").lower() or "load"
    st.download_button(
        "Save study",
        study.to_bytes,
        f"{name}.study",
        on_click="ignore",
        type="primary",
        icon=":material/save:",
    )
    st.caption("The forecast last seen on Outlook is kept in it, to be scored tomorrow.")

facts, record = st.columns([2, 3], gap="medium")
with facts:
    held = pd.DataFrame(study_facts(study).items(), columns=["Part", "Holds"])
    display.table(held, key="study", title="In this study", height="content")
with record:
    if study.bulletins:
        display.chart(*track_record_chart(study), key="track-record", title="Issued forecasts")
    else:
        st.subheader("Issued forecasts", anchor=False)
        st.caption(f"None yet: open Outlook to issue one. {scores_sentence(study)}")
if not study.scores.empty:
    newest_first, sentence = study.scores[::-1], "Each forecast as it was issued, day by day."
    parts.table(newest_first, sentence, key="scores", title="Scores")
if study.backtest and study.backtest.finished:
    board, title = study.backtest.leaderboard, "Comparison of methods"
    parts.table(board, study.backtest.verdict, key="kept-leaderboard", title=title)

with st.sidebar:
    earlier = [s for s in outlook_state.studies().values() if s.data.digest != study.data.digest]
    if earlier:
        st.caption("Go back to an earlier state")
    for other in reversed(earlier):
        label = f"{other.data.name}, load to {other.data.time(other.data.end - 1):%d %b %H:%M}"
        st.button(
            display.plain(label),
            key=f"back-{other.data.digest}",
            help=display.plain(study_facts(other)["Known ahead"]),
            icon=":material/undo:",
            on_click=outlook_state.open_study,
            args=(other,),
        )

display.how_it_works(
    """
    A study is a zip of one JSON description and plain arrays: nothing in it can run. It keeps the
    data, how they were read, your variants and scenarios, the last comparison, and each forecast
    as it was issued. It keeps a method's tuned values and past errors too, but no fitted model:
    that is fitted again on opening, in a moment, because the tuning is skipped.

    The same file works in the shell, as `loadscope forecast my.study today.csv`, and in Python.
    Your work here outlasts a refresh, but not a day away or a restart of the server: save it.
    """
)
