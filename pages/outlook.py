"""Tomorrow's curve, its peak and its risk."""

import streamlit as st

from forecasting.dashboard import display, widgets
from forecasting.dashboard.views.data import questions, upload
from forecasting.dashboard.views.outlook import choices, feed, issuing, parts, weather
from forecasting.data.energy import energy_unit
from forecasting.outlook.outlook import Outlook
from forecasting.outlook.risk import Bound, Day
from forecasting.reports.forecast import outlook as charts
from forecasting.reports.forecast import tables
from forecasting.reports.forecast.wording import chance, crossing, signed, spread
from forecasting.reports.style import quantity
from forecasting.study.briefing import Briefing

RISK, WHY, EVERY_DAY = "Risk", "Why this forecast", "Day by day"


def risk_card(day: Day, bound: Bound) -> tuple[str, str, str]:
    label, hours = f"Chance of {crossing(bound, study.data.unit)}", day.hours_beyond(bound)
    return label, chance(day.chance_beyond(bound)), f"{hours.expected:.1f} h {bound.side}, expected"


def show_figures(day: Day) -> None:
    unit, peak, low, ramp = study.data.unit, day.peak, day.minimum, day.ramp
    energy = energy_unit(unit)
    cards = [
        (f"Peak, {peak.time:%H:%M}", quantity(peak.value, unit), spread(peak, unit)),
        (f"Minimum, {low.time:%H:%M}", quantity(low.value, unit), spread(low, unit)),
        ("Energy", quantity(day.energy.value, energy), spread(day.energy, energy)),
    ]
    cards += [risk_card(day, bound) for bound in study.bounds]
    if ramp:
        per_hour = signed(ramp.value, f"{unit}/h")
        cards.insert(2, (f"Steepest ramp, {ramp.time:%H:%M}", per_hour, spread(ramp, f"{unit}/h")))
    display.cards(cards)


def show_forecast(result: Outlook) -> Day:
    parts.alerts(result, f"Add the missing rows under “{parts.NEW_DATA}”, below the chart.")
    st.caption(display.plain(f"{parts.origin(result)} Ranges are 80% intervals."))
    days = {day.label: day for day in result.days}
    label = list(days)[result.first_whole]
    with st.container(horizontal=True, vertical_alignment="center"):
        if len(days) > 1:
            options = {"buttons": True, "label_visibility": "collapsed"}
            label = widgets.choice("Day", list(days), label, key="outlook.shown", **options)  # type: ignore[arg-type]
        issuing.show(study, result)
    show_figures(days[label])
    display.chart(
        charts.outlook_figure(result, study.bounds, study.issued),
        charts.outlook_sentence(result, study.issued),
        key="outlook",
        data=result.table,
    )
    parts.notices(result.notices)
    return days[label]


study = choices.as_linked()
display.header("Outlook", "The coming days' load, its peak and its risk.")
with st.sidebar:
    choices.method(study)
    study = choices.on_day(study)
    choices.request(study)
    choices.bounds(study)

questions.open_doubts(study.data)
feed.banner(study)
ready = [
    issuing.as_issued(study, made) for made in parts.outlooks("outlook", study, [study.variant])
]
with st.container():
    if ready:
        day = show_forecast(ready[0])
briefing = Briefing(study, ready)

view = widgets.tabs([RISK, WHY, EVERY_DAY, parts.NEW_DATA], key="outlook.view")
left, right = st.columns(2, gap="medium")
if view == parts.NEW_DATA:
    if has_form := not feed.is_offered(study):
        with left:
            feed.form(study)
    with right if has_form else left:
        upload.uploader()
    upload.outcome()
    weather.show(study)
elif ready and view == RISK:
    with left:
        display.chart(*charts.peak_hour_chart(day), key="peak-hour", title="When the peak comes")
    with right:
        chart = charts.limit_chart(day, study.limit)
        display.chart(*chart, key="limit", title="Exceeding a limit")
    places = ((left, "floor-hours"), (right, "floor"))
    floor_charts = charts.floor_charts(day, study.floor).items()
    for (column, key), (title, chart) in zip(places, floor_charts, strict=False):
        with column:
            display.chart(*chart, key=key, title=title)
elif ready and view == WHY:
    with left:
        chart = charts.waterfall_chart(ready[0], day)
        display.chart(*chart, key="waterfall", title="From a normal day to this one")
    with right:
        chart = charts.similar_days_chart(ready[0], day)
        display.chart(*chart, key="similar", title="The most similar past days")
elif ready:
    sentence = "Each chance is the share of simulated days in which it happens."
    display.table(tables.risks(briefing), sentence, key="risks", data=briefing.risks, prose=True)
    sentence = "Forecast is read off the curve. Expected is the mean of the simulated days."
    display.table(
        tables.figures(briefing), sentence, key="figures", data=briefing.figures, prose=True
    )
if ready:
    parts.exports(briefing)

display.how_it_works(
    r"""
    The method is fitted some weeks back and advanced day by day, as in a backtest. Each past
    forecast leaves a whole path of errors $e_k(t)$. The weather forecast is wrong too, so the
    model $f$ is also asked about perturbed weather. One possible future is

    $$L_k(t) = f(w + \delta_k)(t) + e_k(t), \qquad
    \operatorname{sd}\,\delta(t) = 1.2\,(1 + 0.2\,t)\ \text{°C}, \quad t \text{ in days ahead.}$$

    Peak, ramp, energy and the chance of crossing a bound are read off each of 1,000 such paths,
    because a day that runs high at 17:00 runs high at 18:00 as well.

    A **normal day** is the mean of all days within three weeks of this date, in every year. The
    calendar step goes to the mean of days of this kind; the weather step is the model's response
    to this weather as against the season's; the recent level is what remains.

    Days that the weather forecast does not reach come from a model fitted without it.
    """,
    source="Hyndman and Fan, *Density forecasting for long-term peak electricity demand*, for "
    "joining simulated weather with resampled blocks of errors",
)
