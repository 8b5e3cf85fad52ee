from dataclasses import replace

import numpy as np
import pytest

from forecasting.methods.registry import Variant
from forecasting.outlook.miss import Miss
from forecasting.outlook.scenario import Scenario
from forecasting.reports.export.html import html_report
from forecasting.reports.forecast import tables, what_if
from forecasting.reports.forecast.miss import miss_sentence
from forecasting.reports.forecast.wording import chance
from forecasting.study.briefing import Briefing
from forecasting.study.study import Study
from tests.made_up import town
from tests.mornings import EXACT, morning
from tests.mornings import exact_method as exact_method

LONG = "+3 °C, holiday, +3% growth, EV charging, rooftop solar & demand response"


def briefing_of(*scenarios, scale=1.0, **bounds):
    data = morning(town(60), 50)
    study = Study(replace(data, load=scale * data.load, unit="MW"), **bounds)
    return Briefing(
        study,
        [study.outlook(EXACT if scale == 1 else Variant("last-week", "last-week"))],
        scenarios,
    )


def test_a_small_peak_keeps_three_figures_beside_a_large_energy():
    briefing = briefing_of(scale=0.005)
    day, shown = briefing.outlooks[0].days[0], tables.figures(briefing).set_index("Figure")
    assert day.peak.value < 10 < 100 < day.energy.value
    assert shown.Forecast["Peak"] == f"{day.peak.value:.2f} MW"
    assert shown.Forecast["Energy"] == f"{day.energy.value:.0f} MWh"


def test_a_chance_names_its_bound_with_the_unit_and_is_never_certain():
    briefing = briefing_of(limit=90, floor=0)
    risks = tables.risks(briefing).iloc[0]
    assert risks["Chance of exceeding 90.0 MW"] == "over 99%"
    assert risks["Chance of reverse flow"] == "under 1%"
    assert "chance above 90 %" not in html_report(briefing)


def test_the_table_of_scenarios_agrees_with_the_sentence():
    peak = briefing_of().outlooks[0].days[0].peak.value
    briefing = briefing_of(Scenario(name="Plant").changed({"block.size": 5}), limit=round(peak))
    base, plant = tables.scenarios(briefing).to_dict("records")
    assert (base["Peak (MW)"], plant["Peak (MW)"]) == (f"{peak:,.0f}", f"{peak + 5:,.0f} (+5)")
    assert plant["Energy (MWh)"].endswith("(+120)")
    was, now = (row[f"Chance of exceeding {peak:,.0f} MW"] for row in (base, plant))
    assert was == chance(briefing.comparison["chance above limit %"][0] / 100)
    assert f"from {was} to {now}" in what_if.scenarios_chart(briefing)[1]


def test_a_long_name_wraps_in_the_legend_and_takes_no_room_from_the_curves():
    short, long = (
        what_if.scenarios_chart(briefing_of(Scenario(name=name, growth=3), limit=900))[0]
        for name in ("Short", LONG)
    )
    lines = next(trace.name for trace in long.data if "<br>" in (trace.name or "")).split("<br>")
    assert " ".join(lines) == LONG.replace("&", "&amp;")
    assert long.layout.height > short.layout.height


def test_only_the_causes_that_move_the_peak_are_named():
    changes = {"ev.size": 900, "solar.size": 10, "solar.hours": "6-8"}
    (outcome,) = briefing_of(Scenario().changed(changes)).outcomes
    sentence = what_if.differences_chart(outcome)[1]
    assert "EV charging +" in sentence and "solar" not in sentence


@pytest.mark.parametrize(("came", "said"), [(10, "no other temperature"), (12, "2.0 °C too cold")])
def test_a_weather_forecast_is_judged_only_against_other_weather(came, said):
    flat = np.ones(24)
    seen = town(2).times(0, 24), 105 * flat, 100 * flat, flat < 0
    sentence = miss_sentence(Miss(*seen, (came - 10) * flat, 10 * flat, came * flat), "MW")
    assert said in sentence
    assert ("the weather that came" in sentence) == (came != 10)
