"""A function and its command, given the same options, write the same files."""

import json
import shlex
from pathlib import Path

import pytest

import forecasting
from forecasting.cli import main
from tests.made_up import town

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    table = town(42, 120).to_frame()
    table[:-24].to_csv("old.csv", index=False)
    table[-24:-12].to_csv("new.csv", index=False)
    table[-12:][["timestamp", "temperature"]].to_csv("weather.csv", index=False)
    Path("heat.ini").write_text("[Heat]\ntemperature = 3\n")


def shell(line):
    return main(shlex.split(line))


def same(suffix):
    return Path(f"a.{suffix}").read_bytes() == Path(f"b.{suffix}").read_bytes()


def test_inspect():
    assert shell("inspect old.csv --ignore price --out a.csv") == 0
    forecasting.inspect("old.csv", ignore="price", out="b.csv")
    assert same("csv")


def test_backtest():
    assert shell("backtest old.csv --method knn --days 3 --seeds 2 --out a.csv --latex a.tex") == 0
    forecasting.backtest("old.csv", "knn", days=3, seeds=2, out="b.csv", latex="b.tex")
    assert same("csv")
    assert same("tex")


def test_a_morning_with_a_study():
    kept = "--method knn --limit 1100 --timezone UTC --name North --backtest 2"
    assert shell(f"study a.study old.csv {kept}") == 0
    once = "--scenario heat.ini --edit 18-20=50 --reason match --quantiles 5 --alert risk=1"
    assert shell(f"forecast a.study new.csv weather.csv {once} --out a.csv --json a.json") == 3

    forecasting.study(
        "b.study", "old.csv", "knn", limit=1100, timezone="UTC", name="North", backtest=2
    )
    asked = {"scenario": "heat.ini", "edit": {"18-20": 50}, "reason": "match", "quantiles": [0.05]}
    sources = ["b.study", "new.csv", "weather.csv"]
    forecasting.forecast(sources, **asked)
    assert forecasting.study("b.study").issued == ()
    with pytest.raises(forecasting.AlertError, match="Chance of exceeding 1,100"):
        forecasting.forecast(
            sources, **asked, alert="risk=1", out="b.csv", json="b.json", dry_run=False
        )

    assert same("csv")
    ours, theirs = (json.loads(Path(f"{name}.json").read_text()) for name in "ba")
    assert ours["alerts"] == theirs["alerts"] != []
    ours, theirs = (forecasting.study(f"{name}.study") for name in "ba")
    assert repr(ours) == repr(theirs)
    assert [forecast.reason for forecast in ours.issued] == ["match"]
    assert forecasting.study("b.study", undo=True).issued == ()


@pytest.mark.parametrize(
    ("keywords", "message"),
    [
        ({"out": "old.csv"}, "is an input file"),
        ({"out": "a.pdf"}, "Cannot write a table as .pdf"),
        ({"out": "a.csv", "json": "a.csv"}, "are one file"),
        ({"alert": "risk=30"}, "needs a limit"),
        ({"dry_run": False}, "Only a study's file"),
    ],
)
def test_forecast_refuses_before_it_writes(keywords, message):
    before = {path: path.read_bytes() for path in Path().iterdir()}
    with pytest.raises(forecasting.LoadscopeError, match=message):
        forecasting.forecast("old.csv", "yesterday", **keywords)
    assert {path: path.read_bytes() for path in Path().iterdir()} == before


def test_a_callback_takes_the_place_of_the_bar():
    seen = []
    forecasting.fit("old.csv", "knn", progress=lambda fraction, *_: seen.append(fraction))
    assert min(seen) < 0.7 < max(seen) <= 1
