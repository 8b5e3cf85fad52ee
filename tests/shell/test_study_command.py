"""`study` and `forecast` on one file, as a scheduled job and its owner use them."""

import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import forecasting
from forecasting.study.study import Study
from tests.mornings import exact_method as exact_method
from tests.mornings import rows
from tests.study.steps import TOWN, history


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch, shell):
    monkeypatch.chdir(tmp_path)
    history(weather_days=0).to_csv("history.csv", index=False)
    rows(TOWN, 70, "load", "temperature").to_csv("day.csv", index=False)
    rows(TOWN, 71, "temperature").to_csv("weather.csv", index=False)
    shell("study s.study history.csv --method ridge --unit MW")


def saved():
    return Path("s.study").read_bytes()


@pytest.mark.slow
def test_two_jobs_at_once_both_keep_their_rows_and_their_forecast(monkeypatch):
    command = [sys.executable, "-m", "forecasting", "forecast", "s.study"]
    monkeypatch.setenv("PYTHONPATH", str(Path(forecasting.__file__).parents[1]))
    jobs = [
        subprocess.Popen([*command, file, "--method", method], stdout=subprocess.DEVNULL)
        for file, method in (("day.csv", "ridge"), ("weather.csv", "last-week"))
    ]
    assert [job.wait() for job in jobs] == [0, 0]
    study = Study.open("s.study")
    assert study.data.end == 71 * 24
    assert not np.isnan(study.data.factors["temperature"].values[: 72 * 24]).any()
    assert {issued.method for issued in study.issued} == {"ridge", "last-week"}


@pytest.mark.parametrize(
    "option",
    [
        "--ignore temperature",
        "--unit kW",
        "--exclude 2021-04-01",
        "--holidays 2021-05-11",
        "--timezone Asia/Tokyo",
        "--country DE",
        "--known price",
        "--stamps start",
        "--limit 5 --horizon 2d --method last-week",
    ],
)
def test_only_study_changes_a_studys_choices(shell, option):
    before = Study.open("s.study")
    expected, _ = before.with_rows(["day.csv", "weather.csv"])
    shell(f"forecast s.study day.csv weather.csv {option}")
    after = Study.open("s.study")
    assert (after.data.digest, after.data.options) == (expected.data.digest, before.data.options)
    for name in ("options", "limit", "request", "variants"):
        assert getattr(after, name) == getattr(before, name)
    assert "Updated" in shell(f"study s.study {option}")


def test_days_spans_and_ignored_columns_add_up_until_they_are_cleared(shell):
    first = Study.open("s.study").data
    shell("study s.study --holidays 2021-05-11,2021-05-12 --exclude 2021-04-01 --ignore price")
    shell("study s.study day.csv --holidays 2021-05-13 --exclude 2021-04-05")
    shell("study s.study --workdays 2021-05-12 --ignore temperature")
    data = Study.open("s.study").data
    assert {day.day for day in data.calendar.holidays.keys() - first.calendar.holidays.keys()} == {
        11,
        13,
    }
    assert (len(data.excluded), dict(data.factors)) == (2, {})
    shell("study s.study --holidays= --workdays= --exclude= --ignore=")
    data = Study.open("s.study").data
    assert (data.calendar, data.excluded, len(data.factors)) == (first.calendar, (), 2)


def test_an_option_holds_for_its_run(shell):
    shell("forecast s.study day.csv weather.csv --holidays 2021-05-11 --out holiday.csv")
    shell("forecast s.study --out workday.csv")
    holiday, workday = (pd.read_csv(f"{name}.csv").forecast for name in ("holiday", "workday"))
    assert holiday.mean() < workday.mean() - 30


def test_the_shell_python_and_a_second_run_give_the_same_numbers(shell):
    shell("forecast s.study")
    shell("forecast s.study day.csv weather.csv --out first.csv")
    before = saved()
    assert "already" in shell("forecast s.study day.csv weather.csv --out second.csv")
    assert Path("first.csv").read_bytes() == Path("second.csv").read_bytes()
    table = forecasting.forecast("s.study")
    np.testing.assert_allclose(
        table.iloc[:, 2:5], pd.read_csv("first.csv").iloc[:, 2:5], rtol=1e-14
    )
    assert saved() == before


def test_a_misfit_stores_nothing_and_an_accepted_one_can_be_undone(shell):
    before = saved()
    digest = Study.open("s.study").data.digest
    rows(TOWN, 100, "load").to_csv("typo.csv", index=False)
    assert "Is a date mistyped?" in shell("forecast s.study typo.csv", code=2)
    assert saved() == before
    shell("study s.study typo.csv --accept dates")
    assert "Undone: Add typo.csv." in shell("study s.study --undo")
    assert Study.open("s.study").data.digest == digest
    assert "no change to undo" in shell("study s.study --undo", code=2)


def test_an_edit_is_issued_with_its_reason(shell):
    assert "--reason" in shell("forecast s.study --edit 18-20=50", code=2)
    assert "HOURS=LOAD" in shell("forecast s.study --edit evening --reason x", code=2)
    shell("forecast s.study --edit 18-20=50 --edit 7-8=-5 --reason match --out f.csv")
    table = pd.read_csv("f.csv")
    np.testing.assert_allclose(table.forecast - table.model, table.manual_edit, atol=1e-9)
    assert table.manual_edit.sum() == 95
    assert "with the edit" in shell("study s.study day.csv --out scores.csv")
    scores, actual = pd.read_csv("scores.csv"), TOWN.load[70 * 24 : 71 * 24]
    assert scores["MAE"][0] == pytest.approx((table.model - actual).abs().mean())
    assert scores["edited MAE"][0] == pytest.approx((table.forecast - actual).abs().mean())


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("forecast history.csv --out s.study", ".study"),
        ("forecast history.csv --report s.study", "is a study"),
        ("forecast history.csv --out renamed", "is a study"),
        ("backtest history.csv --out renamed", "is a study"),
        ("inspect history.csv --out renamed", "is a study"),
        ("forecast s.study --out o.csv --report ./O.csv", "two different"),
        ("study s.study --undo --limit 3", "cannot come with another"),
    ],
)
def test_no_output_replaces_a_study_or_another_output(shell, line, message):
    Path("renamed").write_bytes(before := saved())
    assert message in shell(line, code=2)
    assert saved() == Path("renamed").read_bytes() == before


def test_a_read_only_study_is_refused_before_any_work_and_can_still_be_looked_at(shell):
    Path("s.study").chmod(0o444)
    for line in ("forecast s.study day.csv --out f.csv", "study s.study --limit 3"):
        assert "read-only" in shell(line, code=2)
    assert not Path("f.csv").exists()
    shell("forecast s.study day.csv --dry-run")
    shell("study s.study")


def test_a_replayed_day_has_its_actuals_and_its_error_in_every_export(shell):
    said = shell("forecast s.study --day 2021-05-04 --issue-time 22:00 --out f.csv --report f.html")
    table = pd.read_csv("f.csv", index_col="timestamp", parse_dates=True).loc["2021-05-04"]
    np.testing.assert_allclose(table.actual, TOWN.load[64 * 24 : 65 * 24])
    np.testing.assert_allclose(table.error, table.forecast - table.actual, atol=1e-9)
    assert "Against what happened" in said
    assert f"observed on Tue 04 May was {table.actual.max():,.0f} MW" in Path("f.html").read_text(
        "utf-8"
    )
    shell("forecast s.study --day 2021-05-04 --issue-time 22:00 --out f.xlsx")
    errors = pd.read_excel("f.xlsx", "Errors", engine="openpyxl")
    assert errors.MAE.iloc[-1] == pytest.approx(table.error.abs().mean())
