from dataclasses import replace
from datetime import date, timedelta

import numpy as np
import pandas as pd
import pytest

from forecasting.core.errors import SettingError
from forecasting.data.calendar import Calendar
from forecasting.data.dataset import Factor
from forecasting.evaluation.plan import Plan
from forecasting.evaluation.running import backtest_method
from forecasting.outlook.explanation import similar_days, waterfall
from forecasting.outlook.outlook import outlook
from forecasting.outlook.request import Request
from forecasting.outlook.weather_error import (
    DAILY_GROWTH,
    TYPICAL_ERROR,
    WeatherUncertainty,
    load_errors,
)
from tests.made_up import scrambled, town
from tests.mornings import DAY_OFF, EXACT, LAST_WEEK, PER_DEGREE, morning
from tests.mornings import exact_method as exact_method

TOWN = town(80)


def with_temperature(data, values, **changes):
    changed = replace(data.factors["temperature"], values=values, **changes)
    return data.with_factors({"temperature": changed})


@pytest.mark.parametrize(
    ("hour", "asked", "first", "last"),
    [
        (0, {}, "05-10 00", "05-10 23"),
        (10, {}, "05-10 10", "05-11 23"),
        (10, {"horizon": "7d"}, "05-10 10", "05-17 23"),
        (10, {"horizon": "2h"}, "05-10 10", "05-10 11"),
        (10, {"issue_time": "08:00"}, "05-10 08", "05-11 23"),
        (5, {"issue_time": "06:00"}, "05-10 05", "05-11 23"),
        (0, {"issue_time": "06:00"}, "05-10 00", "05-11 23"),
        (23, {"issue_time": "06:00"}, "05-10 23", "05-12 23"),
        (23, {"issue_time": "00:00"}, "05-10 23", "05-11 23"),
        (5, {"issue_time": "06:00", "horizon": "2h"}, "05-10 05", "05-10 07"),
        (0, {"issue_time": "22:00"}, "05-09 22", "05-10 23"),
        (10, {"day": "2021-05-01"}, "05-01 00", "05-01 23"),
        (10, {"day": "2021-05-01", "issue_time": "10:00"}, "04-30 10", "05-01 23"),
    ],
)
def test_it_runs_from_the_origin_to_the_end_of_whole_days(hour, asked, first, last):
    table = outlook(morning(TOWN, 70, hour), LAST_WEEK, Request(**asked)).table([0.05, 0.5])
    assert list(table.timestamp) == list(pd.date_range(f"2021-{first}", f"2021-{last}", freq="h"))
    columns = ["timestamp", "method", "forecast", "q10", "q90", "q05", "q50"]
    assert list(table) == columns + ["actual", "error"] * ("day" in asked) + ["quality"]
    assert (np.diff(table[["q05", "q10", "q50", "q90"]]) >= 0).all()


@pytest.mark.parametrize("hour", [0, 5, 6, 9])
def test_tomorrow_is_the_day_after_the_issue_wherever_the_load_ends(hour):
    result = outlook(morning(TOWN, 70, hour), LAST_WEEK, Request(issue_time="06:00"))
    assert result.days[result.first_whole].date == date(2021, 5, 11)


def test_a_day_beyond_the_load_is_refused():
    with pytest.raises(SettingError, match="cannot be forecast"):
        outlook(TOWN, EXACT, Request(day=date(2022, 1, 1)))


def test_with_certain_weather_a_past_day_is_its_backtest():
    day = date(2021, 5, 5)
    mine = (
        outlook(TOWN, EXACT, Request(day=day, weather_error=0))
        .table()
        .drop(columns=["error", "quality"])
    )
    tested = backtest_method(TOWN, Plan(start=day, stop=day), EXACT).table
    pd.testing.assert_frame_equal(mine, tested[list(mine)])


def test_a_past_day_and_its_explanation_do_not_depend_on_what_followed():
    request = Request(day=date(2021, 5, 5), issue_time="10:00")
    honest = outlook(TOWN, EXACT, request)
    blind = outlook(scrambled(TOWN, honest.origin, honest.horizon), EXACT, request)
    pd.testing.assert_frame_equal(honest.table().iloc[:, :5], blind.table().iloc[:, :5])
    assert waterfall(honest, honest.days[1]) == waterfall(blind, blind.days[1])


def test_weather_is_used_for_the_days_it_covers_and_for_no_others():
    result = outlook(morning(TOWN, 70, 10, weather_days=2), EXACT, Request(horizon="3d"))
    known = outlook(morning(TOWN, 70, 10, weather_days=4), EXACT, Request(horizon="3d"))
    without = outlook(morning(town(80, weather=False), 70, 10), EXACT, Request(horizon="3d"))
    np.testing.assert_allclose(result.forecast[:38], known.forecast[:38])
    np.testing.assert_allclose(result.forecast[38:], without.forecast[38:])
    assert "No forecast of temperature for Wed 12 May, Thu 13 May" in result.notices[0]
    assert "no weather forecast" in without.notices[0]
    assert not known.notices
    width = np.diff(result.quantiles(), axis=0)[0]
    assert width[38:].mean() > 1.5 * width[:38].mean()


@pytest.mark.parametrize(
    ("blank", "notice"),
    [
        (slice(23, 24), None),
        (slice(9, 13), "4 hours of temperature were missing"),
        (slice(12, 24), "No forecast of temperature"),
        (slice(4, 14), "No forecast of temperature"),
    ],
)
def test_gaps_in_the_weather_ahead_are_never_filled_in_silence(blank, notice):
    data = morning(TOWN, 70)
    values = data.factors["temperature"].values.copy()
    values[-24:][blank] = np.nan
    notices = outlook(with_temperature(data, values), EXACT).notices
    assert [notice in text for text in notices] == [True] * bool(notice)


def test_weather_with_no_history_and_load_that_was_filled_in_are_named():
    data = morning(TOWN, 70)
    load, recent = data.load.copy(), data.factors["temperature"].values.copy()
    load[69 * 24 + 9], recent[: 68 * 24] = np.nan, np.nan
    result = outlook(with_temperature(replace(data, load=load), recent), EXACT)
    assert result.groups[0].run.view.temperature is None
    assert "not used: temperature" in result.notices[0]
    assert "1 of the last 24 load values" in result.notices[1]


def test_it_says_when_the_holidays_run_out():
    data = replace(town(80, weather=False), calendar=Calendar({date(2021, 4, 2): ""}))
    assert "Holidays are known only up to 19 May" in outlook(data, EXACT).notices[-1]


@pytest.mark.parametrize("unit", ["°C", "°F"])
def test_the_weather_error_has_its_stated_size_and_grows_with_lead_time(unit):
    hot = TOWN.factors["temperature"].values + 20  # where the response is a straight line
    data = with_temperature(TOWN, hot * 1.8 + 32 if unit == "°F" else hot, unit=unit)
    run = outlook(morning(data, 70, weather_days=7), EXACT, Request(horizon="7d")).groups[0].run
    errors = load_errors(run, WeatherUncertainty(TYPICAL_ERROR), seed=0)
    expected = PER_DEGREE * TYPICAL_ERROR * (1 + DAILY_GROWTH * np.arange(168) / 24)
    np.testing.assert_allclose(errors.std(axis=0), expected)
    assert np.corrcoef(errors[:, 14], errors[:, 15])[0, 1] > 0.8


def test_bands_allow_for_weather_error_by_default_and_repeat_with_the_seed():
    def band(**asked):
        return outlook(morning(TOWN, 70), EXACT, Request(**asked)).quantiles()

    assert np.ptp(band()[:, 15]) > 2 * np.ptp(band(weather_error=0)[:, 15])
    assert np.array_equal(band(), band())
    assert not np.array_equal(band(), band(seed=1))


def test_the_age_is_that_of_the_last_observed_load():
    result = outlook(morning(TOWN, 70, 6), LAST_WEEK)
    assert result.age(pd.Timestamp("2021-05-10 08:30")) == timedelta(hours=2.5)


def test_the_waterfall_finds_the_planted_causes_and_adds_up():
    data = morning(TOWN, 69)  # a Sunday
    temperature = data.factors["temperature"].values.copy()
    usual = temperature.reshape(-1, 24)[48:69, 15]
    temperature[-24:] += 35 - temperature[-9]
    result = outlook(with_temperature(data, temperature), EXACT)
    steps = waterfall(result, result.days[0])
    total = steps.normal + steps.calendar + steps.weather + steps.recent_level
    assert total == pytest.approx(result.days[0].peak.value)
    assert steps.weather == pytest.approx(PER_DEGREE * (35 - usual.clip(18).mean()), abs=15)
    assert steps.calendar == pytest.approx(DAY_OFF * 14 / 21, abs=12)
    assert abs(steps.recent_level) < 12


def test_the_most_similar_day_is_the_one_of_its_kind_with_the_same_weather():
    days = TOWN.factors["temperature"].values.reshape(-1, 24).copy()
    days[[43, 47, 70]] = days[70] + 12  # a Tuesday, a Saturday, and the Monday to forecast
    result = outlook(morning(with_temperature(TOWN, days.ravel()), 70), EXACT)
    found = similar_days(result, result.days[0])
    assert found[0].date == pd.Timestamp("2021-04-13")
    assert all(day.date.day_of_week < 5 for day in found)


@pytest.mark.parametrize("minutes", [15, 1440])
def test_other_steps_and_columns_of_words(minutes):
    data = town(60, minutes, offset=-1100)
    sky = Factor(np.arange(len(data.load)) % 2.0, True, "weather", categories=("sun", "rain"))
    result = outlook(morning(data.with_factors({"sky": sky}), 55, weather_days=2), EXACT)
    day = result.days[0]
    assert day.whole
    assert day.peak.low <= day.peak.value <= day.peak.high
    assert (day.ramp is None) == (minutes == 1440)
    assert np.isfinite(waterfall(result, day).weather)
