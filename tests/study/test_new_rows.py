"""Rows land where they belong, or are questioned before anything is stored."""

from itertools import pairwise

import numpy as np
import pandas as pd
import pytest

import forecasting
from forecasting.data.reading import Question, ReadOptions, read
from forecasting.study.arrival import adds_to, adds_to_sample
from forecasting.study.misfits import Misfit
from forecasting.study.study import Study
from tests.made_up import town
from tests.mornings import exact_method as exact_method
from tests.mornings import rows
from tests.study.steps import TOWN, file_of, history, load_of, of_files, reopened

HOUR = pd.Timedelta(hours=1)
NEXT = rows(TOWN, 70, "load", "temperature")


@pytest.fixture
def study():
    return of_files(history(weather_days=0), unit="MW")


def moved(table, by):
    return table.assign(timestamp=table.timestamp + by)


def in_utc(table, zone):
    return table.assign(timestamp=table.timestamp.dt.tz_localize(zone).dt.tz_convert("UTC"))


def assert_lands(study, table):
    np.testing.assert_allclose(load_of(study)[table.timestamp], table.load)


def test_columns_with_the_same_new_rows_share_a_sentence():
    study = of_files(history(weather_days=0).eval("humidity = 50 + temperature"), unit="MW")
    _, added = study.with_rows(rows(TOWN, 70, "temperature").eval("humidity = 50 + temperature"))
    assert added.changes == (
        "Took 24 values each of temperature, humidity, 10 May 2021 00:00 to 10 May 2021 23:00.",
    )


def test_a_dataset_remembers_that_its_stamps_were_ends():
    data = forecasting.read(moved(history(weather_days=0), HOUR), stamps="end")
    study, _ = reopened(Study(data)).with_rows(moved(NEXT[:6], HOUR))
    assert_lands(study, NEXT[:6])
    assert study.data.end == 70 * 24 + 6


def test_a_dataset_remembers_the_clock_of_its_files():
    def naive(table):
        return moved(table, -2 * HOUR)

    summer = history(weather_days=0)[30 * 24 :]
    data = forecasting.read(naive(summer), file_timezone="UTC", timezone="Europe/Berlin")
    assert_lands(Study(data).with_rows(naive(NEXT))[0], NEXT)


def test_a_file_from_one_to_midnight_is_read_as_the_history_was(study):
    late = pd.concat([NEXT[1:], rows(TOWN, 71, "load", "temperature")[:1]])
    study, addition = study.with_rows(late)
    assert_lands(study, late)
    assert study.data.options.stamps is None
    assert "taken for the starts" in addition.notes[-1]


@pytest.mark.parametrize("columns", [["load", "temperature"], ["temperature"]])
def test_rows_in_utc_get_the_question_that_the_files_would(study, columns):
    table = in_utc(NEXT[["timestamp", *columns]], "Australia/Melbourne")
    with pytest.raises(Question) as asked:
        study.with_rows(table)
    assert asked.value.option == "timezone"
    answered, _ = study.with_rows(table, ReadOptions(timezone="Australia/Melbourne"))
    np.testing.assert_allclose(
        answered.data.factors["temperature"].values, TOWN.factors["temperature"].values[: 71 * 24]
    )


@pytest.mark.parametrize(
    ("kind", "table"),
    [
        ("dates", moved(NEXT, pd.DateOffset(months=1))),
        ("dates", moved(NEXT, pd.DateOffset(months=-1))),
        ("dates", moved(NEXT.drop(columns="load"), pd.DateOffset(months=1))),
        ("dates", pd.concat([NEXT[:-1], moved(NEXT[-1:], pd.DateOffset(months=2))])),
        ("scale", NEXT.eval("load = load / 2")),
        ("scale", NEXT[:8].eval("load = load * 4")),
        ("scale", NEXT.eval("load = load * 1000")),
        ("scale", NEXT[:1].eval("load = load / 1000")),
        ("scale", rows(TOWN, 60, "load").eval("load = load * 2")),
        ("clock", moved(NEXT, -10 * HOUR)),
        ("clock", moved(NEXT, 7 * HOUR)),
        ("clock", moved(NEXT.drop(columns="load"), -10 * HOUR)),
        ("clock", moved(rows(TOWN, 69, "load"), HOUR)),
    ],
)
def test_rows_that_do_not_fit_are_questioned_and_can_be_accepted(study, kind, table):
    with pytest.raises(Misfit, match=f"--accept {kind}") as raised:
        study.with_rows(table)
    assert raised.value.kind == kind
    assert study.with_rows(table, accept=[kind])[0].data.digest != study.data.digest


@pytest.mark.parametrize("seed", range(3))
def test_ordinary_mornings_are_never_questioned(seed):
    """Holidays, heat, a lost day, an outage, a revision and files that end at any hour."""
    rng, data = np.random.default_rng(seed), town(70, seed=seed, offset=-600)
    table = pd.DataFrame({"timestamp": data.timestamps, "load": data.load})
    table["temperature"] = data.factors["temperature"].values
    table.loc[50 * 24 : 50 * 24 + 30, "load"] = 0
    table.loc[55 * 24 : 56 * 24, "load"] = np.nan
    study, end = of_files(table[: 30 * 24]), 30 * 24
    while end < len(table):
        start, end = end - rng.integers(0, 30), end + rng.integers(6, 60)
        study, _ = study.with_rows(
            table[start:end].eval(f"load = load * {rng.uniform(0.99, 1.01)}")
        )
    assert study.data.end == len(table)


def test_a_cold_spell_in_fahrenheit_keeps_one_scale():
    fahrenheit = 44 - 4 * np.cos(np.arange(72 * 24) * np.pi / 12) + np.arange(72 * 24) * 0.002
    fahrenheit[70 * 24 :] += np.minimum(np.arange(48), 8)
    table = pd.DataFrame({"timestamp": TOWN.timestamps[: 72 * 24], "temperature": fahrenheit})
    old = table[: 70 * 24].assign(load=TOWN.load[: 70 * 24])
    study, addition = of_files(old, temperature_unit="C").with_rows([table[-48:-24], table[-24:]])
    np.testing.assert_allclose(study.data.factors["temperature"].values, fahrenheit)
    assert "Are all in °F" in addition.notes[-1]
    mended = study.read_with({"temperature_unit": "F"}).data.factors["temperature"]
    np.testing.assert_allclose(mended.celsius, (fahrenheit - 32) / 1.8)


@pytest.mark.parametrize("header", ["temperature", "temperature (°F)"])
def test_a_forecast_in_the_other_scale_is_converted(study, header):
    table = NEXT[["timestamp"]].assign(**{header: NEXT.temperature * 1.8 + 32})
    values = study.with_rows(table)[0].data.factors["temperature"].values
    np.testing.assert_allclose(values[-24:], NEXT.temperature, atol=1e-5)


@pytest.mark.parametrize("cuts", [(720, 744), (720, 721, 722, 744)])
def test_a_running_meter_loses_no_step_between_files(cuts):
    readings = pd.DataFrame({"timestamp": TOWN.timestamps, "reading (kWh)": TOWN.load.cumsum()})
    study = of_files(readings[: cuts[0]], meter="cumulative")
    for start, stop in pairwise(cuts):
        study = reopened(study.with_rows(readings[start:stop])[0])
    np.testing.assert_allclose(load_of(study), TOWN.load[1:744], rtol=1e-6)


def test_a_new_column_is_taken_only_with_a_history_and_weather_is_known_ahead(study):
    study = study.read_with({"known": "temperature"})
    wind = pd.DataFrame({"timestamp": TOWN.timestamps, "wind speed": np.arange(110 * 24) % 7.0})
    later, addition = study.with_rows([NEXT, wind[70 * 24 : 72 * 24]])
    assert list(later.data.factors) == list(study.data.factors)
    assert "Left out wind speed" in addition.notes[-1]
    windy = later.with_rows(wind[: 72 * 24])[0]
    for each in (windy, windy.read_with({"country": "DE"})):
        assert each.data.factors["wind speed"].known_ahead


def test_past_weather_forecasts_are_kept_though_they_change_no_value(study):
    past = pd.concat(
        rows(TOWN, day, "temperature")
        .eval("temperature = temperature + 1")
        .assign(issued=TOWN.time(day * 24 - 6))
        for day in range(50, 70)
    )
    later, addition = study.with_rows(past)
    assert addition.notes[0].startswith("Took 20 forecasts, issued 19 Apr 2021 18:00")
    for each in (reopened(later), later.read_with({"country": "DE"})):
        assert len(each.data.archives["temperature"]) == 20
        np.testing.assert_array_equal(
            each.data.factors["temperature"].values, study.data.factors["temperature"].values
        )
    assert later.with_rows(past)[1].notes == ("Nothing new.",)


def test_revised_load_is_counted(study):
    again = rows(TOWN, 69, "load")
    same, addition = study.with_rows(again)
    assert (addition.notes, same.sources) == (("Nothing new.",), study.sources)
    assert study.with_rows(again.assign(load=again.load + 1))[1].revised == 24


@pytest.mark.parametrize(
    ("table", "to_own", "to_sample"),
    [
        (NEXT, True, None),
        (NEXT.drop(columns="load"), True, None),
        (in_utc(NEXT, "UTC"), True, False),
        (history(75), None, False),
        (moved(history(20), pd.Timedelta(days=900)), None, False),
    ],
)
def test_only_what_is_unclear_is_asked(study, table, to_own, to_sample):
    files = [file_of(table)]
    try:
        alone = read(files).dataset
    except Question as question:
        alone = question
    assert adds_to(study.data, files, alone) is to_own
    assert adds_to_sample(study.data, files, alone) is to_sample
