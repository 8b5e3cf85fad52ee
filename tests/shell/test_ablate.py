import shlex

import pandas as pd
import pytest

import forecasting
from forecasting.cli import main
from forecasting.data.reading import tidy
from forecasting.evaluation.plan import Plan
from forecasting.evaluation.reproduce import python_script, shell_command
from forecasting.methods.registry import choose
from tests.made_up import town
from tests.pdflatex import faults

FOREST = ["--method=mine=rf", "--set=mine.reduce=pca", "--set=mine.learner.trees=4"]


@pytest.fixture
def backtest(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    tidy(town(45)).to_csv("town.csv", index=False)
    return lambda *words: main(["backtest", "town.csv", "--days=7", "--backend=serial", *words])


@pytest.mark.slow
def test_the_shell_python_and_the_files_give_one_ablation(backtest, tmp_path, capsys):
    assert backtest(*FOREST, "--ablate=mine", "--seeds=2", "--out=o.csv", "--latex=t.tex") == 0
    settings = {"mine.reduce": "pca", "mine.learner.trees": 4}
    options = {"settings": settings, "days": 7, "backend": "serial"}
    result = forecasting.backtest("town.csv", "mine=rf", ablate="mine", seeds=2, **options)
    assert list(result.summary.index) == ["mine", "mine without PCA"]
    assert (result.summary["MAE sd"] > 0).all()

    written = pd.read_csv("o.csv")
    assert list(written)[-2:] == ["actual", "seed"]
    maes = (written.forecast - written.actual).abs().groupby(written.method).mean()
    assert maes.to_dict() == pytest.approx(result.summary.MAE.to_dict())
    printed = capsys.readouterr().out
    assert result.verdict in printed and printed.count("*") == 4
    source = (tmp_path / "t.tex").read_text(encoding="utf-8")
    assert source == forecasting.latex(result)
    assert faults(source, tmp_path) == []


def test_seeds_alone_repeat_the_methods(backtest, capsys):
    assert backtest("--method=yesterday", "--method=last-week", "--seeds=3") == 0
    assert "Over 3 seeds and at the 5% level, yesterday is" in capsys.readouterr().out


def test_an_exported_comparison_keeps_its_repeats(backtest, capsys):
    exported = (Plan(days=7), choose(["yesterday", "last-week"]))
    assert backtest(*shlex.split(shell_command([], [], *exported, seeds=2))[2:]) == 0
    assert "over 2 seeds" in capsys.readouterr().out
    exec(python_script(["town.csv"], {}, *exported, seeds=2), {})
    assert "MAE sd" in capsys.readouterr().out


def test_a_plain_backtest_writes_its_leaderboard_as_latex(backtest, tmp_path):
    assert backtest("--method=yesterday", "--latex=t.tex") == 0
    assert "yesterday & " in (tmp_path / "t.tex").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["--ablate=rf"], "rf has no part to remove"),
        (["--ablate=nothing"], "There is no method 'nothing'"),
        (["--ablate=all"], "Name one method"),
        (["--seeds=0"], "between 1 and 100"),
        (["--seeds=2", "--series=all"], "--seeds is for one series"),
        (["--latex=table.pdf"], "writes a .tex file"),
    ],
)
def test_what_cannot_be_done_is_refused_with_its_cause(backtest, capsys, words, cause):
    assert backtest(*words) == 2
    assert cause in capsys.readouterr().err
