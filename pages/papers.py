"""Run each paper's experiment, and set its claims beside the measurements."""

from functools import partial
from typing import Any

import streamlit as st

from forecasting.dashboard import display, jobs, state, widgets
from forecasting.papers.catalog import PAPERS
from forecasting.papers.experiment import run_paper
from forecasting.reports.forecast import papers as figures
from forecasting.reports.forecast.diagrams import diagram_chart, diagram_table

data = state.dataset()
display.header("Papers", "Each paper's experiment, run on your data, beside what it claims.")

with st.sidebar:
    paper = PAPERS[widgets.choice("Paper", list(PAPERS), key="papers.paper", buttons=True)]
    st.caption(f"*{paper.title}*. {paper.authors}. It became the method `{paper.system}`.")
    budget = widgets.choice(
        "Budget",
        ["Quick", "Published"],
        key="papers.budget",
        buttons=True,
        help="The published budgets take a minute or two for each seed.",
    )
    seeds = widgets.slider("Seeds", 1, 10, 1, key="papers.seeds")
    look_ahead = widgets.toggle(
        "Also run what looks ahead",
        True,
        key="papers.look_ahead",
        disabled=not paper.looks_ahead,
        help=paper.looks_ahead or "Nothing in this paper's protocol looks ahead.",
    )
    widgets.reset()


view = widgets.tabs(["Claims", "Charts", "Tables", "Diagrams"], key="papers.view")
paper.prepare(data)  # unsuitable data get a notice here, not a failed job
leaky = look_ahead and bool(paper.looks_ahead)
experiment = partial(run_paper, seeds=seeds, quick=budget == "Quick", look_ahead=leaky)
report = jobs.run("papers", experiment, paper, data, label=f"Running Paper {paper.letter}")

if report and view != "Diagrams":
    notes = [report.material.protocol, report.provenance, paper.looks_ahead * leaky]
    st.info(f"**{report.effort}** {display.plain(' '.join(notes))}", icon=":material/science:")
    if view == "Claims":
        widths = {"Claim": 240, "Verdict": 125, "Published": 130, "Measured": 250, "Why": 165}
        columns = {name: st.column_config.TextColumn(width=w) for name, w in widths.items()}
        options: dict[str, Any] = {"height": "content", "row_height": 65, "column_config": columns}
        display.table(*figures.claims_table(report), key="claims", **options)
    elif view == "Tables":
        for number, table in enumerate(report.tables):
            spread = "Mean ± standard deviation over the seeds." * (report.seeds > 1)
            display.table(
                table.frame, spread, key=f"paper-{number}", title=table.title, height="content"
            )
    else:
        places = [st.container(), *(cell for _ in report.charts[1::2] for cell in st.columns(2))]
        for number, chart in enumerate(report.charts):
            with places[number]:
                figure = figures.chart_figure(chart)
                display.chart(figure, chart.caption, key=f"paper-{number}", title=chart.title)

for number, diagram in enumerate(paper.diagrams[: {"Claims": 1, "Diagrams": None}.get(view, 0)]):
    shown, boxes = diagram_chart(diagram), diagram_table(diagram)
    display.chart(*shown, key=f"diagram-{number}", title=diagram.title, data=boxes)

display.how_it_works(
    r"""
    The experiment follows the paper's protocol: its split, inputs, rivals and budgets. It takes
    the paper's own dates where the data have them, and otherwise the latest days that fit.
    Scaling, selection and tuning see only the training days, except in rows labelled leaky.

    Most claims are measured as a gain over the best rival,

    $$\text{gain} = 100 \left(1 - \frac{E_\text{system}}{\min E_\text{rival}}\right)\%,$$

    and are **reproduced** when they hold for more than half of the seeds. A figure that belongs
    to the paper's own data is **not testable** on other data, though it is still measured. Charts
    show the first seed. A quick run shows how the experiment works; judge a paper by the
    published budget and five seeds. `loadscope paper C --backend local[2]` adds the Spark timing.
    """,
    source=f"{paper.authors}, *{paper.title}*",
)
