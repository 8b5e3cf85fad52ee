from dataclasses import replace
from datetime import timedelta

import numpy as np
import pytest

from forecasting.data.foresight import foresight, with_observed_weather
from forecasting.data.view import view_at
from tests.forecast_weather import with_forecasts
from tests.made_up import town

TOWN = town(120)
TRUTH = TOWN.factors["temperature"].values


def test_a_view_holds_the_observed_past_and_the_latest_issue():
    data, origin = with_forecasts(TOWN, 30), 35 * 24 + 10
    seen = view_at(data, origin, 38).factors["temperature"].values
    np.testing.assert_array_equal(seen[:origin], TRUTH[:origin])
    np.testing.assert_array_equal(seen[origin:], data.archives["temperature"][5].values[10:48])
    later = view_at(data, origin, 38, late=13).factors["temperature"].values
    np.testing.assert_array_equal(later[-24:], data.archives["temperature"][6].values[:24])
    np.testing.assert_array_equal(
        view_at(with_observed_weather(data), origin, 38).temperature, TRUTH[: 37 * 24]
    )


def test_a_morning_with_no_issue_takes_the_one_before_and_then_never_the_observations():
    data = with_forecasts(TOWN, 30, days=2)
    data = replace(data, archives={"temperature": data.archives["temperature"][:3]})
    np.testing.assert_array_equal(
        view_at(data, 33 * 24, 24).ahead["temperature"], data.archives["temperature"][2].values[24:]
    )
    assert np.isnan(foresight(data, "temperature", 40 * 24, 41 * 24).values).all()
    assert not np.isin(view_at(data, 40 * 24, 24).ahead["temperature"][1:], TRUTH[40 * 24 :]).any()


def test_bias_and_error_are_learnt_for_each_lead():
    data, origin = with_forecasts(TOWN, 10, bias=2, error=0.8), 110 * 24
    known = foresight(data, "temperature", origin, origin + 72)
    leads = np.array([12, 36, 60])
    np.testing.assert_allclose(known.skill.bias_at(leads), [2, 3, 4], rtol=0.15)
    np.testing.assert_allclose(known.skill.error_at(leads), [0.8, 1.2, 1.6], rtol=0.2)
    issue = data.archives["temperature"][100]
    assert issue.at == data.time(origin) - timedelta(hours=1)
    assert (issue.values[:72] - known.values)[leads] == pytest.approx([2, 3, 4], rel=0.15)
    assert foresight(data, "temperature", 20 * 24, 21 * 24).skill is None


def test_a_forecast_with_no_bias_is_left_almost_alone():
    skills = [
        foresight(with_forecasts(TOWN, 10, seed=seed), "temperature", 110 * 24, 111 * 24).skill
        for seed in range(10)
    ]
    assert np.median([abs(skill.bias[3]) for skill in skills]) < 0.02
