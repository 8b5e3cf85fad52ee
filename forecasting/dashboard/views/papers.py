"""The views of the Papers page."""

import re
from collections.abc import Mapping
from textwrap import wrap
from typing import Any

import pandas as pd
import streamlit as st

from forecasting.dashboard import display
from forecasting.papers.experiment import Paper, Reading, Report
from forecasting.reports.forecast import papers as figures
from forecasting.reports.forecast.diagrams import diagram_chart, diagram_table

LETTER_PIXELS, LINE_PIXELS = 6, 19
CLAIM_WIDTHS = {
    "Claim": 190,
    "Verdict": 110,
    "Published": 115,
    "Measured": 235,
    "What it hangs on": 260,
}


def claims(report: Report, reading: Reading) -> None:
    frame, sentence = figures.claims_table(report.outcomes[reading].judgements)
    title = _title(report, reading, "Claims")
    display.table(frame, sentence, key="claims", title=title, **_wrapped(frame, CLAIM_WIDTHS))


def readings(report: Report) -> None:
    frame, sentence = figures.verdicts_table(report)
    widths = dict.fromkeys(frame.columns, 200) | {"Claim": 300}
    title = f"Paper {report.paper.letter}: Verdicts by reading"
    display.table(frame, sentence, key="verdicts", title=title, **_wrapped(frame, widths))
    for reading in report.outcomes:
        st.markdown(f"**{display.plain(reading.label)}.** {display.plain(reading.meaning)}")


def tables(report: Report, reading: Reading) -> None:
    spread = "Mean ± standard deviation over the repeats." * (report.seeds > 1)
    for table in report.outcomes[reading].tables:
        title = _title(report, reading, table.title)
        display.table(table.frame, spread, key=_key(table.title), title=title, height="content")


def charts(report: Report, reading: Reading) -> None:
    all_charts = report.outcomes[reading].charts
    places = [st.container(), *(cell for _ in all_charts[1::2] for cell in st.columns(2))]
    for chart, place in zip(all_charts, places, strict=False):
        with place:
            figure, title = figures.chart_figure(chart), _title(report, reading, chart.title)
            display.chart(
                figure, chart.caption, key=_key(chart.title), title=title, data=chart.frame
            )


def diagrams(paper: Paper, count: int | None) -> None:
    for diagram in paper.diagrams[:count]:
        title = f"Paper {paper.letter}: {diagram.title}"
        key, boxes = _key(diagram.title), diagram_table(diagram)
        display.chart(*diagram_chart(diagram), key=key, title=title, data=boxes)


def _title(report: Report, reading: Reading, title: str) -> str:
    """A download is named after its title, so that says which paper and reading it shows."""
    return f"Paper {report.paper.letter}, {reading.name}{' (leaky)' * reading.looks_ahead}: {title}"


def _key(title: str) -> str:
    return re.sub(r"\W+", "-", title.lower()).strip("-")


def _wrapped(frame: pd.DataFrame, widths: Mapping[str, int]) -> dict[str, Any]:
    """A grid's rows have one height, so it must suit the longest text."""
    lines = max(
        len(wrap(text, width // LETTER_PIXELS))
        for name, width in widths.items()
        for text in frame[name].dropna()
    )
    row_height = LINE_PIXELS * (lines + 1)
    columns = {name: st.column_config.TextColumn(width=width) for name, width in widths.items()}
    if (name := "What it hangs on") in columns:  # downloads keep the name that programs read
        columns[name]["label"] = "What it depends on"
    return {"height": "content", "row_height": row_height, "column_config": columns}
