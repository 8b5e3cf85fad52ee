"""`fit` and `predict`, against the long way round: add the weather to the study, and fit anew."""

import pickle
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import Ridge

import forecasting
from forecasting.core.errors import DataError, SettingError
from forecasting.data.dataset import Factor
from forecasting.methods.pipeline.method import Pipeline
from tests.made_up import town

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")

TOWN = town(53, 120)
TABLE = TOWN.to_frame()
ORIGIN = TOWN.time(50 * TOWN.slots)
PAST, AHEAD = TABLE[TABLE.timestamp < ORIGIN], TABLE[TABLE.timestamp >= ORIGIN]
WEATHER = AHEAD[["timestamp", "temperature"]]
HOT = WEATHER.assign(temperature=WEATHER.temperature + 6)


def refitted(study, weather):
    return study.with_rows(weather)[0].outlook().table()


def forbid_fitting(monkeypatch):
    monkeypatch.setattr(Pipeline, "fit", lambda *_: pytest.fail("It was fitted again."))


def assert_same_forecast(table, expected):
    columns = ["timestamp", "method", "forecast", "quality"]
    pd.testing.assert_frame_equal(table[columns], expected[columns], rtol=1e-9)
    width = (expected.q90 - expected.q10).mean()
    np.testing.assert_allclose(table[["q10", "q90"]], expected[["q10", "q90"]], atol=0.15 * width)


def test_with_no_weather_it_gives_the_table_of_forecast(monkeypatch):
    expected = forecasting.forecast([PAST, WEATHER], "knn", quantiles=[0.05])
    study = forecasting.fit([PAST, WEATHER], "knn")
    forbid_fitting(monkeypatch)
    pd.testing.assert_frame_equal(study.predict(quantiles=[0.05]), expected)
    pd.testing.assert_frame_equal(study.outlook().table([0.05]), expected)


@pytest.mark.parametrize("files", [[PAST], [PAST, WEATHER]], ids=["none ahead", "some ahead"])
@pytest.mark.parametrize("asked", [{}, {"horizon": "3d"}, {"horizon": "4h"}], ids=str)
def test_new_weather_gives_what_a_refit_would_without_one(monkeypatch, files, asked):
    study = forecasting.fit(files, Ridge(), **asked)
    before, expected = study.predict(), refitted(study, HOT)
    forbid_fitting(monkeypatch)
    assert_same_forecast(study.predict(HOT), expected)
    assert not np.allclose(expected.forecast, before.forecast)
    pd.testing.assert_frame_equal(study.predict(), before)


@pytest.mark.slow
def test_the_default_method_agrees_with_a_refit_from_the_middle_of_a_day():
    study = forecasting.fit(pd.concat([PAST, AHEAD[:5]]))
    assert_same_forecast(study.predict(HOT[5:]), refitted(study, HOT[5:]))


def test_stations_are_weighted_as_in_the_fit():
    rng, temperature = np.random.default_rng(1), TOWN.factors["temperature"]
    other = replace(temperature, values=temperature.values + rng.normal(0, 1, len(TOWN.load)))
    factors = {"temperature north": temperature, "temperature south": other}
    table = replace(TOWN, factors=factors).to_frame()
    weather = table[len(PAST) :].drop(columns="load")
    study = forecasting.fit(table[: len(PAST)], Ridge())
    assert_same_forecast(study.predict(weather), refitted(study, weather))


def test_a_factor_that_the_weather_lacks_is_marked_and_fitted_for_once(monkeypatch):
    humidity = Factor(np.random.default_rng(2).uniform(40, 60, len(TOWN.load)), True, "humidity")
    study = forecasting.fit(
        TOWN.with_factors({"humidity": humidity}).to_frame()[: len(PAST)], "knn"
    )
    assert_same_forecast(study.predict(HOT), refitted(study, HOT))
    forbid_fitting(monkeypatch)
    assert set(study.predict(WEATHER).quality) == {"part-weather"}


def test_days_that_the_weather_does_not_reach_are_marked(monkeypatch):
    study = forecasting.fit(PAST, "knn", horizon="2d")
    forbid_fitting(monkeypatch)
    with pytest.warns(UserWarning, match="No forecast of temperature for Wed 21 Apr"):
        table = study.predict(HOT[: TOWN.slots])
    assert list(table.quality) == ["ok"] * TOWN.slots + ["no-weather"] * TOWN.slots


@pytest.mark.parametrize(
    ("weather", "message"),
    [
        (AHEAD, "holds new load"),
        (PAST[["timestamp", "temperature"]], "no value from 20 Apr 2021 00:00 to"),
        (AHEAD[["timestamp", "price"]], "Those are: temperature"),
    ],
)
def test_weather_that_would_change_nothing_is_refused(weather, message):
    with pytest.raises(DataError, match=message):
        forecasting.fit(PAST, "yesterday").predict(weather)


def test_a_changed_study_does_not_keep_the_old_fit():
    study = forecasting.fit(PAST, "yesterday").with_rows(AHEAD)[0]
    np.testing.assert_allclose(study.predict().forecast, TOWN.load[-TOWN.slots :])


def test_one_method_is_fitted():
    with pytest.raises(SettingError, match="one method"):
        forecasting.fit(PAST, ["knn", "rf"])


def test_a_fitted_study_can_be_sent_to_another_process(monkeypatch):
    study = forecasting.fit(PAST, "knn")
    forbid_fitting(monkeypatch)
    pd.testing.assert_frame_equal(
        pickle.loads(pickle.dumps(study)).predict(HOT), study.predict(HOT)
    )


def test_times_may_be_on_any_clock():
    study = forecasting.fit(PAST, "knn", timezone="Asia/Tokyo")
    in_utc = HOT.assign(timestamp=HOT.timestamp.dt.tz_localize("Asia/Tokyo").dt.tz_convert("UTC"))
    pd.testing.assert_frame_equal(study.predict(in_utc), study.predict(HOT))
