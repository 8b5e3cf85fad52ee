"""Bring load files, see how they were read, and take a first look at the load."""

from collections.abc import Sequence

import streamlit as st

from forecasting.core.text import csv_download
from forecasting.dashboard import display, downloads, state, widgets
from forecasting.dashboard.cache import shared
from forecasting.dashboard.views.data import controls, drafts, first_files, questions, upload
from forecasting.dashboard.views.outlook import feed
from forecasting.data.quality import findings
from forecasting.data.reading import Note, Question, summary, tidy
from forecasting.reports.analysis import data as charts
from forecasting.reports.forecast.wording import series_title

MOST_LINES = 25
DAYS, SPREAD = "Daily patterns", "Duration and temperature"


def bullets(lines: Sequence[str | Note]) -> None:
    st.markdown(
        "\n".join(f"- {display.plain(questions.worded(line))}" for line in lines[:MOST_LINES])
    )
    if len(lines) > MOST_LINES:
        st.caption(f"And {len(lines) - MOST_LINES:,} more.")


def previews(most: int | None = None) -> None:
    for name, table in list(how_read.contents.previews.items())[:most]:
        st.caption(display.plain(name))
        st.dataframe(summary.preview(table), hide_index=True, placeholder="", alt=name)


study, data, current = state.study(), state.dataset(), first_files.current_reading()
how_read = current.how_read
upload.header("Data", "Bring your files as they are, see how they were read, and look at the load.")

with st.sidebar:
    controls.choices(current)

if draft := drafts.waiting():
    previews(0 if isinstance(draft.problem, Question) and draft.problem.cells else 1)
else:
    found = shared(findings)(data)
    questions.open_doubts(data)
    questions.alerts(how_read.alerts)
    feed.banner(study)
    spans = summary.spans_to_see(data, found)
    if not state.sample():
        questions.stamps(current, data)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        st.subheader(display.plain(series_title(study)), anchor=False)
        span = st.selectbox("Show", spans, key="data-span", label_visibility="collapsed", width=300)
    display.chart(*charts.series_chart(data, *spans[span]), key="series")

    read_as, quality = st.columns(2, border=True)
    with read_as:
        st.subheader("How it was read", anchor=False)
        described = [f"{label}: {text}." for label, text in summary.facts(data).items()]
        bullets([*described, *(n for n in how_read.notes if n not in how_read.alerts)])
    with quality:
        st.subheader("Quality", anchor=False)
        bullets([finding.message for finding in found] or ["No faults were found."])
        controls.exclusions(current, data)

    view = widgets.tabs([DAYS, SPREAD, "Columns", "Preview", "Holidays", "Files"], key="data.view")
    if view == DAYS and data.slots == 1:
        st.caption("These data have one value a day.")
    elif view == DAYS:
        left, right = st.columns(2, gap="medium")
        with left:
            display.chart(*charts.heat_map(data), key="heat-map", title="Day by hour")
        with right:
            display.chart(*charts.typical_days(data), key="typical-days", title="Typical days")
    elif view == SPREAD:
        left, right = st.columns(2, gap="medium")
        with left:
            display.chart(*charts.duration_curve(data), key="duration", title="Duration curve")
        if shown := charts.temperature_chart(data):
            with right:
                display.chart(*shown, key="temperature", title="Load against temperature")
    elif view == "Columns":
        sentence = "A past-only column is hidden from a method from the forecast's origin on."
        display.table(summary.column_table(data), sentence, key="columns")
    elif view == "Preview":
        previews()
        st.caption("As read")
        st.dataframe(summary.first_rows(data), hide_index=True, placeholder="", alt="As read")
        name = f"{downloads.file_name('tidy')}.csv"
        st.download_button("Tidy table", lambda: csv_download(tidy(data)), name, on_click="ignore")
    elif view == "Holidays":
        controls.holidays(current, data)
        days = summary.calendar_table(data)
        display.table(days, f"{len(days):,} days differ from the usual week.", key="holidays")
    else:
        controls.files(study)

    display.how_it_works(
        r"""
        Files are recognised by their structure, and put on the local wall clock, with the same
        steps every day. A stamp is the start of its interval. Where two readings are plausible,
        you are asked.

        Dropouts, spikes and stuck values are flagged and filled from earlier days only. They keep
        their values here, and are never scored. The patterns leave them out.

        The duration curve gives the load $L$ that is exceeded for a share $p$ of the time. The
        load factor is

        $$\text{load factor} = \frac{\text{mean load}}{\text{peak load}}$$
        """
    )
