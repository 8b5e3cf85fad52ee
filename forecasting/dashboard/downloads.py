"""The download buttons under a chart or a table."""

import re
from collections.abc import Callable
from typing import TypeAlias

import pandas as pd
import plotly.graph_objects as go
import streamlit as st

from forecasting.core.text import to_csv
from forecasting.dashboard import state
from forecasting.reports.export.tables import figure_table, latex

SYNTHETIC = "Synthetic data"

Numbers: TypeAlias = pd.DataFrame | Callable[[], pd.DataFrame]


def for_chart(figure: go.Figure, data: Numbers | None, *, key: str) -> None:
    """SVG and PNG, which `export.js` makes in the browser, and `data` or the points as CSV."""

    def numbers() -> pd.DataFrame:
        if data is None:
            return figure_table(figure)
        return data() if callable(data) else data

    name, note = file_name(key), SYNTHETIC if state.dataset().synthetic else ""
    buttons = "".join(
        f'<button data-format="{kind}" data-filename="{name}" data-note="{note}" '
        f'title="Download this chart for print">{kind.upper()}</button>'
        for kind in ("svg", "png")
    )
    st.html(f'<div class="exports">{buttons}</div>', width="content")
    _button("CSV", lambda: to_csv(numbers()), f"{name}.csv", key)


def for_table(frame: pd.DataFrame, *, key: str) -> None:
    name = file_name(key)
    _button("CSV", lambda: to_csv(frame), f"{name}.csv", key)
    _button("LaTeX", lambda: latex(frame), f"{name}.tex", key)


def file_name(key: str) -> str:
    return re.sub(r"\W+", "-", f"{key} synthetic" if state.dataset().synthetic else key)


def _button(label: str, content: Callable[[], str | bytes], file: str, key: str) -> None:
    st.download_button(
        label, content, file, key=f"{label}-{key}", on_click="ignore", type="tertiary"
    )
