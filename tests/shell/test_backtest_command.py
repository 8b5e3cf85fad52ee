import json
import shlex
from functools import partial

import pandas as pd
import pytest

import forecasting
from forecasting.cli import main
from forecasting.data.reading import tidy
from forecasting.evaluation import reproduce
from forecasting.evaluation.plan import Plan
from forecasting.methods.registry import METHODS, Variant
from tests.made_up import town


@pytest.fixture
def file(tmp_path):
    path = tmp_path / "my town; $HOME.csv"
    tidy(town(45)).to_csv(path, index=False)
    return str(path)


def test_the_shell_and_python_give_the_same_forecasts(file, tmp_path, capsys):
    out = tmp_path / "out.csv"
    assert main(["backtest", file, "--method", "last-week", "--days", "5", "--out", str(out)]) == 0
    written = pd.read_csv(out)
    assert list(written) == ["timestamp", "method", "forecast", "q10", "q90", "origin", "actual"]
    result = forecasting.backtest(pd.read_csv(file), "last-week", days=5)
    pd.testing.assert_series_equal(written.q90, result.table.q90)
    printed = capsys.readouterr().out
    assert f"{result.leaderboard.MAE.iloc[0]:.2f}" in printed
    assert "Observed values stood in for forecasts of temperature" in printed
    assert "last-week: Fitted on" in printed


def test_an_export_has_23_hours_on_the_day_the_clocks_go_forward(file, tmp_path):
    out = tmp_path / "out.csv"
    options = ["--timezone", "Europe/London", "--from", "2021-03-28", "--days", "1"]
    assert main(["backtest", file, "--method", "yesterday", *options, "--out", str(out)]) == 0
    stamps = pd.read_csv(out).timestamp
    assert len(stamps) == 23
    assert stamps.iloc[-1] == "2021-03-28 23:00:00+01:00"


@pytest.mark.slow
def test_an_exported_comparison_repeats_in_the_shell_and_in_python(file, tmp_path, capsys):
    plan = Plan(days=2, issue_time="10:00", seed=3)
    variants = [Variant("it's 3.5=k", "knn", {"refit": 1})]
    expected = forecasting.backtest(file, variants, **vars(plan)).require_any().table
    out = tmp_path / "out.csv"
    _, *words = shlex.split(reproduce.shell_command([file], [], plan, variants))
    assert main([*words, "--out", str(out)]) == 0
    pd.testing.assert_series_equal(pd.read_csv(out).forecast, expected.forecast)
    script = {}
    exec(reproduce.python_script([file], {}, plan, variants), script)
    pd.testing.assert_frame_equal(script["result"].table, expected)


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["--method", "prophet"], "no method 'prophet'"),
        (["--set", "auto.colour"], "METHOD.SETTING=VALUE"),
        (["--days", "many"], "invalid int value"),
        (["--days", "44"], "Needs"),
        (["--out", "{file}"], "is an input file"),
        (["--out", "nowhere/out.csv"], "folder that exists"),
        (["--out", "out.xls"], "Cannot write a table as .xls"),
        (["--load", "demand"], "demand"),
    ],
)
def test_bad_input_exits_2_with_one_plain_line(file, capsys, words, message):
    assert main(["backtest", file, *(word.format(file=file) for word in words)]) == 2
    (line,) = capsys.readouterr().err.splitlines()
    assert message in line


def test_methods_are_listed_as_json(capsys):
    assert main(["methods", "--json"]) == 0
    assert [method["name"] for method in json.loads(capsys.readouterr().out)] == list(METHODS)


def test_python_forecasts_to_the_end_of_the_next_whole_day_and_warns_of_no_weather(file):
    with pytest.warns(UserWarning, match="temperature"):
        table = forecasting.forecast(pd.read_csv(file)[:-14], "yesterday", quantiles=[0.05])
    assert list(table) == ["timestamp", "method", "forecast", "q10", "q90", "q05", "quality"]
    assert [str(stamp) for stamp in table.timestamp.iloc[[0, -1]]] == [
        "2021-04-14 10:00:00",
        "2021-04-15 23:00:00",
    ]


@pytest.mark.parametrize(
    ("name", "read"),
    [("a.XLSX", partial(pd.read_excel, engine="openpyxl")), ("a.parquet", pd.read_parquet)],
)
def test_the_output_has_the_format_of_its_name(file, tmp_path, name, read):
    options = ["--method", "yesterday", "--days", "2", "--timezone", "Europe/London"]
    for out in (name, "a.csv"):
        assert main(["backtest", file, *options, "--out", str(tmp_path / out)]) == 0
    written, plain = read(tmp_path / name), pd.read_csv(tmp_path / "a.csv")
    assert list(written)[:7] == list(plain)
    assert list(written.forecast) == pytest.approx(list(plain.forecast))
    assert str(written.origin[0]).startswith("2021-04-13 00:00:00")


def test_asking_for_rivals_that_the_file_lacks_is_answered(file, capsys):
    assert main(["backtest", file, "--method", "yesterday", "--score-rivals"]) == 0
    assert "no published forecast" in capsys.readouterr().out


@pytest.fixture
def with_vendor(tmp_path):
    table = tidy(town(45))
    table.assign(**{"Vendor load forecast": table.load + 300}).to_csv(
        tmp_path / "v.csv", index=False
    )
    return ["backtest", str(tmp_path / "v.csv"), "--days", "14", "--method", "last-week"]


def test_a_decision_against_a_column_is_printed_written_and_exported(with_vendor, tmp_path, capsys):
    report, out = tmp_path / "d.html", tmp_path / "out.csv"
    files = ["--report", str(report), "--title", "For the board", "--out", str(out)]
    prices = ["--over-price", "2", "--under-price", "1", "--currency", "EUR"]
    assert main([*with_vendor, "--incumbent", "vendor", *files, *prices]) == 0
    printed = capsys.readouterr().out
    assert "Switch to last-week." in printed
    assert "5.26 million EUR with the incumbent" in printed  # 300 * 2 * 8,766 hours
    assert "<h1>For the board</h1>" in report.read_text(encoding="utf-8")
    assert set(pd.read_csv(out).method) == {"last-week", "Vendor load forecast"}


def test_an_incumbent_that_is_a_method_is_run_too(with_vendor, capsys):
    assert main([*with_vendor, "--incumbent", "yesterday", "--seeds", "2"]) == 0
    assert "Incumbent: yesterday" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("words", "why"),
    [
        ("--incumbent nobody", "'Vendor load forecast'"),
        ("--incumbent last-week", "Name a method"),
        ("--incumbent vendor --over-price 1", "both prices"),
        ("--over-price 1 --under-price 1", "--incumbent"),
        ("--incumbent vendor --report d.pdf", "print"),
        ("--incumbent vendor --report v.csv", "input file"),
        ("--title Mine", "--report"),
    ],
)
def test_a_decision_that_cannot_work_is_refused(
    with_vendor, words, why, capsys, monkeypatch, tmp_path
):
    monkeypatch.chdir(tmp_path)
    assert main([*with_vendor, *words.split()]) == 2
    assert why in capsys.readouterr().err
