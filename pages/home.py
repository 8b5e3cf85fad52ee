"""Home: what Loadscope does, tomorrow's forecast with one score, and the ways in."""

from dataclasses import replace

import streamlit as st

from forecasting.dashboard import display, state
from forecasting.dashboard.views import home
from forecasting.dashboard.views.compare.runs import backtests, usual_plan
from forecasting.dashboard.views.data import drafts, upload
from forecasting.dashboard.views.outlook import issuing, parts
from forecasting.evaluation.running import LAST_WEEK
from forecasting.methods.registry import DEFAULT
from forecasting.outlook.quality import NO_WEATHER
from forecasting.reports.forecast.home import recent_and_next
from forecasting.reports.forecast.wording import series_title

study, data = state.study(), state.dataset()
title, drop = st.columns([3, 2], gap="medium", vertical_alignment="center")
with title:
    display.header(
        "Forecast tomorrow's load",
        "Give Loadscope your electricity load. It forecasts the next days with their peak and "
        "risk, tests methods on your own data, and shows how they work.",
    )
with drop:
    upload.uploader(
        upload.LABEL if state.studies() else "Try your own file: CSV or Excel, as it is"
    )
upload.outcome()
if drafts.waiting():  # the forecast below would be taken for that of the new file
    st.stop()
with st.container():
    home.studies()

row = st.container(horizontal=True, wrap=False, gap="medium")
chart, figures = row.container(), row.container(width=205)
with st.sidebar:  # where progress bars can come and go without moving the page
    outlooks = parts.outlooks("outlook", study, [study.variant])
    ahead = issuing.as_issued(study, outlooks[0]) if outlooks else None
    # The score is that of the method that forecasts, issued at the same time of day.
    plan = replace(usual_plan(data), issue_time=study.request.issue_time)
    (backtest,) = backtests("home", data, plan, [variant := study.variant])
    if ahead:
        for name, reason in backtest.failures.items():
            st.caption(display.plain(f"{name} has no score yet. {reason}"))
    if variant.name == DEFAULT:
        st.caption(
            "**auto** is the default method. It blends models that learn from past load, the "
            "calendar and the weather, and needs no settings."
        )

with figures:
    with st.container():
        if ahead:
            home.peak(ahead)
        else:
            st.caption(display.plain(f"No forecast from {variant.name} yet: see the sidebar."))
        if backtest.finished:
            home.score(backtest)
    first = ("fleet", "See every series") if study.is_fleet else ("outlook", "See the outlook")
    home.links([first, ("compare", "Compare methods")])
with chart:
    if not backtest.finished:  # the simplest forecast is there at once
        with st.sidebar:
            (backtest,) = backtests("home-meanwhile", data, plan, [variant := LAST_WEEK])
    if backtest.finished:
        figure, sentence = recent_and_next(backtest, variant, ahead)
        display.chart(
            figure, " ".join([f"{series_title(study)}.", sentence, *backtest.notes]), key="home"
        )
if ahead:
    parts.alerts(ahead)
    if NO_WEATHER in ahead.lacks:
        where = {"outlook.view": parts.NEW_DATA}
        label, icon = "Add a weather forecast", ":material/partly_cloudy_day:"
        st.page_link("pages/outlook.py", label=label, icon=icon, query_params=where)
home.methods()
