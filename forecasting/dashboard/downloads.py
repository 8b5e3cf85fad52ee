"""The download buttons under a chart or a table."""

import html
import json
import re
from collections.abc import Callable

import pandas as pd
import plotly.graph_objects as go
import streamlit as st

from forecasting.core.text import csv_download
from forecasting.dashboard import state
from forecasting.reports.export.latex import Cells, latex
from forecasting.reports.export.tables import figure_table
from forecasting.reports.style import PRINT_MILLIMETRES, PRINT_PIXELS

SYNTHETIC = "Synthetic data"
LONGEST_PART = 60  # characters of a name or a title that go into a file's name

type Numbers = pd.DataFrame | Callable[[], pd.DataFrame]

_WIDTHS = json.dumps({n: (PRINT_MILLIMETRES[n], pixels) for n, pixels in PRINT_PIXELS.items()})
_BUTTONS = (
    '<button title="Choose the width, the title and the labels">Print…</button>'
    '<button data-format="svg">SVG</button><button data-format="png">PNG</button>'
)


def for_chart(figure: go.Figure, data: Numbers | None, *, key: str, title: str = "") -> None:
    """Pictures, which `export.js` makes in the browser, and `data` or the points as CSV."""

    def numbers() -> pd.DataFrame:
        if data is None:
            return figure_table(figure)
        return data() if callable(data) else data

    about = {
        "name": file_name(key, title),
        "heading": title,
        "note": SYNTHETIC * state.dataset().synthetic,
        "widths": _WIDTHS,
    }
    attributes = "".join(f' data-{name}="{html.escape(value)}"' for name, value in about.items())
    st.html(f'<div class="exports"{attributes}>{_BUTTONS}</div>', width="content")
    _button("CSV", lambda: csv_download(numbers()), f"{about['name']}.csv", key)


def for_table(
    frame: pd.DataFrame,
    data: pd.DataFrame | None,
    *,
    key: str,
    title: str = "",
    note: str = "",
    bold: Cells = (),
) -> None:
    name = file_name(key, title)
    note = f"{note} {SYNTHETIC}.".strip() if state.dataset().synthetic else note
    _button("CSV", lambda: csv_download(frame if data is None else data), f"{name}.csv", key)
    _button("LaTeX", lambda: latex(frame, title=title, note=note, bold=bold), f"{name}.tex", key)


def file_name(key: str, title: str = "") -> str:
    """The data, the page and the subject, as in `victoria-compare-leaderboard`."""
    data = state.dataset()
    parts = (data.name, "synthetic" * data.synthetic, state.page(), key, title)
    *context, subject = (re.findall(r"[^\W_]+", part[:LONGEST_PART].lower()) for part in parts)
    opening = dict.fromkeys(word for part in context for word in part if word not in subject)
    return "-".join([*opening, *subject])


def _button(label: str, content: Callable[[], str | bytes], file: str, key: str) -> None:
    st.download_button(
        label, content, file, key=f"{label}-{key}", on_click="ignore", type="tertiary"
    )
