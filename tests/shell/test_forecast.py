import numpy as np
import pandas as pd
import pytest

from forecasting.data.reading import tidy
from forecasting.study.study import Study
from tests.made_up import town
from tests.mornings import DAY_OFF, PER_DEGREE, morning, rows
from tests.mornings import exact_method as exact_method

TOWN = town(90)


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    tidy(morning(TOWN, 75)).to_csv("town.csv", index=False)
    (tmp_path / "cases.ini").write_text("[Hot]\ntemperature = 3\nblock = 10\nedit.15-16 = 5")
    return tmp_path


def test_the_forecast_file(shell):
    said = shell(
        "forecast town.csv --method exact --method last-week --backend serial --quantiles 5,97.5 "
        "--limit 5000 --out f.csv"
    )
    table = pd.read_csv("f.csv")
    assert list(table) == [
        "timestamp",
        "method",
        "forecast",
        "q10",
        "q90",
        "q05",
        "q97.5",
        "quality",
    ]
    assert table.timestamp[0] == "2021-05-15 00:00:00"
    np.testing.assert_allclose(table.forecast[24:], TOWN.load[68 * 24 : 69 * 24])
    assert "chance above 5000" in said


def test_scenarios_keep_the_model_the_arithmetic_and_the_edit_apart(shell):
    assert "Hot" in shell("forecast town.csv --method exact --scenario cases.ini --out f.csv")
    base, hot = pd.read_csv("f.csv").query("timestamp == '2021-05-15 15:00:00'").itertuples()
    assert (base.scenario, hot.scenario, hot.added, hot.manual_edit) == ("Base", "Hot", 10, 5)
    assert hot.model - base.forecast == pytest.approx(3 * PER_DEGREE)
    assert hot.forecast == pytest.approx(hot.model + 15)


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("forecast town.csv --horizon 9d", "7 days"),
        ("forecast town.csv --day tomorrow", "'day' cannot be tomorrow"),
        ("forecast town.csv --quantiles 0.05", "percentages"),
        ("forecast town.csv --limit nan", "must be a number"),
        ("forecast town.csv --scenario town.csv", "town.csv"),
        ("forecast town.csv --out town.csv", "is an input file"),
        ("forecast town.csv --out a --report a", "two different"),
        ("forecast none.study", "Cannot read none.study"),
        ("forecast town.csv a.study", "study first"),
        ("study town.csv", "is not a study"),
        ("backtest town.csv --series all --over-price 1", "--over-price is for one series"),
        ("cluster --port 70000", "from 0 to 65535"),
        ("cluster --workers 0", "1 to 64 workers"),
        ("study none.study", "Cannot read none.study"),
    ],
)
def test_bad_input_gets_one_plain_line(shell, line, message):
    said = shell(line, code=2)
    assert message in said
    assert said.count("\n") == 1


@pytest.mark.slow
def test_a_week_of_mornings(shell):
    """With a late weather file on the second, a holiday on the third, a lost hour on the fifth."""
    shell("study t.study town.csv --method exact --limit 1300 --scenario cases.ini --unit MW")
    shell("forecast t.study")
    for day in range(76, 83):
        load = rows(TOWN, day - 1, "load")
        load.drop(index=[9] * (day == 80)).to_csv("load.csv", index=False)
        weather = rows(TOWN, day, "temperature").assign(holiday=int(day == 78))
        weather.to_csv("weather.csv", index=False)
        if day == 77:
            assert "No forecast of temperature" in shell("forecast t.study load.csv")
        said = shell("forecast t.study load.csv weather.csv --out f.csv")
        assert "No forecast" not in said
        assert "the forecast issued before had an MAE of" in said
        assert "chance above 1300" in said
        error = pd.read_csv("f.csv").forecast - TOWN.load[day * 24 : (day + 1) * 24]
        assert abs(error.mean()) < abs(DAY_OFF) / 10
    said = shell("study t.study --out scores.csv")
    scores = pd.read_csv("scores.csv")
    assert list(scores.hours) == [24, 24, 24, 24, 23, 24, 24]
    assert scores.MAE.max() < 7
    assert "Over 7 days, exact had an MAE of" in said
    assert "Updated" not in said


def test_a_study_is_left_alone_by_a_dry_run_and_a_failure_and_replaced_load_comes_back(
    shell, folder
):
    shell("study t.study town.csv --method last-week --backtest 2 --backend serial")
    before = (folder / "t.study").read_bytes()
    rows(TOWN, 74, "load").eval("load = load + 50").to_csv("revised.csv", index=False)
    shell("forecast t.study revised.csv --dry-run")
    shell("forecast t.study revised.csv --method none-such", code=2)
    assert (folder / "t.study").read_bytes() == before
    assert "Replaced 24 load values" in shell("forecast t.study revised.csv --horizon 3d")
    study = Study.open("t.study")
    assert (study.request.horizon, len(study.issued[0].forecast)) == ("1d", 72)
    shell("study t.study --undo")
    np.testing.assert_allclose(Study.open("t.study").data.load[: 75 * 24], TOWN.load[: 75 * 24])
