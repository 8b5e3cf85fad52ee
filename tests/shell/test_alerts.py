"""Every interface gives the reader's alerts first, and asks for a zone where it matters."""

import pandas as pd
import pytest

import forecasting
from forecasting.cli import main
from forecasting.study.study import Study
from tests.data.reading.look_alikes import series

QUICK = ["--method", "last-week", "--backend", "serial"]


def by_the_hour(start, stop, zone="Europe/Madrid"):
    times = pd.date_range(start, stop, freq="h", tz=zone, inclusive="left", name="time")
    return pd.Series(100.0 + 10 * times.hour, times, name="load (MW)")


@pytest.fixture
def saved(tmp_path):
    def save(table, name="load.csv"):
        table.to_csv(tmp_path / name)
        return str(tmp_path / name)

    return save


def test_utc_is_asked_about_by_forecast_and_a_new_study_and_told_by_the_rest(saved, capsys):
    file = saved(by_the_hour("2024-01-01", "2024-02-10").tz_convert("UTC"))
    study = file.replace(".csv", ".study")
    for asking in (
        ["forecast", file],
        ["study", study, file],
        ["forecast", file, "--series", "all"],
    ):
        assert main([*asking, *QUICK]) == 2
        assert "Choose with --timezone: 'CET'" in capsys.readouterr().err
        assert main([*asking, *QUICK, "--timezone", "UTC"]) == 0
        assert "--timezone" not in capsys.readouterr().err
    assert main(["backtest", file, "--days", "2", *QUICK]) == 0
    assert capsys.readouterr().err.startswith("Note: The stamps are in UTC")
    assert main(["inspect", file]) == 0
    assert capsys.readouterr().out.startswith("Check\n- The stamps are in UTC")


def test_one_offset_is_asked_about_only_if_the_forecast_crosses_a_change(saved, tmp_path):
    out = tmp_path / "out.csv"
    file = saved(by_the_hour("2024-02-15", "2024-03-30"))
    words = ["forecast", file, *QUICK, "--out", str(out)]
    assert main(words) == 0
    assert main([*words, "--horizon", "2d"]) == 2
    assert main([*words, "--horizon", "2d", "--timezone", "CET"]) == 0
    table = pd.read_csv(out)
    assert len(table) == 47
    assert (table.forecast == 100 + 10 * table.timestamp.str[11:13].astype(int)).all()


def test_a_stored_study_with_an_open_zone_forecasts_with_an_alert(saved, tmp_path, capsys):
    study = tmp_path / "old.study"
    Study(forecasting.read(saved(by_the_hour("2024-02-15", "2024-03-31")))).save(study)
    assert main(["forecast", str(study), *QUICK]) == 0
    assert capsys.readouterr().err.startswith("Note: All stamps are at UTC+01:00")
    later = by_the_hour("2024-03-31", "2024-04-01")
    assert main(["forecast", str(study), saved(later, "next.csv"), *QUICK]) == 0
    assert not capsys.readouterr().err
    data = Study.open(study).data
    assert (data.timezone, data.load[data.end - 1]) == ("CET", 330)


def test_an_alert_reaches_python_and_a_fleet(saved, capsys):
    load = series(days=30).shift(1, freq="h").rename_axis("time")
    file = saved(pd.DataFrame({"North": load, "South": load * 2}))
    with pytest.warns(UserWarning, match=r"ends of intervals \(keyword `stamps`\)"):
        forecasting.read(file, load="North")
    assert main(["forecast", file, "--series", "all", *QUICK]) == 0
    assert capsys.readouterr().err.count("taken for the ends of intervals (--stamps)") == 1


def test_forecast_says_which_end_it_took_the_stamps_for(saved, capsys):
    load = series(days=30).shift(1, freq="h")[:-18].rename("load").rename_axis("time")
    assert main(["forecast", saved(load), *QUICK]) == 0
    first_line = capsys.readouterr().out.splitlines()[0]
    assert "for the start of its interval, though the first is 2021-01-25 01:00" in first_line
