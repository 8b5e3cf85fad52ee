from dataclasses import replace

import numpy as np
import pytest

from forecasting.core.errors import SettingError
from forecasting.data.merge import merge
from forecasting.outlook.outlook import outlook
from forecasting.outlook.request import Request
from forecasting.outlook.weather_table import daily_table, from_daily, from_hourly, hourly_table
from tests.made_up import town
from tests.mornings import LAST_WEEK, morning

TOWN = town(50)


def ahead(data):
    return data.factors["temperature"].values[40 * 24 :]


BLANK = morning(TOWN, 40, weather_days=0).between(0, 40)
TWO_DAYS = Request(horizon="2d")


def test_a_days_high_and_low_shape_a_curve_like_recent_days():
    table = daily_table(BLANK, TWO_DAYS)
    table.iloc[0] = [32, 20]
    typed = ahead(merge(BLANK, from_daily(BLANK, TWO_DAYS, table)))
    assert (typed[:24].max(), typed[:24].min()) == pytest.approx((32, 20))
    assert (typed[:24].argmax(), typed[:24].argmin()) == (15, 3)
    assert np.isnan(typed[24:]).all()


def test_a_new_high_stretches_the_forecast_that_was_there_and_leaves_the_past_alone():
    data = morning(TOWN, 40, 10, weather_days=2)
    table = daily_table(data, Request())
    table.iloc[0, 0] += 3
    typed = ahead(merge(data, from_daily(data, Request(), table)))
    assert typed[:24].max() == pytest.approx(table.iloc[0, 0])
    np.testing.assert_array_equal(
        np.delete(typed, range(10, 24)), np.delete(ahead(data), range(10, 24))
    )


def test_hourly_values_are_joined_by_lines_and_a_blank_day_stays_blank():
    table = hourly_table(BLANK, TWO_DAYS)
    assert table.shape == (16, 1)
    table.iloc[[0, 2, 4, 6], 0] = [10, 16, 22, 16]
    typed = merge(BLANK, from_hourly(BLANK, TWO_DAYS, table))
    assert list(ahead(typed)[[0, 3, 12, 15, 23]]) == [10, 13, 22, 19, 16]
    assert np.isnan(ahead(typed)[24:]).all()
    assert "temperature for Sun 11 Apr," in outlook(typed, LAST_WEEK, TWO_DAYS).notices[0]


def test_an_hourly_edit_bends_the_forecast_that_was_there():
    data = morning(TOWN, 40, 10, weather_days=2)
    table = hourly_table(data, Request())
    table.loc["2021-04-10 15:00", "temperature"] += 3
    moved = ahead(merge(data, from_hourly(data, Request(), table))) - ahead(data)
    np.testing.assert_allclose(moved, np.pad([1, 2, 3, 2, 1], (13, 30)), atol=1e-9)


@pytest.mark.parametrize(
    ("data", "is_daily", "cells", "message"),
    [
        (BLANK, False, [25], "too few values"),
        (BLANK, False, [290], "Sat 10 Apr, 00:00 cannot be 290 °C"),
        (BLANK, True, [25, np.nan], "a high, and a low below it"),
        (BLANK, True, [15, 25], "a high, and a low below it"),
        (BLANK, True, [290, 25], "high on Sat 10 Apr cannot be 290 °C"),
        (BLANK, True, [np.nan, np.nan], "Nothing in the table was changed"),
        (morning(TOWN, 40), False, [np.nan], "was cleared"),
        (morning(TOWN, 40), True, [np.nan, 15], "was cleared"),
    ],
)
def test_anything_else_is_named(data, is_daily, cells, message):
    shown, read = (daily_table, from_daily) if is_daily else (hourly_table, from_hourly)
    table = shown(data, Request())
    table.iloc[0] = cells
    with pytest.raises(SettingError, match=message):
        read(data, Request(), table)


def test_daily_weather_takes_one_value_a_day():
    factor = TOWN.factors["temperature"]
    daily = replace(factor, values=factor.values[::24].repeat(24))
    data = morning(TOWN.with_factors({"temperature": daily}), 40, weather_days=0)
    table = daily_table(data, TWO_DAYS)
    table["temperature"] = [31.0, 25.0]
    assert list(ahead(merge(data, from_daily(data, TWO_DAYS, table)))) == [31] * 24 + [25] * 24
