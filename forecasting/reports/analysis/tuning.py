"""Searches on one tuning problem side by side: their convergence, choices and forecasts."""

from collections.abc import Collection, Iterator, Mapping
from typing import Any

import numpy as np
import pandas as pd

from forecasting.core.arrays import Array
from forecasting.core.metrics import mae
from forecasting.core.text import decimals, with_unit
from forecasting.papers.exhibits import number_text
from forecasting.papers.lab_forecast import SearchResult, Setup
from forecasting.papers.problems import TUNING, Problem
from forecasting.reports import style
from forecasting.reports.style import Shown, quantity

CURRENT, PREVIOUS, UNTUNED = "Current", "Previous", "Untuned"
PINS = {"Pin 1": style.ORANGE, "Pin 2": style.GREEN, "Pin 3": style.PINK, "Pin 4": style.VIOLET}
TRACE_STYLES: dict[str, dict[str, Any]] = {
    CURRENT: {"line": {"color": style.BLUE, "width": 1.8}},
    PREVIOUS: {"line": {"color": style.translucent(style.BLUE, 0.3), "width": 3.5}},
    **{
        name: {"line": {"color": colour, "width": 1.5, "dash": dash}}
        for (name, colour), dash in zip(PINS.items(), style.DASHES[1:], strict=False)
    },
    UNTUNED: {"line": {"color": style.GREY, "width": 1.5}, "visible": "legendonly"},
}
HEIGHT = 250


def convergence_chart(
    problem: Problem,
    setups: Mapping[str, Setup],
    convergence: Mapping[str, Array],
    *,
    running: bool,
) -> Shown:
    """`convergence` has rows of the evaluations spent and the least cost, once a search starts."""
    budget = max(setup.effort.budget for setup in setups.values())
    figure = style.figure(
        x="Evaluations",
        y=problem.cost_label,
        height=HEIGHT,
        showlegend=True,
        xaxis={"range": [0, 1.02 * budget]},
    )
    begun = [name for name in setups if len(convergence.get(name, ()))]
    for name, look in _styles(begun):
        spent, costs = convergence[name].T
        mode = "lines" if len(spent) > 1 else "markers"
        style.add_curve(figure, spent, costs, name, mode=mode, **look)
    if CURRENT not in begun:
        return figure, "The search is starting." if running else "The search has not run."
    (_, first), (spent, least) = convergence[CURRENT][[0, -1]]
    falls = "has fallen" if running else "falls"
    return figure, (
        f"The cost {falls} from {number_text(first)} to {number_text(least)} "
        f"in {spent:,.0f} evaluations."
    )


def forecast_chart(problem: Problem, outcomes: Mapping[str, SearchResult]) -> Shown:
    assert problem.data
    (times, actual), unit, tuning = problem.held_out(), problem.data.unit, TUNING[problem.name]
    figure = style.load_figure(unit, name="Mean load" if tuning.daily else "Load", height=HEIGHT)
    mode = "lines+markers" if tuning.daily else "lines"
    line = {"color": style.INK, "width": 1.4}
    style.add_curve(figure, times, actual, "Actual", mode=mode, line=line, legendrank=0)
    for name, look in _styles(outcomes):
        style.add_curve(figure, times, outcomes[name].forecast, name, mode=mode, **look)
    if CURRENT not in outcomes:
        return figure, "The new forecast follows once the search has ended."
    errors = {name: mae(actual, outcome.forecast) for name, outcome in outcomes.items()}
    against = [
        f"{_compared(errors[CURRENT], errors[name], unit)} {words}"
        for name, words in ((PREVIOUS, "the previous setting"), (UNTUNED, "no tuning"))
        if name in errors
    ]
    sentence = f"MAE {quantity(errors[CURRENT], unit)}, {tuning.lead}"
    return figure, f"{sentence}: {', and '.join(against)}." if against else f"{sentence}."


def tuned_table(
    problem: Problem, setups: Mapping[str, Setup], outcomes: Mapping[str, SearchResult]
) -> tuple[pd.DataFrame, str]:
    assert problem.data
    actual, unit = problem.held_out()[1], problem.data.unit
    errors = {name: mae(actual, outcome.forecast) for name, outcome in outcomes.items()}
    places = decimals(min(errors.values(), default=1)) + 1
    rows = []
    for name in (*setups, UNTUNED):
        error, outcome = errors.get(name, np.nan), outcomes.get(name)
        row = {
            "Curve": name,
            "Settings": str(setups.get(name, "no search")),
            with_unit("MAE", unit): round(error, places),
            with_unit("Against current", unit): round(error - errors.get(CURRENT, np.nan), places),
        }
        if outcome and outcome.tuned:
            found = {"cost": outcome.convergence[-1, 1], **outcome.tuned}
            row |= {key.replace("_", " ").capitalize(): _short(v) for key, v in found.items()}
        rows.append(row)
    return pd.DataFrame(rows), (
        "What each search chose. A lower cost need not give a lower MAE; "
        "move Seed to see how much the result varies."
    )


def _styles(names: Collection[str]) -> Iterator[tuple[str, dict[str, Any]]]:
    """In the order of drawing, so that the current curve lies on top."""
    for rank, (name, look) in reversed(list(enumerate(TRACE_STYLES.items(), 1))):
        if name in names:
            yield name, look | {"legendrank": rank}


def _compared(error: float, other: float, unit: str) -> str:
    if np.isclose(error, other, rtol=1e-6, atol=0):
        return "the same as with"
    return f"{quantity(abs(error - other), unit)} {'less' if error < other else 'more'} than with"


def _short(value: float | str) -> float | str:
    return float(f"{value:.3g}") if isinstance(value, float) else value
