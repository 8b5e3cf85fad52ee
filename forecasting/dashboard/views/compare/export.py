"""Take a comparison away: its forecasts, and the command and the script that repeat it."""

from collections.abc import Sequence

import streamlit as st

from forecasting.core.text import csv_download
from forecasting.dashboard import display, downloads, state
from forecasting.dashboard.views.studies import actions
from forecasting.data.clock import to_zone
from forecasting.data.reading import ReadOptions
from forecasting.data.samples import SAMPLES
from forecasting.evaluation.backtest import Backtest
from forecasting.evaluation.reproduce import python_script, shell_command
from forecasting.methods.registry import Variant


def show(backtest: Backtest, variants: Sequence[Variant], *, seeds: int, rivals: bool) -> None:
    # A study holds the data just as they were read, so its command needs no file options.
    sample, plan = SAMPLES.get(state.sample() or ""), backtest.plan
    files = [sample.file if sample else actions.file_name()]
    options = sample.options if sample else ReadOptions()
    if state.study().is_fleet:
        options = options.changed(series=backtest.data.name)
    with st.container(horizontal=True):
        st.download_button(
            "All forecasts as CSV",
            lambda: csv_download(to_zone(backtest.table, backtest.data.timezone)),
            f"{downloads.file_name('backtest')}.csv",
            on_click="ignore",
            type="primary",
            icon=":material/download:",
        )
        if sample:
            st.download_button(
                f"The data, {files[0]}",
                sample.path.read_bytes,
                files[0],
                on_click="ignore",
                icon=":material/download:",
            )
        else:
            actions.download(display.plain(f"The study, {files[0]}"))
    st.caption("The report that you can download on Outlook holds this comparison too.")
    st.caption(display.plain(f"Run either in the folder that holds {', '.join(files)}."))
    if absent := [variant.name for variant in variants if variant.missing]:
        st.caption(display.plain(f"Both leave out what cannot run here: {', '.join(absent)}."))
        variants = [variant for variant in variants if variant.name not in absent]
    st.subheader("Shell", anchor=False)
    command = shell_command(
        files, options.arguments(), plan, variants, score_rivals=rivals, seeds=seeds
    )
    st.code(command, "shell", wrap_lines=True)
    st.subheader("Python", anchor=False)
    keywords = options.model_dump(mode="json", exclude_defaults=True)
    script = python_script(files, keywords, plan, variants, score_rivals=rivals, seeds=seeds)
    st.code(script, "python", wrap_lines=True)
