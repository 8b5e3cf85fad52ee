import pandas as pd
import pytest

from forecasting.cli import main
from forecasting.study.study import Study
from tests.made_up import town


@pytest.mark.slow
def test_a_file_is_run_over_seeds_under_every_reading(tmp_path, capsys):
    data, file = town(14), tmp_path / "town.csv"
    pd.DataFrame({"timestamp": data.timestamps, "load": data.load}).to_csv(file, index=False)
    assert main(["paper", "c", str(file), "--quick", "--seeds", "2", "--backend", "serial"]) == 0
    printed = capsys.readouterr().out
    for words in (
        "quick run: 2 seeds",
        "test day (leaky)",
        "Reading 'causal'",
        "±",
        "Verdicts by reading",
    ):
        assert words in printed
    assert "[not testable] The bat search is faster on Spark" in printed


@pytest.mark.slow
def test_with_no_file_a_sample_is_run_and_said_to_be_made_up(capsys):
    assert main(["paper", "B", "--quick", "--seeds", "1", "--reading", "by-pass"]) == 0
    printed = capsys.readouterr().out
    assert "made-up data" in printed
    assert printed.count("== Reading") == printed.count("== Reading 'by-pass'") == 1
    assert "tested on 1 Jan to 31 Jan 2022" in printed


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["F"], "invalid choice"),
        (["B", "--load", "x"], "--load"),
        (["B", "--seeds", "0"], "seeds"),
        (["B", "--reading", "x"], "Try: by-day, by-pass"),
    ],
)
def test_bad_options_get_one_plain_message(words, message, capsys):
    assert main(["paper", *words]) == 2
    assert message in capsys.readouterr().err


def test_a_study_stands_for_its_files(tmp_path, capsys):
    study = str(tmp_path / "town.study")
    Study(town(14)).save(study)
    assert main(["paper", "c", study, "--quick", "--seeds", "1", "--causal"]) == 0
    assert "Reading 'causal'" in capsys.readouterr().out
    assert main(["inspect", study]) == 2
    assert "`loadscope study` describes it" in capsys.readouterr().err
