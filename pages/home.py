"""Home: a real forecast at once, and a way in for each kind of user."""

import streamlit as st

from forecasting.dashboard import display, jobs, state
from forecasting.dashboard.views.compare.runs import backtests, usual_plan
from forecasting.methods.registry import BASELINE, DEFAULT, choose
from forecasting.outlook.outlook import outlook
from forecasting.reports import style
from forecasting.reports.forecast import comparison
from forecasting.reports.forecast.outlook import outlook_sentence
from forecasting.reports.style import quantity

WAYS_IN = {
    ("Analyst", "query_stats"): (
        "Find out which method to trust.",
        {"data": "Load your data", "compare": "Compare methods"},
    ),
    ("Teacher", "school"): (
        "Look inside five papers, with sliders.",
        {"vmd": "Split the load into modes", "papers": "Test the papers' claims"},
    ),
    ("Operator", "electric_bolt"): (
        "Get tomorrow's peak and its risk.",
        {"outlook": "Tomorrow's outlook", "what_if": "What if it is hotter?"},
    ),
}

study, data = state.study(), state.dataset()
display.header(
    "Short-term load forecasting",
    f"{study.name}: each day was forecast at the midnight before it, from the load up to then.",
)
chart, progress = st.container(), st.container()
for column, ((who, icon), (promise, links)) in zip(st.columns(3), WAYS_IN.items(), strict=True):
    with column.card(who, icon=f":material/{icon}:", caption=promise).container(gap=None):
        for page, words in links.items():
            st.page_link(f"pages/{page}.py", label=words, icon=":material/arrow_forward:")

variants, plan, ahead = choose([DEFAULT, BASELINE]), usual_plan(data), None
with progress:
    (backtest,) = backtests("home", data, plan, variants)
    if why := study.variant.missing:
        st.warning(display.plain(f"{study.variant.name}: {why}"), icon=":material/info:")
    elif DEFAULT in backtest.leaderboard.index:  # the same job as the Outlook page opens with
        question = (data, study.variant, study.request, study.starts_for(study.request))
        ahead = jobs.run("home-ahead", outlook, *question, label="Tomorrow")
    for name, reason in backtest.failures.items():
        st.warning(display.plain(f"{name}: {reason}"), icon=":material/info:")

if backtest.finished:
    lines = comparison.lines_for(backtest, variants)
    days = 6 if data.slots > 1 else None
    figure, sentence = comparison.overlay(backtest, lines, days=days, height=320)
    if ahead:
        comparison.add_outlook(figure, ahead, {**style.method_lines([ahead.variant]), **lines})
        sentence = " ".join([sentence, outlook_sentence(ahead), *ahead.notices])
    with chart:
        display.chart(figure, sentence, key="home")
    with st.sidebar:
        board = backtest.leaderboard
        name = DEFAULT if DEFAULT in board.index else BASELINE
        scores = board.loc[name]
        st.subheader(f"{name}, over the last {plan.days} days", anchor=False)
        st.metric("Mean error", display.plain(quantity(scores["MAE"], data.unit)))
        if "MAPE %" in scores:
            st.metric("As a share of the load", f"{scores['MAPE %']:.1f}%")
        if name == DEFAULT:
            st.metric("Error saved against repeating last week", f"{scores['skill %']:.0f}%")
        st.metric("Actuals inside the 80% band", f"{scores['coverage %']:.0f}%")
        st.caption(display.plain(" ".join(backtest.notes)))
