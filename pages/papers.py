"""Run each paper's experiment, and set its claims beside the measurements."""

from dataclasses import replace
from functools import partial

import streamlit as st

from forecasting.dashboard import display, jobs, state, widgets
from forecasting.dashboard.views import papers as shown
from forecasting.papers.catalog import PAPERS
from forecasting.papers.experiment import run_paper

data = state.dataset()
display.header("Papers", "Each paper's experiment, run on your data, beside what it claims.")

widgets.send_on_release()
with st.sidebar:
    paper = PAPERS[widgets.choice("Paper", list(PAPERS), key="papers.paper", buttons=True)]
    st.caption(f"*{paper.title}*. {paper.authors}. It became the method `{paper.system}`.")
    budget = widgets.choice(
        "Budget",
        ["Quick", "Full"],
        key="papers.budget",
        buttons=True,
        help=f"A full run takes up to a minute for each seed. {paper.budget}",
    )
    seeds = widgets.slider(
        "Repeats", 1, 10, 3, key="papers.seeds", help="Each repeat has another random seed."
    )
    look_ahead = widgets.toggle(
        "Offer readings that look ahead",
        True,
        key="papers.look_ahead",
        disabled=not any(reading.looks_ahead for reading in paper.readings),
        help="They let the test day into the inputs or the tuning, and are labelled leaky.",
    )
    widgets.reset()

view = widgets.tabs(["Claims", "Readings", "Charts", "Tables", "Diagrams"], key="papers.view")
paper.prepare(data)  # unsuitable data get a notice here, not a failed job

offered = {reading.label: reading for reading in paper.chosen(look_ahead=look_ahead)}
readings = list(offered.values()) if view == "Readings" else []
if view in ("Claims", "Charts", "Tables"):
    label = widgets.choice("Reading", list(offered), key="papers.reading", buttons=True)
    readings = [offered[label]]
    st.caption(display.plain(offered[label].meaning))

experiment = partial(run_paper, paper, data, seeds=seeds, quick=budget == "Quick")
runs = jobs.run_all(
    "papers",
    {f"Paper {paper.letter}: {r.label}": partial(experiment, readings=[r.name]) for r in readings},
)
for error in runs.errors.values():
    st.error(display.plain(error), icon=":material/error:")

if reports := list(runs.results.values()):
    outcomes = {reading: each for report in reports for reading, each in report.outcomes.items()}
    report = replace(reports[0], outcomes=outcomes)
    notes = display.plain(f"{report.material.protocol} {report.provenance}")
    st.info(f"**{display.plain(report.effort)}** {notes}", icon=":material/science:")
    if view == "Readings":
        shown.readings(report)
    else:
        {"Claims": shown.claims, "Charts": shown.charts, "Tables": shown.tables}[view](
            report, readings[0]
        )

shown.diagrams(paper, {"Claims": 1, "Diagrams": None}.get(view, 0))

display.how_it_works(
    r"""
    The experiment follows the paper's text: its split, objective, settings and rivals. Where the
    text allows several **readings**, each is offered, the closest to the text first. It takes the
    paper's own dates where the data have them, and otherwise the latest days that fit. Nothing
    sees the test days, except in readings labelled leaky.

    Most claims are measured as a gain over a rival,

    $$\text{gain} = 100 \left(1 - \frac{E_\text{system}}{E_\text{rival}}\right)\%.$$

    | Verdict | When |
    |---|---|
    | reproduced | the claim holds by more than a tie (3%) and more than seed noise (95% level) |
    | mixed | it holds in some of its cases, such as one of two months |
    | inconclusive | a tie, within seed noise, or a win over a rival that learnt almost nothing |
    | not reproduced | it fails by more than a tie and more than seed noise |
    | not testable | it needs the paper's own data, or something that the paper does not give |

    Charts show the first seed. A quick run shows how the experiment works; judge a paper by the
    full budget, five repeats and data like its own.
    """,
    source=f"{paper.authors}, *{paper.title}*",
)
