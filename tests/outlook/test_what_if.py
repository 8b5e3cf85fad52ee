from dataclasses import replace
from datetime import date, timedelta

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from forecasting.core.errors import SettingError
from forecasting.data.dataset import Factor
from forecasting.outlook.outlook import outlook
from forecasting.outlook.request import Request
from forecasting.outlook.response import response
from forecasting.outlook.scenario import DemandResponse, Scenario
from forecasting.outlook.what_if import what_if
from tests.made_up import town
from tests.mornings import DAY_OFF, EXACT, LAST_WEEK, PER_DEGREE, Exact, morning
from tests.mornings import exact_method as exact_method

TOWN = town(80)
CELSIUS = TOWN.factors["temperature"].values + 15  # where the response is a straight line
HOT = replace(
    TOWN,
    load=TOWN.load + PER_DEGREE * (CELSIUS - np.maximum(CELSIUS - 15, 18)),
    factors={**TOWN.factors, "temperature": Factor(CELSIUS, True, "temperature", "°C")},
)


@pytest.fixture
def base():
    return outlook(morning(HOT, 70), EXACT)


def change(base, **changes):
    return what_if(base, Scenario(**changes)).forecast - base.forecast


def test_one_slider_moves_every_temperature_in_its_own_unit_with_no_refit(monkeypatch):
    data = HOT.with_factors({"airport": Factor(CELSIUS * 1.8 + 32, True, "temperature", "°F")})
    base = outlook(morning(data, 70), EXACT)
    monkeypatch.delattr(Exact, "fit")
    np.testing.assert_allclose(change(base, temperature=3), 3 * PER_DEGREE)


def test_a_factor_is_shifted_or_scaled_in_the_chosen_hours(base):
    shifted = change(base, shift={"temperature": 2}, hours="22-2")
    assert list(np.flatnonzero(shifted)) == [0, 1, 22, 23]
    assert shifted.max() == pytest.approx(2 * PER_DEGREE)
    scaled = change(base, scale={"temperature": 1.1})
    np.testing.assert_allclose(scaled, 0.1 * PER_DEGREE * CELSIUS[70 * 24 : 71 * 24])


def test_borrowed_weather_and_a_holiday_act_on_the_first_whole_day():
    base = outlook(morning(HOT, 70, 10, weather_days=3), EXACT, Request(horizon="2d"))
    days = CELSIUS.reshape(-1, 24)
    borrowed = change(base, weather_from=date(2021, 3, 6))
    np.testing.assert_allclose(borrowed, np.pad(PER_DEGREE * (days[5] - days[71]), (14, 24)))
    np.testing.assert_allclose(change(base, day="holiday"), np.pad([DAY_OFF] * 24, (14, 24)))


def test_a_sunday_can_be_worked():
    np.testing.assert_allclose(change(outlook(morning(HOT, 69), EXACT), day="workday"), -DAY_OFF)


def test_the_model_added_load_and_a_manual_edit_are_kept_apart(base):
    scenario = Scenario(temperature=1, growth=10, edit={"7-8": -40}).changed(
        {"block.size": 30, "block.hours": "8-12", "ev.size": 60, "solar.size": 100}
    )
    outcome = what_if(base, scenario)
    energy = {cause: load.sum() for cause, load in outcome.differences.items()}
    assert energy == pytest.approx(
        {
            "Model's response": 24 * PER_DEGREE,
            "Growth": 0.1 * outcome.model.sum(),
            "Block load": 30 * 4,
            "EV charging": 60 * 8 / 2,
            "Rooftop solar": -100 * 13 / 2,
            "Manual edit": -40,
        }
    )
    assert outcome.days[0].energy.value == pytest.approx(base.forecast.sum() + sum(energy.values()))
    assert outcome.added["Rooftop solar"].argmin() == 12


@given(st.integers(0, 47), st.integers(1, 20), st.sampled_from([5, 30, 60, 1440]))
def test_demand_response_returns_its_share_of_the_energy_at_any_step(start, length, minutes):
    hours = "-".join(f"{half % 48 // 2}:{half % 2 * 30:02}" for half in (start, start + length))
    times = pd.date_range("2021-03-01", periods=1440 // minutes, freq=f"{minutes}min")
    load = DemandResponse(size=100, hours=hours, rebound=40).load(times, timedelta(minutes=minutes))
    assert load.sum() * minutes / 60 == pytest.approx(-100 * length / 2 * 0.6)


def test_demand_response_cuts_the_risk_and_rebounds_afterwards(base):
    outcome = what_if(base, Scenario(demand_response=DemandResponse(size=90, hours="12-18")))
    np.testing.assert_allclose(
        outcome.added["Demand response"][11:22], [0, *[-90] * 6, 90, 90, 90, 0]
    )
    low, high = outcome.quantiles() - base.quantiles()
    assert low[15] == pytest.approx(-90) == high[15]
    shed = what_if(base, Scenario(growth=-10))
    limit = np.median(base.days[0].paths.max(axis=1))
    assert shed.days[0].chance_above(limit) < 0.05


def test_it_says_when_a_scenario_leaves_history_or_is_ignored(base):
    assert not what_if(base, Scenario(temperature=0.1)).notices
    assert "above the highest in the history" in what_if(base, Scenario(temperature=20)).notices[0]
    assert "below the lowest" in what_if(base, Scenario(temperature=-20)).notices[0]
    assert "is a workday already" in what_if(base, Scenario(day="workday")).notices[0]
    naive = outlook(morning(HOT, 70), LAST_WEEK)
    assert "last-week ignores" in what_if(naive, Scenario(temperature=1)).notices[0]
    dry = outlook(morning(HOT, 70, weather_days=0), EXACT)
    assert "none to change" in what_if(dry, Scenario(temperature=1)).notices[0]


def test_an_ignored_factor_is_named_even_beside_one_that_counts():
    data = HOT.with_factors({"wind": Factor(CELSIUS / 5, True, "wind")})
    outcome = what_if(
        outlook(morning(data, 70), EXACT), Scenario(temperature=1, shift={"wind": 0.1})
    )
    assert ["change of wind" in notice for notice in outcome.notices] == [True]


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"shift": {"price": 1}}, "not a number known ahead. Those are: temperature"),
        ({"weather_from": date(2020, 1, 1)}, "which the data lack"),
        ({"weather_from": date(2021, 5, 11)}, "which the data lack"),
    ],
)
def test_what_the_data_lack_is_refused(base, changes, message):
    with pytest.raises(SettingError, match=message):
        what_if(base, Scenario(**changes))


def test_the_response_curve_has_the_planted_slope(base):
    curve = response(base)
    np.testing.assert_allclose(np.diff(curve.peak) / np.diff(curve.temperature), PER_DEGREE)
    assert response(outlook(replace(HOT, factors={}), EXACT)) is None
