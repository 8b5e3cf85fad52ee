from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import forecasting
from forecasting.data.feeds import server
from forecasting.study.study import Study
from tests.weather_service import hours_of, load_table, service, truth  # noqa: F401

KEY = "a-secret-key"


@pytest.fixture(autouse=True)
def weather(service, tmp_path, monkeypatch):  # noqa: F811
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv(server.KEY_VARIABLE, KEY)
    load_table().to_csv("load.csv", index=False)
    return service


def test_a_load_file_and_a_place_give_a_forecast_that_follows_the_weather(shell):
    said = shell("forecast load.csv --place Austin --method ridge --out f.csv --alert weather")
    assert "Open-Meteo.com" in said
    table = pd.read_csv("f.csv")
    hours = pd.to_datetime(table.timestamp, utc=True).dt.as_unit("s").astype("int64") / 3600
    assert np.abs(table.forecast - 500 - 20 * truth("temperature_2m", hours)).mean() < 20
    assert set(table.quality) == {"ok"}


def test_a_study_fetches_each_morning_and_never_when_it_is_only_opened(shell, weather):
    shell("study my.study load.csv --place -34.9,138.6 --place Austin --method last-week")
    assert {headers["X-Api-Key"] for *_, headers in weather.asked} == {KEY}
    weather.asked.clear()
    assert "Austin, Texas, US" in shell("study my.study")
    shell("backtest my.study --method last-week --days 2")
    Study.open("my.study").outlook()
    assert not weather.asked
    shell("forecast my.study --alert weather")
    assert [kind for kind, *_ in weather.asked] == ["forecast"] * 2
    shell("forecast my.study --place Paris")
    assert [place.name for place in Study.open("my.study").places] == ["34.9S 138.6E", "Austin"]
    assert not any(s.encode() in Path("my.study").read_bytes() for s in (KEY, weather.url))
    shell("study my.study --place none")
    assert not Study.open("my.study").data.factors


@pytest.mark.parametrize("fault", [429, 400, 302, 503, "hang", "drip", "broken"])
def test_a_failed_fetch_still_gives_a_forecast_and_marks_it(shell, weather, monkeypatch, fault):
    shell("study my.study load.csv --place Austin --method last-week")
    monkeypatch.setattr(server, "TIMEOUT_SECONDS", 0.5)
    weather.fault = lambda kind: fault
    said = shell("forecast my.study --out f.csv --json f.json --alert weather", 3)
    assert "could not be fetched" in said
    assert set(pd.read_csv("f.csv").quality) == {"old-weather"}
    assert not any(s in said + Path("f.json").read_text() for s in (KEY, "127.0.0.1"))
    shell("forecast load.csv --place Austin --method last-week --out f.csv")
    assert set(pd.read_csv("f.csv").quality) == {"no-weather"}
    shell("backtest load.csv --place Austin", 2)


def test_stamps_in_utc_need_no_question_once_there_is_a_place(shell):
    table = load_table(until="2025-02-20")
    table["timestamp"] = pd.to_datetime(hours_of(table.timestamp, "CST6CDT"), unit="h", utc=True)
    table.to_csv("utc.csv", index=False)
    shell("study my.study utc.csv --place Austin")
    data = Study.open("my.study").data
    assert (data.timezone, data.time(data.end)) == ("America/Chicago", pd.Timestamp("2025-02-20"))


@pytest.mark.filterwarnings("ignore::UserWarning")
def test_python_takes_a_place_too():
    assert set(forecasting.forecast("load.csv", "last-week", place="Austin").quality) == {"ok"}
    result = forecasting.backtest("load.csv", "ridge", days=3, place=["Austin", "Paris, TX"])
    assert {"temperature (Austin)", "temperature (Paris)"} <= result.data.archives.keys()
    assert result.leaderboard.loc["ridge", "MAE"] < 30


def test_a_place_gives_every_series_its_weather_in_one_fetch(shell, weather):
    table = load_table()
    time, load = table.columns
    wide = pd.DataFrame({time: table[time], "North": table[load], "South": 2 * table[load]})
    wide.to_csv("zones.csv", index=False)
    shell("forecast load.csv --place Austin --method ridge --out one.csv")
    requests = len(weather.asked)
    shell("study my.study zones.csv --series all --total Both --place Austin --method ridge")
    assert len(weather.asked) <= 2 * requests
    assert "Open-Meteo.com" in shell(
        "forecast my.study --backend serial --out f.csv --alert weather"
    )
    made = pd.read_csv("f.csv").pivot(index="timestamp", columns="series", values="forecast")
    expected = np.outer(pd.read_csv("one.csv").forecast, [3, 1, 2])
    assert made.to_numpy() == pytest.approx(expected, rel=0.01)
    shell("study my.study --place none")
    assert not any(data.factors for data in Study.open("my.study").datasets().values())
