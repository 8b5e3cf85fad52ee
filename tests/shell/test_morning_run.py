import json
from dataclasses import replace
from datetime import timedelta
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from forecasting.data.archive import Issue
from forecasting.data.dataset import Factor
from forecasting.data.merge import with_archives
from forecasting.outlook.outlook import outlook
from forecasting.outlook.request import Request
from forecasting.reports.forecast.outlook import outlook_figure
from forecasting.study.study import Study
from tests.made_up import town
from tests.mornings import EXACT, exact_method, morning  # noqa: F401

TOWN = town(80)
TWO_DAYS = Request(horizon="2d")


@pytest.fixture(autouse=True)
def in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def save(data):
    Study(data).with_variants([EXACT]).save("my.study")


def marks(data):
    return outlook(data, EXACT, TWO_DAYS).table().quality.tolist()


def test_each_row_says_what_it_lacks():
    assert marks(morning(TOWN, 70)) == ["ok"] * 24 + ["no-weather"] * 24
    data, short = morning(TOWN, 70, weather_days=2), np.arange(72 * 24) < 71 * 24
    values = np.where(short, data.factors["temperature"].values, np.nan)
    for kind, mark in [("wind", "part-weather"), ("price", "no-factor"), ("temperature", "ok")]:
        more = data.with_factors({"more": Factor(values, True, kind)})
        assert marks(more) == ["ok"] * 24 + [mark] * 24


def test_rows_from_an_earlier_mornings_weather_are_marked():
    data, ahead = morning(TOWN, 70, weather_days=0), TOWN.factors["temperature"].values[70 * 24 :]
    origin = data.time(data.end)
    issues = Issue(origin - timedelta(1), origin, ahead[:48]), Issue(origin, origin, ahead[:24])
    assert marks(with_archives(data, {"temperature": issues})) == ["ok"] * 24 + ["old-weather"] * 24


def test_an_alert_comes_after_everything_is_written(shell):
    save(morning(TOWN, 70, weather_days=0))
    said = shell("forecast my.study --out f.csv --json f.json --report f.html --alert weather", 3)
    assert "Alert: No weather forecast for Mon 10 May" in said
    table, summary = pd.read_csv("f.csv"), json.loads(Path("f.json").read_text())
    assert table.columns[-1] == "quality"
    assert set(table.quality) == {"no-weather"}
    (day,) = summary["days"]
    assert (day["date"], day["quality"]) == ("2021-05-10", "no-weather")
    assert day["peak"]["value"] == pytest.approx(table.forecast.max(), rel=1e-5)
    assert [alert["kind"] for alert in summary["alerts"]] == ["weather"]
    assert Path("f.html").exists()
    assert len(Study.open("my.study").issued) == 1
    shell("forecast my.study")


def test_stale_load_and_risk_alert_only_past_their_thresholds(shell):
    today = pd.Timestamp.now("Asia/Tokyo").date()
    fresh = replace(morning(TOWN, 70), first_day=today - timedelta(70), timezone="Asia/Tokyo")
    save(fresh)
    shell("forecast my.study --limit 5000 --alert stale,weather,risk=30 --json f.json")
    assert json.loads(Path("f.json").read_text())["origin"] == f"{today}T00:00:00+09:00"
    assert "exceeding 500 MW" in shell("forecast my.study --limit 500 --alert risk=30", 3)
    Path("my.study").unlink()
    save(replace(fresh, first_day=today - timedelta(72)))
    assert "days old" in shell("forecast my.study --alert stale", 3)
    shell("forecast my.study --alert stale=80")


@pytest.mark.parametrize(
    "words",
    [
        "--alert risk=30",
        "--alert risk --limit 5",
        "--alert risk=0.3 --limit 5",
        "--alert stale=nan",
        "--alert wether",
        "--json my.study",
        "--json f.csv --out f.csv",
    ],
)
def test_what_cannot_work_is_refused_before_any_forecast(shell, words):
    save(morning(TOWN, 70))
    shell(f"forecast my.study {words}", 2)
    assert not Study.open("my.study").issued


def test_the_temperature_is_drawn_under_the_load_and_a_day_without_it_is_shaded():
    figure = outlook_figure(outlook(morning(TOWN, 70), EXACT, TWO_DAYS))
    (strip,), (shade,) = [t for t in figure.data if t.yaxis == "y2"], figure.layout.shapes
    np.testing.assert_allclose(strip.y[:48], TOWN.factors["temperature"].values[69 * 24 : 71 * 24])
    assert (shade.x0, shade.x1) == ("2021-05-11T00:00:00", "2021-05-11T23:00:00")
