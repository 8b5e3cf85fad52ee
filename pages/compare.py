"""Compare: methods side by side on days that they have not seen."""

from datetime import time

import streamlit as st

from forecasting.dashboard import display, state, widgets
from forecasting.dashboard.views.compare import (
    ablation,
    decision,
    editor,
    export,
    findings,
    kept,
    results,
    weather,
)
from forecasting.dashboard.views.compare.runs import backtests, usual_plan
from forecasting.data.dataset import DAY
from forecasting.evaluation.plan import Plan
from forecasting.evaluation.published import published_forecasts
from forecasting.methods.registry import BASELINE, METHODS, choose
from forecasting.reports.forecast.comparison import lines_for

TEST_LENGTHS = (1, 2, 3, 7, 14, 21, 28, 42, 56, 91, 182, 365)
HORIZONS = {"1step": "One step", "24h": "A day", "2d": "2 days", "3d": "3 days", "7d": "A week"}
VIEWS = (
    "Forecasts", "Errors", "Day by day", "Weather", "Significance", "Repeats", "Findings",
    "Ablation", "Variants", "Decision", "Export",
)  # fmt: skip
EARLIER_NAMES = {"Trust": "Significance", "Seeds": "Repeats"}  # in links that users have kept

data, own = state.dataset(), state.study().own_variants
display.header("Compare", "Backtest methods on the same past days, and see which one to trust.")
usual = usual_plan(data)
kept.resume(HORIZONS)
offered = kept.methods()

widgets.send_on_release()
with st.sidebar:
    opening = [name for name, entry in METHODS.items() if entry.headline or name == BASELINE]
    names = widgets.choices(
        "Methods", list(offered), opening, key="compare.methods", select_all=False
    )
    everything = {"compare.methods": [variant.name for variant in choose("all")]}
    st.button(
        "Run all methods",
        icon=":material/play_arrow:",
        on_click=st.session_state.update,
        args=[everything],
    )
    if data.rivals and widgets.toggle(
        "Forecasts published in the file", True, key="compare.rivals"
    ):
        rivals = [
            name
            for name in published_forecasts(data)
            if name not in (*names, *(v.name for v in own))
        ]
    else:
        rivals = []

    newest = data.first_day + (data.end // data.slots - 1) * DAY
    last = widgets.day("Last test day", data.first_day + DAY, newest, newest, key="compare.to")
    lengths = sorted({len(usual.test_days(data)), kept.days() or 1, *TEST_LENGTHS})
    room = (last - data.first_day).days
    days = widgets.steps("Test days", lengths, len(usual.test_days(data)), key="compare.days")
    with st.container(horizontal=True, wrap=False):
        horizon = widgets.choice(
            "Horizon",
            list(HORIZONS),
            "24h",
            key="compare.horizon",
            format_func=HORIZONS.__getitem__,
        )
        hour = widgets.choice(
            "Issued at",
            range(24 if data.slots > 1 else 1),
            key="compare.issued",
            format_func=lambda hour: f"{time(hour):%H:%M}",
            disabled=horizon == "1step",
            help="At 10:00 the data end at 10:00, and the next day is scored.",
        )
    seeds = widgets.slider(
        "Repeats", 1, 10, 1, key="compare.seeds", help="Repeat each method with this many seeds."
    )
    widgets.reset()

plan = Plan(
    days=min(days, room),
    stop=None if last == newest else last,
    horizon=horizon,
    issue_time=f"{time(hour):%H:%M}" if hour and horizon != "1step" else None,
)
state.note_first_test_day(data, plan.test_days(data).start)
variants = choose([*(offered[name] for name in names), *own])
if renamed := EARLIER_NAMES.get(st.query_params.get("compare.view", "")):
    st.session_state["compare.view"] = renamed
view = widgets.tabs(
    [v for v in VIEWS if v != "Weather" or weather.is_offered(data)], key="compare.view"
)
repeats = backtests("compare", data, plan, variants, seeds=seeds, rivals=rivals)
backtest = repeats[0]
kept.keep(backtest, variants)
lines = lines_for(backtest, variants)

with st.container(key=f"view-{view}"):
    if view == "Variants":
        editor.show()
    elif view == "Ablation":
        ablation.show(data, plan, variants)
    elif not backtest.finished:
        if not variants:
            st.info("Choose at least one method in the sidebar.", icon=":material/info:")
    elif view == "Forecasts":
        results.forecasts(backtest, lines)
    elif view == "Errors":
        results.errors(backtest, lines)
    elif view == "Day by day":
        weather.missed_day(backtest, variants, results.day_by_day(backtest, lines))
    elif view == "Weather":
        weather.show(backtest, variants)
    elif view == "Significance":
        results.significance(backtest, lines)
    elif view == "Repeats":
        results.seeds(repeats, lines)
    elif view == "Findings":
        findings.show(backtest)
    elif view == "Decision":
        decision.show(repeats, variants)
    else:
        export.show(backtest, variants, seeds=seeds, rivals=bool(rivals))

kept.tell_of_missing(backtest, variants)
for name, reason in backtest.failures.items():
    st.warning(display.plain(f"{name}: {reason}"), icon=":material/info:")
st.caption(display.plain(" ".join(backtest.notes)))
results.methods(backtest)
display.how_it_works(
    r"""
    Each method is fitted some weeks before the test period, then moved forward one origin at a
    time. At an origin it sees the load up to then and the factors that are known ahead, and issues
    a forecast $\hat y$. Its 80% band comes from the errors of its own earlier forecasts. Missing
    and flagged load is never scored.

    $$
    \mathrm{MAE} = \frac1n \sum_t |\hat y_t - y_t| \qquad
    \mathrm{bias} = \frac1n \sum_t (\hat y_t - y_t) \qquad
    \mathrm{skill} = 1 - \frac{\mathrm{MAE}}{\mathrm{MAE}_\text{last-week}}
    $$

    Every method is scored on the same steps of the test days. With a horizon of several days,
    each test day is scored at every lead time.

    A difference is significant when the daily differences $d$ in MAE are too steady for chance.
    The statistic $\bar d \,/\, \mathrm{se}(\bar d)$ is set against Student's $t$ for a range of
    autocorrelations, and the p-values are averaged by how well each fits. The leader is picked
    from the same days, so Holm's correction covers every pair of methods. Two weeks can show only
    a very large difference.
    """,
    source="Diebold and Mariano, *Comparing Predictive Accuracy*; Holm, *A Simple Sequentially "
    "Rejective Multiple Test Procedure*",
)
