from dataclasses import replace

import numpy as np

from forecasting.outlook.outlook import Request, outlook
from forecasting.outlook.weather_table import weather_table, with_weather
from tests.made_up import town
from tests.mornings import LAST_WEEK, morning

TOWN = town(50)


def ahead(data):
    return data.factors["temperature"].values[40 * 24 :]


def test_typed_values_are_joined_by_lines_and_a_blank_day_stays_blank():
    data, request = morning(TOWN, 40, weather_days=0).between(0, 40), Request(horizon="2d")
    table = weather_table(data, request)
    assert table.shape == (16, 1)
    table.iloc[[0, 4, 7], 0] = [10, 22, 13]
    typed = with_weather(data, table)
    assert list(ahead(typed)[[0, 6, 12, 18, 23]]) == [10, 16, 22, 16, 13]
    assert np.isnan(ahead(typed)[24:]).all()
    assert "temperature for Sun 11 Apr:" in outlook(typed, LAST_WEEK, request).notices[0]


def test_an_edit_bends_the_forecast_that_was_there_and_leaves_the_past_alone():
    data = morning(TOWN, 40, 10, weather_days=2)
    table = weather_table(data, Request())
    assert with_weather(data, table).digest == data.digest
    table.loc["2021-04-10 15:00", "temperature"] += 3
    moved = ahead(with_weather(data, table)) - ahead(data)
    np.testing.assert_allclose(moved, np.pad([1, 2, 3, 2, 1], (13, 30)), atol=1e-9)


def test_daily_weather_takes_one_value_a_day():
    factor = TOWN.factors["temperature"]
    daily = replace(factor, values=factor.values[::24].repeat(24))
    data = morning(TOWN.with_factors({"temperature": daily}), 40, weather_days=0)
    table = weather_table(data, Request(horizon="2d"))
    table["temperature"] = [31.0, 25.0]
    assert list(ahead(with_weather(data, table))) == [31] * 24 + [25] * 24
