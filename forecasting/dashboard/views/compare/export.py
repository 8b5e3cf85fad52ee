"""Take a comparison away: its forecasts, and the command and the script that repeat it."""

from collections.abc import Callable, Sequence

import streamlit as st

from forecasting.core.text import to_csv
from forecasting.dashboard import display, downloads, state
from forecasting.data.clock import to_zone
from forecasting.data.reading import tidy
from forecasting.data.samples import SAMPLES
from forecasting.evaluation.backtest import Backtest
from forecasting.evaluation.reproduce import python_script, shell_command
from forecasting.methods.registry import Variant


def show(backtest: Backtest, variants: Sequence[Variant], *, seeds: int, rivals: bool) -> None:
    workspace, plan = state.workspace(), backtest.plan
    sample = SAMPLES.get(workspace.sample or "")
    files = [sample.file] if sample else [file.name for file in workspace.files]
    options = sample.options if sample else workspace.options
    source: Callable[[], str | bytes] | None = sample.path.read_bytes if sample else None
    if not files:  # a study holds the data, but not the files that it was read from
        files, source = ["data.csv"], lambda: to_csv(tidy(backtest.data))
    with st.container(horizontal=True):
        st.download_button(
            "All forecasts as CSV",
            lambda: to_csv(to_zone(backtest.table, backtest.data.timezone)),
            f"{downloads.file_name('backtest')}.csv",
            on_click="ignore",
            type="primary",
            icon=":material/download:",
        )
        if source:
            st.download_button(
                f"The data, {files[0]}",
                source,
                files[0],
                on_click="ignore",
                icon=":material/download:",
            )
    st.caption("The report that you can download on Outlook holds this comparison too.")
    hint = f"Run either in the folder that holds {', '.join(files)}."
    if seeds > 1:
        hint += f" They give seed 0; add a seed of up to {seeds - 1} for the repeats."
    st.caption(display.plain(hint))
    st.subheader("Shell", anchor=False)
    command = shell_command(files, options.arguments(), plan, variants, score_rivals=rivals)
    st.code(command, "shell", wrap_lines=True)
    st.subheader("Python", anchor=False)
    keywords = options.model_dump(mode="json", exclude_defaults=True)
    script = python_script(files, keywords, plan, variants, score_rivals=rivals)
    st.code(script, "python", wrap_lines=True)
