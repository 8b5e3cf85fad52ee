"""What pages show. Titles, sentences and names are plain text here, and never markup."""

import html
import re
from collections.abc import Sequence
from pathlib import Path
from textwrap import dedent
from typing import Any

import pandas as pd
import plotly.graph_objects as go
import streamlit as st

from forecasting.dashboard import downloads, live_chart, state
from forecasting.reports import style
from forecasting.reports.export.latex import Cells

ASSETS = Path(__file__).parent / "assets"
CARD_PIXELS = 165  # a narrower card would cut its figure short

SHOWN_AS = {"What it hangs on": "What it depends on"}  # downloads keep what programs read

Box = str | tuple[str, str]  # a name, perhaps with a line of detail

_PUNCTUATION = re.compile(r"[!-/:-@\[-`{-~]")
# Streamlit finds links, icons and arrows after it has undone the escapes; a joiner parts them.
_PATTERNS = re.compile(r":(?=[^\s\d]|\d+\w*:)|@|www(?=\.)|-(?=[->])|<(?=-)", re.IGNORECASE)


def plain(text: object) -> str:
    """Text that Markdown will show as it is: for users' words in any label, help or message."""
    parted = _PATTERNS.sub("\\g<0>\u2060", " ".join(str(text).split()))
    return _PUNCTUATION.sub(r"\\\g<0>", parted)


def header(title: str, lead: str) -> None:
    """The top of a page: its title, and in one line what it is for."""
    with st.container(gap=None):
        with st.container(horizontal=True, vertical_alignment="center"):
            st.title(plain(title), anchor=False, width="content")
            if state.dataset().synthetic:
                st.badge(downloads.SYNTHETIC, icon=":material/science:", color="orange")
        st.caption(plain(lead))


def chart(
    figure: go.Figure,
    sentence: str,
    *,
    key: str,
    title: str = "",
    data: downloads.Numbers | None = None,
    clickable: bool = False,
) -> list[dict[str, Any]]:
    """A figure, the sentence that says what it shows, and its downloads.

    The CSV holds `data`, or else the figure's own points. Returns the points just clicked.
    """
    with st.container(key=f"chart-{key}", gap="xsmall"):
        if title:
            st.subheader(plain(title), anchor=False)
        clicked = live_chart.plot(
            figure,
            key=key,
            alt=title or sentence,
            subject=state.dataset().name,
            clickable=clickable,
        )
        with _footer(key, sentence):
            downloads.for_chart(figure, data, key=key, title=title)
    return clicked


def table(
    frame: pd.DataFrame,
    sentence: str = "",
    *,
    key: str,
    title: str = "",
    bold: Cells = (),
    data: pd.DataFrame | None = None,
    drawn: Sequence[str] = (),
    folded: Sequence[str] = (),
    prose: bool = False,
    **options: Any,
) -> Any:
    """A table with its downloads. The CSV holds `data`, if the table shows numbers as text.

    Columns that are `drawn`, such as small curves, are in no download. Those that are `folded`
    wait in the grid's menu, so that the rest fit a narrow window. A table of `prose` wraps its
    text, which a grid would cut short.
    The options, and the result, are those of `st.dataframe`.
    """
    frame = frame.reset_index() if any(frame.index.names) else frame
    with st.container(key=f"table-{key}", gap="xsmall"):
        if title:
            st.subheader(plain(title), anchor=False)
        usual: dict[str, Any] = {"hide_index": True, "placeholder": "–", "alt": title or key}
        if folded:
            usual["column_order"] = [name for name in frame if name not in folded]
        event = None
        if prose:
            headings = {name: plain(SHOWN_AS.get(name, name)) for name in frame}
            st.table(
                frame.astype(object).fillna("–").map(plain).rename(columns=headings),
                hide_index=True,
                alt=usual["alt"],
            )
        else:
            event = st.dataframe(_emphasised(frame, bold), key=f"grid-{key}", **usual | options)
        with _footer(key, sentence):
            written = frame.drop(columns=list(drawn))
            downloads.for_table(written, data, key=key, title=title, note=sentence, bold=bold)
    return event


def cards(figures: Sequence[tuple[str, str, str]]) -> None:
    """A card for each label, figure and detail. In a narrow window they make even rows."""
    count = len(figures)
    grid = st.grid(count, min_column_width=CARD_PIXELS, gap="xsmall", key=f"cards-{count}")
    for figure in figures:
        label, value, detail = map(plain, figure)
        grid.metric(
            label,
            value,
            detail,
            delta_color="off",
            delta_arrow="off",
            border=True,
            height="stretch",
        )


def grid_height(rows: int, most: int = 320) -> int:
    """In pixels: a heading and so many rows. A longer grid scrolls."""
    return min(38 + 35 * rows, most)


def how_it_works(markdown: str, *, source: str = "") -> None:
    """A folded explanation in Markdown, with equations between dollar signs."""
    with st.expander("How it works", icon=":material/functions:"):
        st.markdown(dedent(markdown))
        if source:
            st.caption(f"Source: {source}")


def flow(stages: Sequence[Box | list[Box]], *, colour: str = style.BLUE) -> None:
    """A flow diagram from left to right. A list stands for boxes side by side in one stage."""

    def box(content: Box) -> str:
        name, detail = (content, "") if isinstance(content, str) else content
        return (
            f'<div class="flow-box">{html.escape(name)}<small>{html.escape(detail)}</small></div>'
        )

    columns = ("".join(map(box, stage if isinstance(stage, list) else [stage])) for stage in stages)
    body = "".join(
        f'<div class="flow-stage"><div class="flow-boxes">{c}</div></div>' for c in columns
    )
    st.html(f'<div class="flow" style="--accent: {html.escape(colour)}">{body}</div>')


def _emphasised(frame: pd.DataFrame, bold: Cells) -> Any:
    def weights(column: pd.Series) -> list[str]:
        return ["font-weight: bold" * ((row, column.name) in bold) for row in range(len(column))]

    return frame.style.apply(weights) if bold else frame


def _footer(key: str, sentence: str) -> Any:
    row = st.container(horizontal=True, horizontal_alignment="right", key=f"footer-{key}")
    row.caption(plain(sentence))
    return row.container(horizontal=True, wrap=False, width="content", key=f"downloads-{key}")
