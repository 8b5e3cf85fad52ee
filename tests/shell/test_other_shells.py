"""What the shells of Windows do differently."""

import io

import pandas as pd
import pytest

from forecasting.cli import main
from forecasting.evaluation.plan import Plan
from forecasting.evaluation.reproduce import shell_command
from tests.made_up import town


@pytest.fixture
def folder(tmp_path):
    """Three files of ten days each, in a folder whose name looks like a pattern too."""
    data, folder = town(30), tmp_path / "meters [2021]"
    folder.mkdir()
    table = pd.DataFrame({"timestamp": data.timestamps, "电力负荷": data.load})
    for part in range(3):
        table[240 * part :][:240].to_csv(folder / f"part{part}.csv", index=False)
    return folder


@pytest.mark.parametrize("pattern", ["*.csv", "part?.csv"])
def test_patterns_are_expanded(folder, tmp_path, pattern):
    assert main(["inspect", str(folder / pattern), "--out", str(tmp_path / "all.csv")]) == 0
    assert pd.read_csv(tmp_path / "all.csv").load.count() == 720
    assert (tmp_path / "all.csv").read_bytes().startswith(b"timestamp")  # no byte order mark


def test_a_pattern_that_matches_nothing_is_named(folder, capsys):
    assert main(["inspect", str(folder / "*.xlsx")]) == 2
    assert "*.xlsx" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("stream", "words", "code"), [("stdout", [], 0), ("stderr", ["--load", "demand"], 2)]
)
def test_redirected_output_keeps_names_that_the_code_page_lacks(
    folder, monkeypatch, stream, words, code
):
    redirected = io.TextIOWrapper(io.BytesIO(), "cp1252", write_through=True)
    monkeypatch.setattr(f"sys.{stream}", redirected)
    assert main(["inspect", str(folder / "part0.csv"), *words]) == code
    assert "电力负荷" in redirected.buffer.getvalue().decode()


@pytest.mark.parametrize(
    ("file", "typed"),
    [("O'Hare load.csv", '"O\'Hare load.csv"'), ("$HOME.csv", "'$HOME.csv'"), ("a.csv", "a.csv")],
)
def test_an_exported_command_has_quotes_that_the_command_prompt_knows(file, typed):
    assert shell_command([file], [], Plan(), []) == f"loadscope backtest {typed}"
