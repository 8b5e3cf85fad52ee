import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from forecasting.cli import main
from forecasting.study.study import Study
from tests.fleet.feeders import NAMES, feeders, gaps

QUICK = ["--method", "ridge", "--backend", "serial"]
ALL = ["feeders.csv", "--series", "all", *QUICK]
WHOLE = feeders(52, total="Town")


def until(day):
    table = WHOLE[: (day + 1) * 24].copy()
    table.iloc[day * 24 :, 1:-1] = np.nan
    return table


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    until(50).to_csv("feeders.csv", index=False)
    until(51)[50 * 24 :].to_csv("morning.csv", index=False)
    Path("hot.ini").write_text("[Hot]\ntemperature = 5\n")
    Path("limits.csv").write_text("feeder;limit\nSouth;100,5\nEast;\n")


def test_every_option_works_on_the_whole_set(capsys):
    limits = ["--limit", "9000", "--limit", "North=200", "--limit", "limits.csv"]
    outputs = ["--out", "out.xlsx", "--report", "out.html", "--json", "out.json"]
    options = ["--total", "Town", "--quantiles", "5", "--scenario", "hot.ini", "--alert", "risk=50"]
    assert main(["forecast", *ALL, *limits, *outputs, *options]) == 3
    printed = capsys.readouterr()
    assert "2 with a risk of 10% or more" in printed.out
    assert "Alert: 'North': Chance of exceeding 200 " in printed.err
    sheets = pd.read_excel("out.xlsx", sheet_name=None, engine="openpyxl")
    table = sheets["Forecast"]
    assert gaps(table, "Town", ["scenario", "timestamp"]).max() < 1e-9
    assert (table.q05 <= table.q10).all()
    assert (sheets["Scenarios"].query("scenario == 'Hot'")["peak change"] > 0).all()
    overview = sheets["Fleet"].set_index("series")
    assert overview.limit.dropna().to_dict() == {"North": 200, "South": 100.5, "Town": 9000}
    assert overview["share of peak %"].sum() == pytest.approx(100)
    peaks = table[table.scenario == "Base"].groupby("series").forecast.max().to_dict()
    assert overview.peak.to_dict() == pytest.approx(peaks)
    summary = json.loads(Path("out.json").read_text())
    days = {name: each["days"][0] for name, each in summary["series"].items()}
    assert {name: day["peak"]["value"] for name, day in days.items()} == pytest.approx(peaks)
    assert [day["chance_above_limit"] for day in days.values()] == [1, 1, None, 0]
    assert [alert["series"] for alert in summary["alerts"]] == [["North"], ["South"]]
    assert "Town peaks at" in Path("out.html").read_text(encoding="utf-8")


def test_names_stay_text_in_the_report_and_the_table():
    until(50).rename(columns={"North": "<script>x", "South": "=A1"}).to_csv(
        "feeders.csv", index=False
    )
    assert main(["forecast", *ALL, "--out", "out.csv", "--report", "out.html"]) == 0
    assert "<script>x" not in Path("out.html").read_text(encoding="utf-8")
    assert "'=A1" in set(pd.read_csv("out.csv").series)


def test_a_studys_mornings_start_warm_are_scored_and_can_be_undone(capsys):
    assert main(["study", "my.study", *ALL, "--total", "Town"]) == 0
    assert main(["study", "my.study", "--series", "South", "--limit", "700"]) == 0
    assert main(["forecast", "my.study", "--backend", "serial"]) == 0
    morning = ["forecast", "my.study", "morning.csv", "--backend", "serial"]
    assert main([*morning, "--out", "one.csv"]) == 0
    assert "Added 96 load values of 4 series" in capsys.readouterr().out
    assert main([*morning, "--out", "two.csv"]) == 0
    assert "holds all this already" in capsys.readouterr().out
    assert Path("one.csv").read_text() == Path("two.csv").read_text()
    series = Study.open("my.study").series
    assert [each.limit for each in series.values()] == [None, 700, None, None]
    assert {each.warm_starts[-1].tuned_at for each in series.values()} == {50 * 24}
    issued = {name: each.issued[-1].forecast for name, each in series.items()}
    assert issued["Town"] == pytest.approx(sum(issued[name] for name in NAMES))
    assert main(["study", "my.study", "--out", "scores.csv"]) == 0
    scores = pd.read_csv("scores.csv").set_index("series").MAE
    error = np.abs(series["East"].issued[0].forecast - WHOLE.East[50 * 24 : 51 * 24]).mean()
    assert (len(scores), scores["East"]) == (4, pytest.approx(error))
    assert main(["study", "my.study", "--undo"]) == 0
    assert {len(each.issued) for each in Study.open("my.study").series.values()} == {1}


def test_one_series_of_a_study_can_be_worked_on_alone():
    assert main(["study", "my.study", *ALL]) == 0
    one = ["my.study", "morning.csv", "--series", "East", *QUICK, "--out", "out.csv"]
    assert main(["forecast", *one]) == 0
    assert pd.read_csv("out.csv").forecast.mean() == pytest.approx(WHOLE.East.mean(), rel=0.3)
    series = Study.open("my.study").series
    assert {name for name, each in series.items() if each.issued} == {"East"}
    assert {each.data.end for each in series.values()} == {51 * 24}
    assert main(["backtest", *one, "--days", "2"]) == 0
    assert pd.read_csv("out.csv").actual.to_numpy() == pytest.approx(WHOLE.East[49 * 24 : 51 * 24])


@pytest.mark.parametrize(
    ("words", "complaint"),
    [
        (["forecast", "feeders.csv", "--total", "Town"], "Give --series all"),
        (["forecast", *ALL, "--limit", "West=5"], "There is no series 'West'"),
        (["forecast", *ALL, "--limit", "high"], "A limit is a number"),
        (["forecast", *ALL, "--alert", "risk=5"], "needs a limit"),
        (["forecast", *ALL, "--edit", "7-9=5"], "--edit is for one series"),
        (["study", "my.study", *ALL, "--backtest", "3"], "on one series"),
    ],
)
def test_what_cannot_be_done_is_said(capsys, words, complaint):
    assert main(words) == 2
    assert complaint in capsys.readouterr().err
