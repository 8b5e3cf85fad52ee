"""Tomorrow's curve, its peak and its risk."""

from dataclasses import replace

import pandas as pd
import streamlit as st

from forecasting.dashboard import display, outlook_state, widgets
from forecasting.dashboard.views.outlook import parts
from forecasting.outlook.outlook import Outlook
from forecasting.outlook.risk import Day, energy_unit
from forecasting.outlook.weather_table import weather_table, with_weather
from forecasting.reports.forecast import outlook as charts
from forecasting.reports.forecast.wording import chance, origin_sentence, signed, spread
from forecasting.reports.style import quantity
from forecasting.study.briefing import Briefing

RISK, WHY, EVERY_DAY, NEW_DATA = "Risk", "Why this forecast", "Day by day", "Weather and new load"


def show_figures(day: Day) -> None:
    unit, peak, low, ramp = study.data.unit, day.peak, day.minimum, day.ramp
    cards = [
        (f"Peak, {peak.time:%H:%M}", quantity(peak.value, unit), spread(peak)),
        (f"Minimum, {low.time:%H:%M}", quantity(low.value, unit), spread(low)),
        ("Energy", quantity(day.energy.value, energy_unit(unit)), spread(day.energy)),
        ("Passing the limit", chance(day.chance_above(limit)), f"of {quantity(limit, unit)}"),
    ]
    if ramp:
        per_hour = signed(ramp.value, f"{unit}/h")
        cards.insert(2, (f"Steepest ramp, {ramp.time:%H:%M}", per_hour, spread(ramp)))
    for column, card in zip(st.columns(len(cards), gap="xsmall"), cards, strict=True):
        label, value, detail = map(display.plain, card)
        column.metric(label, value, detail, delta_color="off", delta_arrow="off", border=True)


def edit_weather() -> None:
    table = weather_table(study.data, request)
    if table.columns.empty:
        st.caption("These data have no known-ahead factors. Add a weather file with its history.")
        return
    if request.day:
        st.caption("A past day keeps its observed weather. Try other weather on the What-if page.")
        return
    st.caption("Type or paste the weather forecast. Values are joined by straight lines.")
    times = {"_index": st.column_config.DatetimeColumn("Time", format="ddd D MMM, HH:mm")}
    key = f"weather-{study.data.digest}-{table.index[0]}-{len(table)}"
    typed: pd.DataFrame = st.data_editor(
        table, key=key, column_config=times, disabled=["_index"], placeholder="", height=320
    )
    if st.button("Use this weather", type="primary", disabled=typed.equals(table)):
        whole = outlook_state.whole_study()
        outlook_state.work_on(replace(whole, data=with_weather(study.data, typed)))
        st.rerun()


def show_forecast(result: Outlook) -> Day:
    st.caption(display.plain(f"{origin_sentence(result)} Ranges hold 80% of outcomes."))
    parts.notices(result.notices)
    days = {day.label: day for day in result.days}
    label = list(days)[result.first_whole]
    if len(days) > 1:
        options = {"buttons": True, "label_visibility": "collapsed"}
        label = widgets.choice("Day", list(days), label, key="outlook.shown", **options)  # type: ignore[arg-type]
    show_figures(days[label])
    display.chart(
        charts.outlook_figure(result, limit, study.bulletins),
        charts.outlook_sentence(result, study.bulletins),
        key="outlook",
        data=result.table,
    )
    return days[label]


study, variants = outlook_state.study(), outlook_state.variants()
display.header("Outlook", "The coming days' load, its peak and its risk.")
with st.sidebar:
    method = widgets.choice("Method", list(variants), study.variant.name, key="outlook.method")
    request = parts.request(study, parts.past_day(study))
    limit = parts.limit(study)
    widgets.reset()
outlook_state.note_choices(variants[method], request, limit)

ready = outlook_state.outlooks("outlook", [variants[method]], request)
with st.container():
    if ready:
        outlook_state.keep(study := study.with_outlook(ready[0]))
        day = show_forecast(ready[0])
briefing = Briefing(outlook_state.whole_study(), ready)

view = widgets.tabs([RISK, WHY, EVERY_DAY, NEW_DATA], key="outlook.view")
left, right = st.columns(2, gap="medium") if view != EVERY_DAY else (st.container(), st.container())
if view == NEW_DATA:
    with left:
        edit_weather()
    with right:
        parts.new_rows()
elif ready and view == RISK:
    with left:
        display.chart(*charts.peak_hour_chart(day), key="peak-hour", title="When the peak comes")
    with right:
        display.chart(*charts.limit_chart(day, limit), key="limit", title="Passing a limit")
elif ready and view == WHY:
    with left:
        chart = charts.waterfall_chart(ready[0], day)
        display.chart(*chart, key="waterfall", title="From a normal day to this one")
    with right:
        chart = charts.similar_days_chart(ready[0], day)
        display.chart(*chart, key="similar", title="The most similar past days")
elif ready:
    with left:
        parts.table(briefing.risks, "Chances come from whole-day paths.", key="risks")
        parts.table(briefing.figures, "Low to high is the 80% range.", key="figures")
if ready:
    parts.exports(briefing)

display.how_it_works(
    r"""
    The method is fitted some weeks back and advanced day by day, as in a backtest. Each past
    forecast leaves a whole path of errors $e_k(t)$. The weather forecast is wrong too, so the
    model $f$ is also asked about perturbed weather. One possible future is

    $$L_k(t) = f(w + \delta_k)(t) + e_k(t), \qquad
    \operatorname{sd}\,\delta(t) = 1.2\,(1 + 0.2\,t)\ \text{°C}, \quad t \text{ in days ahead.}$$

    Peak, ramp, energy and the chance of passing a limit are read off each of 1,000 such paths,
    because a day that runs high at 17:00 runs high at 18:00 as well.

    A **normal day** is the mean of all days within three weeks of this date, in every year. The
    calendar step goes to the mean of days of this kind; the weather step is the model's response
    to this weather as against the season's; the recent level is what remains.

    Days that the weather forecast does not reach come from a model fitted without it.
    """,
    source="Hyndman and Fan, *Density forecasting for long-term peak electricity demand*, for "
    "joining simulated weather with resampled blocks of errors",
)
