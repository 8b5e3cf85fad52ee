"""Scenarios side by side against the base forecast."""

from functools import partial

import streamlit as st

from forecasting.core.errors import SettingError
from forecasting.dashboard import display, widgets
from forecasting.dashboard.cache import RESULTS, fingerprint
from forecasting.dashboard.views.outlook import choices, parts
from forecasting.dashboard.views.what_if import scenario_controls
from forecasting.outlook.response import response
from forecasting.outlook.what_if import check_scenario
from forecasting.reports.forecast import tables
from forecasting.reports.forecast import what_if as charts
from forecasting.study.briefing import Briefing

DIFFERENCES, RESPONSE, EDIT = "Differences", "Peak against temperature", "Manual edit"

study = choices.as_linked()
variants = choices.variants(study)
display.header("What-if", "Change the weather, the day or the load, and see what the peak does.")
with st.sidebar:
    current = scenario_controls.scenario(study.data)
    study = choices.on_day(study, with_weather=True)
    choices.bounds(study)
    methods = widgets.choices(
        "Methods", list(variants), [study.variant.name], key="what_if.methods", max_selections=4
    )
    with st.expander("Horizon and weather error"):
        choices.request(study)
    widgets.reset()

scenarios, unsuited = [], []
for scenario in scenario_controls.with_kept(current):
    try:
        check_scenario(study.data, scenario)
        scenarios.append(scenario)
    except SettingError as error:
        unsuited.append(str(error))

chosen = [variants[name] for name in methods] or [study.variant]
if ready := parts.outlooks("what-if", study, chosen):
    briefing = Briefing(study, ready, scenarios)
    display.chart(
        *charts.scenarios_chart(briefing), key="scenarios", data=lambda: briefing.forecasts
    )
    parts.notices([*unsuited, *briefing.warnings])
    display.table(
        tables.scenarios(briefing),
        tables.scenarios_sentence(briefing),
        key="comparison",
        data=briefing.comparison,
        prose=True,
    )
    view = widgets.tabs([DIFFERENCES, RESPONSE, EDIT], key="what_if.view")
    if view == EDIT:
        scenario_controls.manual_edit(study.data.unit)
    elif view == RESPONSE:
        keys = [fingerprint((response, b.data, b.variant, b.request, b.forecast)) for b in ready]
        curves = [
            RESULTS.compute(k, partial(response, b)) for k, b in zip(keys, ready, strict=True)
        ]
        if chart := charts.response_chart(briefing, curves):
            display.chart(*chart, key="response")
        else:
            st.caption("This forecast has no temperature ahead, so there is no response to show.")
    elif scenarios:
        outcome = briefing.outcomes[len(scenarios) - 1]
        display.chart(
            *charts.differences_chart(outcome), key="differences", title=scenarios[-1].name
        )
    parts.exports(briefing)

display.how_it_works(
    r"""
    A scenario has three parts, which are kept apart:

    $$L(t) = \underbrace{f(w')(t)}_{\text{the model}}
    + \underbrace{g\,f(w')(t) + \text{block} + \text{EV} - \text{solar} - \text{shed}
    + \text{rebound}}_{\text{arithmetic}} + \underbrace{m(t)}_{\text{manual edit}}$$

    The fitted model $f$ is asked again with other weather or another calendar, $w'$; nothing is
    refitted, and the past stays as it was. Load that history has not seen cannot be learnt, so it
    is plain arithmetic: growth $g$, a steady block, and EV charging and solar as an arch
    $\sin^2(\pi t / T)$ over their hours. Demand response sheds a steady load, and the rebound
    brings a share of that energy back over the next three hours.

    Risks use the base forecast's error paths, widened where the method finds the day harder.
    """,
    source="the model's own response; the shapes of added load are Loadscope's conventions",
)
