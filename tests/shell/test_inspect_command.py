import pandas as pd

from forecasting.cli import main
from tests.data.reading.look_alikes import assert_same, lines, series

LOAD = series(days=21)


def saved(tmp_path, header, row, load=LOAD):
    path = tmp_path / "load.csv"
    path.write_bytes(lines(header, row, load).content)
    return str(path)


def test_inspect_tells_how_it_read_and_writes_the_original_values(tmp_path, capsys):
    load = LOAD.copy()
    load.iloc[400] = 0
    file = saved(tmp_path, "Date,Hour,Demand (MW),=temp\x1b", "{t:%d/%m/%Y},{h},{v},5", load)
    assert main(["inspect", file, "--out", str(tmp_path / "tidy.csv")]) == 0
    said = capsys.readouterr().out
    assert all(words in said for words in ("day-first", "ends of intervals", "in MW", "zero"))
    assert "\x1b" not in said
    written = pd.read_csv(tmp_path / "tidy.csv", index_col="timestamp", parse_dates=True)
    assert_same(written.load, load)
    assert written.columns[1].startswith("'=temp")


def test_a_question_exits_2_and_names_its_option(tmp_path, capsys):
    assert main(["inspect", saved(tmp_path, "time,North,South", "{t},{v},{v}")]) == 2
    assert "--load: 'North', 'South'" in capsys.readouterr().err


def test_the_output_never_replaces_an_input(tmp_path):
    file = saved(tmp_path, "Date,Hour,load", "{t:%F},{h},{v}")
    assert main(["inspect", file, "--out", file]) == 2
    assert "Hour" in pd.read_csv(file)
