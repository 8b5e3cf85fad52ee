import pandas as pd

import forecasting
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


def test_every_series_gets_a_row_with_its_faults(tmp_path, capsys):
    south = 2 * LOAD
    south.iloc[[0, 300, 301]], south.iloc[400] = None, 0
    file = tmp_path / "feeders.csv"
    pd.DataFrame({"North": LOAD, "South": south}).to_csv(file, index_label="time")
    assert main(["inspect", str(file), "--series", "all"]) == 0
    rows = {line.split()[0]: line.split() for line in capsys.readouterr().out.splitlines() if line}
    assert (rows["North"][-2:], rows["South"][-2:]) == (["0", "0"], ["2", "1"])
    found = forecasting.inspect(file, series="all")
    assert found["North"].findings == ()
    assert [fault.kind for fault in found["South"].findings] == ["gap", "dropout"]
    assert main(["inspect", str(file), "--series", "all", "--out", str(tmp_path / "x.csv")]) == 2
