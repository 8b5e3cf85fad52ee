"""The lab's first view: one search, what it chose and the forecast, beside earlier settings."""

from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
import streamlit as st

from forecasting.core.errors import SettingError
from forecasting.dashboard import display, jobs, widgets
from forecasting.dashboard.cache import fingerprint
from forecasting.dashboard.jobs.scheduler import Work
from forecasting.papers.lab_forecast import Setup, tune, untuned
from forecasting.papers.problems import Problem
from forecasting.reports.analysis import tuning as report
from forecasting.reports.analysis.tuning import CURRENT, PINS, PREVIOUS, UNTUNED

PINNED = "lab.pins"
WATCH_SECONDS = 0.2


@dataclass
class Trail:
    """The last two setups whose forecasts were seen on one problem."""

    problem: str
    latest: Setup | None = None
    earlier: Setup | None = None

    def before(self, setup: Setup) -> Setup | None:
        return self.earlier if setup == self.latest else self.latest

    def note(self, setup: Setup) -> None:
        self.earlier, self.latest = self.before(setup), setup


def show(problem: Problem, setup: Setup, bar: Any) -> None:
    """`bar` is a row above the charts, for the pins."""
    trail = _trail(problem)
    setups = {CURRENT: setup}
    if previous := trail.before(setup):
        setups[PREVIOUS] = previous
    with bar:
        setups |= _pins(setup)
    # The progress bar comes last, or the charts would jump as it comes and goes.
    charts, table, progress = st.container(), st.container(), st.container()
    with progress:
        calls = {name: partial(tune, problem, each) for name, each in setups.items()}
        outcomes = jobs.run_all("lab-forecast", calls | {UNTUNED: partial(untuned, problem)})
        for error in set(outcomes.errors.values()):
            st.error(display.plain(error))
    if CURRENT in outcomes.results:
        trail.note(setup)

    def convergence(unfinished: dict[str, Work]) -> None:
        if any(work.done for work in unfinished.values()):
            st.rerun()
        courses = {name: outcome.convergence for name, outcome in outcomes.results.items()}
        courses |= {name: np.array(work.status.partial or []) for name, work in unfinished.items()}
        shown = report.convergence_chart(problem, setups, courses, running=CURRENT in unfinished)
        display.chart(*shown, key="convergence", title="Convergence")

    left, right = charts.columns([2, 3])
    with left:
        every = WATCH_SECONDS if outcomes.unfinished else None
        st.fragment(convergence, run_every=every)(outcomes.unfinished)
    with right:
        shown = report.forecast_chart(problem, outcomes.results)
        display.chart(*shown, key="forecast", title="Forecast of the held-out days")
    with table:
        tuned = report.tuned_table(problem, setups, outcomes.results)
        display.table(*tuned, key="tuned", prose=True)


def _trail(problem: Problem) -> Trail:
    name = fingerprint(problem)
    if "lab-trail" not in st.session_state or st.session_state["lab-trail"].problem != name:
        st.session_state["lab-trail"] = Trail(name)
    return st.session_state["lab-trail"]


def _pins(setup: Setup) -> dict[str, Setup]:
    """Pins are settings, not results: they live in the URL, and are run on whatever is shown."""

    def pin() -> None:
        st.session_state[PINNED] = [*st.session_state[PINNED], str(setup)]

    button = st.container(width="content")
    texts: list[str] = widgets.choices(
        "Pinned settings",
        [],
        [],
        key=PINNED,
        accept_new_options=True,
        max_selections=len(PINS),
        placeholder="Nothing pinned",
        label_visibility="collapsed",
    )
    full = len(texts) >= len(PINS) or str(setup) in texts
    button.button("Pin", icon=":material/push_pin:", on_click=pin, disabled=full, key="lab-pin")
    pins = {}
    for name, text in zip(PINS, texts, strict=False):
        try:
            pins[name] = Setup.parse(text)
        except SettingError as error:
            st.caption(f":orange[{display.plain(f'{name} is left out. {error}')}]")
    return pins
