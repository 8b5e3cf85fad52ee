"""The views of the Papers page."""

import re

import streamlit as st

from forecasting.dashboard import display
from forecasting.papers.experiment import Paper, Reading, Report
from forecasting.reports.forecast import papers as figures
from forecasting.reports.forecast.diagrams import diagram_chart, diagram_table


def claims(report: Report, reading: Reading) -> None:
    frame, sentence = figures.claims_table(report.outcomes[reading].judgements)
    title = _title(report, reading, "Claims")
    display.table(frame, sentence, key="claims", title=title, prose=True)


def readings(report: Report) -> None:
    frame, sentence = figures.verdicts_table(report)
    title = f"Paper {report.paper.letter}: Verdicts by reading"
    display.table(frame, sentence, key="verdicts", title=title, prose=True)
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
