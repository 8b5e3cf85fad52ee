"""No output may replace an input, whichever option names either."""

from pathlib import Path

import pytest

import forecasting
from forecasting.core.errors import SettingError
from tests.fleet.feeders import feeders

LIMITS, SCENARIO = "North,100\n", "[Hot]\ntemperature = 5\n"


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for variable in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(variable, str(tmp_path))
    feeders().to_csv("feeders.csv", index=False)
    Path("a.summary.csv").write_text(LIMITS)
    Path("hot.txt").write_text(SCENARIO)


@pytest.mark.parametrize(
    "line",
    [
        "study a.study feeders.csv --scenario hot.txt --out hot.txt",
        "study a.study feeders.csv --limit a.summary.csv --out a.summary.csv",
        "forecast feeders.csv --limit a.summary.csv --out a.csv",
        "forecast ~/feeders.csv --out feeders.csv",
    ],
)
def test_in_the_shell(shell, line):
    assert "is an input file" in shell(f"{line} --series all --method last-week", 2)


@pytest.mark.parametrize(
    ("function", "sources", "keywords"),
    [
        ("study", ["a.study", "feeders.csv"], {"scenario": "hot.txt", "out": "hot.txt"}),
        ("study", ["a.study", "feeders.csv"], {"limit": "a.summary.csv", "out": "a.summary.csv"}),
        ("forecast", ["feeders.csv"], {"limit": "a.summary.csv", "out": "a.csv"}),
        ("backtest", ["~/feeders.csv"], {"out": "feeders.csv"}),
    ],
)
def test_in_python(function, sources, keywords):
    with pytest.raises(SettingError, match="is an input file"):
        getattr(forecasting, function)(*sources, "last-week", series="all", **keywords)
