"""A reading is checked against the world: its zone, its weather's hours, its scale."""

import numpy as np
import pandas as pd
import pytest

from forecasting.data.merge import merge
from forecasting.data.reading import Question, ReadOptions, read_each, read_rows
from forecasting.data.reading.doubts import KEPT_DAYS, doubts, zone_question
from tests.data.reading.look_alikes import (
    air,
    assert_same,
    plain,
    reading,
    series,
    table,
    temperature_in,
)


def by_the_hour(start, stop, zone):
    """Load that follows the local clock: an office's day."""
    times = pd.date_range(start, stop, freq="h", tz=zone, inclusive="left")
    noise = np.random.default_rng(0).normal(0, 2, len(times))
    return pd.Series(100 + 80 * ((times.hour >= 7) & (times.hour < 19)) + times.hour + noise, times)


WINTER = by_the_hour("2024-02-15", "2024-03-30", "Europe/Madrid").round(1)


def test_one_offset_is_asked_about_only_where_the_zones_that_fit_it_differ():
    data = reading(plain(WINTER)).dataset
    assert zone_question(data, days_ahead=1) is None
    question = zone_question(data, days_ahead=2)
    assert question.meanings == {
        "CET": "The clocks change on 31 March 2024",
        "UTC+01:00": "The clocks never change",
    }
    for answer in question.answers:
        assert not doubts(reading(plain(WINTER), timezone=answer).dataset, KEPT_DAYS)
    china = reading(plain(by_the_hour("2024-02-15", "2024-03-30", "Asia/Shanghai"))).dataset
    assert not doubts(china, KEPT_DAYS)


def test_rows_with_the_summers_offset_put_the_zone_right():
    spring = by_the_hour("2024-03-30", "2024-04-02", "Europe/Madrid")
    data = reading(plain(WINTER)).dataset
    merged = merge(data, read_rows(plain(spring), data)[0])
    assert merged.timezone == "CET"
    assert_same(pd.Series(merged.load, merged.timestamps)["2024-03-30":], spring.tz_localize(None))


@pytest.mark.parametrize("zone", ["America/Chicago", "Australia/Sydney", "CET", "Asia/Tokyo"])
@pytest.mark.parametrize("whole_local_days", [True, False])
def test_utc_is_asked_about_with_the_likely_zones(zone, whole_local_days):
    load = by_the_hour("2024-02-20", "2024-05-01", zone)
    frame = pd.DataFrame({"load": load, "temperature": air(load)}).tz_convert("UTC")
    frame = frame if whole_local_days else frame["2024-02-22":"2024-04-28"]
    (question,) = doubts(reading(frame).dataset)
    assert question.option == "timezone"
    assert (zone in question.answers[:2], question.answers[-1]) == (True, "UTC")
    assert not doubts(reading(frame, timezone="UTC").dataset)


LOAD = series("2021-06-07", 14)
SUN = pd.Series(np.clip(800 * np.cos((LOAD.index.hour - 12.5) * np.pi / 12), 0, None), LOAD.index)


@pytest.mark.parametrize(("name", "weather"), [("temperature", air(LOAD)), ("GHI", SUN.round())])
@pytest.mark.parametrize("hours", [-10, -4, 0, 1, 5, 8])
def test_weather_on_another_clock_is_noticed_and_the_shift_offered(name, weather, hours):
    files = plain(LOAD), plain(weather.shift(hours, freq="h"), column=name)
    found = doubts(reading(*files).dataset)
    assert len(found) == (abs(hours) > 1)
    for question in found:
        assert (question.option, question.answers[0]) == ("weather_shift", str(-hours))
        assert_same(table(*files, weather_shift=-hours)[name], weather)
        assert not doubts(reading(*files, weather_shift=0).dataset)


def test_load_and_weather_that_are_off_together_suggest_utc():
    frame = pd.DataFrame({"load": LOAD, "temperature": air(LOAD)}).shift(7, freq="h")
    (question,) = doubts(reading(frame).dataset)
    assert (question.option, question.answers) == ("file_timezone", ("UTC",))


@pytest.mark.parametrize("zone", [None, "America/New_York"])
def test_a_daily_shape_that_moves_when_the_clocks_change(zone):
    load = by_the_hour("2024-02-20", "2024-04-01", "America/New_York")
    assert not doubts(reading(load.tz_localize(None), timezone=zone).dataset)
    standard = load.tz_convert("Etc/GMT+5").tz_localize(None)
    (question,) = doubts(reading(standard, timezone=zone).dataset)
    assert "moves by an hour around 2024-03-10" in question.doubt
    assert question.answers == (("UTC-05:00",) if zone else ())


def cold_month(mean, swing, response):
    load = series("2021-01-04", 35)
    weather = air(load, mean, swing)
    return pd.DataFrame({"load": (load + response * weather).round(1), "temperature": weather})


@pytest.mark.parametrize(
    ("frame", "unit"),
    [
        (cold_month(28, 12, -15), "°F"),
        (cold_month(28, 8, 15), "°C"),
        (cold_month(2, 5, -15), "°C"),
        (cold_month(28, 2, 0), "°C"),
    ],
    ids=["a winter in °F", "a southern summer", "a winter in °C", "the tropics"],
)
def test_the_load_shows_the_scale_of_a_month(frame, unit):
    assert reading(frame).dataset.factors["temperature"].unit == unit


@pytest.mark.parametrize("frame", [cold_month(30, 5, -15), cold_month(8, 16, -15)])
def test_a_month_that_could_be_in_either_scale_is_asked_about(frame):
    with pytest.raises(Question) as asked:
        reading(frame)
    assert (asked.value.option, asked.value.answers) == ("temperature_unit", ("C", "F"))
    assert reading(frame, temperature_unit="F").dataset.factors["temperature"].unit == "°F"
    assert reading(frame, country="DE").dataset.factors["temperature"].unit == "°C"


def test_a_later_file_that_states_its_scale_settles_the_earlier_one():
    weather = air(series("2021-01-04", 10), 20, 4)
    files = plain(weather[:192], column="temp"), plain(weather[192:], column="temp (°F)")
    found = reading(plain(series("2021-01-04", 8)), *files)
    assert_same(temperature_in(found), weather)
    assert found.dataset.factors["temp"].unit == "°F"


def test_later_rows_in_tenths_join_their_history():
    weather = air(series("2021-03-01", 10), 6, 3)
    tenths = (weather * 10).round().rename("temp")
    data = reading(plain(series("2021-03-01", 9)), tenths[:216]).dataset
    merged = merge(data, read_rows(tenths[216:], data)[0])
    np.testing.assert_allclose(merged.factors["temp"].values, weather)


PLACES = ["Northgate", "Eastfield", "Wind Hill", "Rain Ford", "Holiday Park", "Solar Way"]
PLACES += ["Price Road", "Mill Farm", "Sunshine", "Snow", "East Block", "Index"]
PLACES += ["Export Terminal", "Plan Street", "Quarter", "Event Arena", "Temp Depot"]


def test_places_named_like_weather_are_series_and_every_column_is_accounted_for():
    loads = {name: series(seed=n) * (n + 1) / 100 for n, name in enumerate(PLACES)}
    weather = air(loads["Snow"])
    frame = pd.DataFrame({**loads, "temperature": weather, "price": 80 - weather, "id": 7})
    heard = []
    found = dict(read_each(frame, ReadOptions(), heard.append))
    assert list(found) == PLACES
    for name, data in found.items():
        np.testing.assert_allclose(data.load, loads[name])
        assert (list(data.factors), data.calendar.holidays) == (["temperature", "price"], {})
    assert any("'temperature', 'price'" in note.text for note in heard)
    assert any("left out: 'id'" in note.text for note in heard)
    long = pd.DataFrame(loads).melt(ignore_index=False, var_name="feeder")
    assert list(dict(read_each(long))) == PLACES


def test_weather_that_resembles_unknown_columns_stays_weather():
    wind = (air(LOAD) / 3).round(1)
    columns = {"wind": wind, "FX": wind * 1.5, "FH": wind + 0.1, "day name": LOAD.index.day_name()}
    data = reading(pd.DataFrame({"load": LOAD, **columns})).dataset
    assert [name for name, factor in data.factors.items() if factor.known_ahead] == ["wind"]


def test_a_temperature_under_a_code_is_told_by_its_values():
    weather = pd.DataFrame({"QN": 3, "X1": air(series("2021-06-07", 16)), "X2": np.arange(384) % 7})
    found = reading(plain(LOAD, column="load (MW)"), weather)
    assert_same(temperature_in(found), weather.X1)
    assert list(found.dataset.factors) == ["X1", "X2"]


def test_quantiles_of_a_forecast_are_neither_the_load_nor_rivals():
    columns = {"Total Load": LOAD, "Forecast": LOAD + 9, "Latest P10": LOAD - 50}
    data = reading(pd.DataFrame(columns)).dataset
    assert (data.name, list(data.rivals)) == ("Total Load", ["Forecast"])


def test_whether_stamps_are_starts_is_said_where_no_file_shows_it():
    assert [note.option for note in reading(plain(LOAD)).assumed] == ["stamps"]
    assert not reading(plain(LOAD), stamps="start").assumed
    assert not reading(LOAD.rename_axis("interval start")).assumed
