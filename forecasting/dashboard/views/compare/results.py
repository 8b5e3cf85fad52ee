"""The Compare page's views of a backtest."""

from collections.abc import Sequence
from datetime import date

import numpy as np
import pandas as pd
import streamlit as st

from forecasting.core.text import decimals, with_unit
from forecasting.dashboard import display, widgets
from forecasting.data.clock import to_zone
from forecasting.data.dataset import DAY
from forecasting.evaluation.backtest import Backtest
from forecasting.methods.registry import METHODS, plug_in_failures
from forecasting.reports.forecast import comparison
from forecasting.reports.forecast.comparison import Lines
from forecasting.reports.forecast.wording import with_error_unit

MEANINGS = {
    "MAE": "Mean absolute error",
    "MSE": "Mean squared error",
    "RMSE": "Root mean squared error",
    "MAPE %": "Mean absolute error as a share of the load",
    "bias": "Forecast minus actual: positive when the forecast runs high",
    "peak MAE": "MAE of the height of the daily peak",
    "peak time error (min)": "MAE of the time of the daily peak",
    "skill %": "How much lower the MAE is than that of last-week",
    "coverage %": "Actuals inside the 80% band",
    "pinball": "Mean pinball loss at the 0.1, 0.5 and 0.9 quantiles",
    "seconds": "Run time, tuning included",
}


def forecasts(backtest: Backtest, lines: Lines) -> None:
    place = st.container()
    apart = widgets.toggle("A panel for each method", key="compare.panels")
    with place:
        display.chart(
            *(comparison.small_multiples if apart else comparison.overlay)(backtest, lines),
            key="curves",
            data=lambda: to_zone(backtest.table, backtest.data.timezone),
        )
    leaderboard(backtest, key="leaderboard", title="Leaderboard")


def leaderboard(backtest: Backtest, *, key: str, title: str) -> None:
    board = backtest.leaderboard
    formats = dict.fromkeys(("skill %", "coverage %", "seconds"), "%.1f")
    formats |= {"MAPE %": "%.2f", "peak time error (min)": "%.0f", "MSE": _format(board.MSE.min())}
    columns = {
        name: st.column_config.NumberColumn(
            name.replace("time error (min)", "time, min"),
            help=MEANINGS.get(name),
            format=formats.get(name, _format(board.MAE.min())),
        )
        for name in board
    }
    display.table(
        board,
        backtest.verdict,
        key=key,
        title=with_error_unit(title, backtest.data.unit),
        folded=["MSE", "pinball"],
        column_config={"method": st.column_config.TextColumn(width=130, pinned=True), **columns},
        height="content",
    )


def errors(backtest: Backtest, lines: Lines) -> None:
    if backtest.data.slots > 1:
        display.chart(*comparison.errors(backtest, lines, "hour"), key="by-hour", title="By hour")
    display.chart(
        *comparison.errors(backtest, lines, "weekday"), key="by-weekday", title="By weekday"
    )
    shown = comparison.errors(backtest, lines, "kind of day")
    display.chart(*shown, key="by-kind", title="By kind of day")


def day_by_day(backtest: Backtest, lines: Lines) -> date:
    """Returns the day that is shown."""
    tested = backtest.plan.test_days(backtest.data)
    first, last = (backtest.data.first_day + day * DAY for day in (tested[0], tested[-1]))
    shown = comparison.errors(backtest, lines, "day", height=200)
    points = display.chart(*shown, key="by-day", clickable=True)
    clicked = pd.Timestamp(points[0]["x"]).date() if points else None
    # A selection stays until the chart changes, and must not undo a later choice below.
    if clicked and clicked != st.session_state.get("clicked day") and first <= clicked <= last:
        st.session_state["compare.day"] = clicked
    st.session_state["clicked day"] = clicked
    daily = backtest.errors_by("day")[backtest.leaderboard.index[0]]
    hardest = daily.idxmax().date()
    with st.container(horizontal=True, vertical_alignment="center"):
        label = "Click a day above, or pick one"
        st.markdown(f"**{label}**", width="content")
        day = widgets.day(
            label, first, last, hardest, key="compare.day", width=150, label_visibility="collapsed"
        )
    display.chart(*comparison.one_day(backtest, lines, day), key="day")
    return day


def significance(backtest: Backtest, lines: Lines) -> None:
    leads, bands = st.columns(2, gap="medium")
    with leads:
        table = backtest.leads
        verdicts = np.select(
            [table.real, table.p.isna()], ["significant", "too few days"], "not significant"
        )
        gap = _format(backtest.leaderboard.MAE.min())
        display.table(
            table.drop(columns="real").assign(lead=verdicts),
            backtest.verdict,
            key="leads",
            title=f"{backtest.leaderboard.index[0]} against each other method",
            column_config={
                "MAE behind": st.column_config.NumberColumn(
                    with_unit("MAE behind", backtest.data.unit), format=gap
                ),
                "p": st.column_config.NumberColumn("p, corrected", format="%.3f"),
                "lead": st.column_config.TextColumn("Difference"),
            },
        )
    with bands:
        if shown := comparison.coverage(backtest, lines):
            display.chart(*shown, key="coverage", title="Coverage of the 80% bands")
    blends = {result.name: result for result in backtest.finished if comparison.is_blend(result)}
    for number, (name, result) in enumerate(blends.items()):
        shown = comparison.member_weights(result)
        display.chart(*shown, key=f"weights-{number}", title=f"Weights of the members of {name}")


def seeds(repeats: Sequence[Backtest], lines: Lines) -> None:
    if len(repeats) == 1:
        st.markdown(
            "Forests, networks and swarms draw random numbers. Would another seed change the order?"
        )
        st.button(
            "Repeat over 3 seeds", on_click=st.session_state.update, args=[{"compare.seeds": 3}]
        )
        return
    maes = pd.DataFrame({run.plan.seed: run.leaderboard.MAE for run in repeats if run.finished})
    unit = repeats[0].data.unit
    display.chart(*comparison.seed_spread(maes, lines, unit), key="seeds")
    summary = maes.T.agg(["count", "mean", "std", "min", "max"]).T.sort_values("mean")
    shape = st.column_config.NumberColumn(format=_format(maes.min().min()))
    display.table(
        summary.rename(columns={"count": "seeds"}),
        key="seed-summary",
        title=with_unit("MAE over the seeds", unit),
        column_config=dict.fromkeys(("mean", "std", "min", "max"), shape),
    )


def methods(backtest: Backtest) -> None:
    """Every method: what it is, and what it trained on here or what it lacks."""
    fold = st.expander("The methods", icon=":material/list:", key="methods", on_change="rerun")
    if not fold.open:
        return
    trained = {result.name: result.trained_on for result in backtest.finished}
    rows = []
    for name in dict.fromkeys([*trained, *METHODS]):
        entry = METHODS.get(name)
        install = entry and entry.method.missing_extra()
        here = f"Not installed: {install}" if install else trained.get(name, "")
        rows.append(
            (name, entry.family if entry else "Yours", entry.summary if entry else "", here)
        )
    table = pd.DataFrame(rows, columns=["Method", "Family", "What it is", "In this comparison"])
    fold.table(table.map(display.plain), hide_index=True, border="horizontal")
    for why in plug_in_failures():
        fold.warning(display.plain(why), icon=":material/info:")


def _format(smallest: float) -> str:
    """One number of decimals for a whole column, so that its figures line up."""
    return f"%,.{decimals(smallest / 10)}f"
