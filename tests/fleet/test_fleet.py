import os
import pickle

import numpy as np
import pandas as pd
import pytest

import forecasting
from forecasting.cli import main
from forecasting.core.backends import Serial
from forecasting.data.clock import to_zone
from forecasting.evaluation.plan import Plan
from forecasting.fleet.backtesting import backtest_study
from forecasting.fleet.checkpoints import Checkpoints
from forecasting.fleet.morning import forecast_fleet
from forecasting.fleet.runs import Runner
from forecasting.methods.registry import choose
from forecasting.outlook.scenario import Scenario
from forecasting.study.changes import Choices
from forecasting.study.study import Study
from tests.made_up import town


@pytest.fixture
def feeders(tmp_path):
    data, rng = town(30), np.random.default_rng(0)
    young = np.where(np.arange(len(data.load)) < 25 * 24, np.nan, data.load)
    columns = {"noisy": data.load + rng.normal(0, 90, len(young)), "calm": 50 * data.load}
    table = pd.DataFrame({"timestamp": data.timestamps, **columns, "young": young})
    table.to_csv(tmp_path / "feeders.csv", index=False)
    return tmp_path / "feeders.csv"


@pytest.mark.parametrize(("command", "rows"), [("backtest", 9 * 24), ("forecast", 24)])
def test_a_bad_series_is_reported_and_the_rest_are_ranked(feeders, capsys, command, rows):
    out = feeders.with_name("out.csv")
    options = ["--series", "all", "--method", "last-week", "--backend", "serial", "--out", str(out)]
    assert main([command, str(feeders), *options]) == 0
    assert pd.read_csv(out).series.value_counts().to_dict() == {"noisy": rows, "calm": rows}
    summary = pd.read_csv(feeders.with_name("out.summary.csv"))
    assert list(summary.series) == ["calm", "noisy", "young"]
    assert "young failed" in capsys.readouterr().out
    assert not feeders.with_name("out.csv.parts").exists()


def backtested(study, runner, days=3):
    return backtest_study(study, Plan(days=days), choose("last-week"), runner).table


def forecast(study, runner, days=3):
    choices = Choices(["last-week"], request={"horizon": f"{days}d"})
    return forecast_fleet(study, choices, runner).briefing.forecasts


@pytest.mark.parametrize("work", [backtested, forecast])
def test_an_interrupted_run_resumes_but_never_reuses_stale_results(tmp_path, work):
    class Interrupted(Serial):
        def watch(self, function, tasks, progress):
            yield from super().watch(function, tasks[:2], progress)
            raise KeyboardInterrupt

    def resumed(study, **options):
        checkpoints = Checkpoints(tmp_path / "parts")
        return work(study, Runner(Serial(), checkpoints), **options), checkpoints.resumed

    study = Study.of_series({f"feeder {seed}": town(30, seed=seed) for seed in range(4)})
    with pytest.raises(KeyboardInterrupt):
        work(study, Runner(Interrupted(), Checkpoints(tmp_path / "parts")))
    table, count = resumed(study)
    assert count == 2
    pd.testing.assert_frame_equal(table, work(study, Runner()))
    assert not resumed(study, days=4)[1]
    assert not resumed(Study.of_series({"feeder 0": town(30, seed=9)}))[1]


def test_a_checkpoint_that_is_cut_short_or_holds_code_is_run_again(tmp_path):
    class MakesAFolder:
        def __reduce__(self):
            return os.mkdir, (str(tmp_path / "made"),)

    study = Study.of_series({f"feeder {seed}": town(30, seed=seed) for seed in range(3)})
    checkpoints = Checkpoints(tmp_path / "parts")
    whole = backtested(study, Runner(Serial(), checkpoints))
    short, code, _ = checkpoints.folder.iterdir()
    short.write_bytes(short.read_bytes()[:500])
    code.write_bytes(pickle.dumps(MakesAFolder()))
    pd.testing.assert_frame_equal(backtested(study, Runner(Serial(), checkpoints)), whole)
    assert checkpoints.resumed == 1
    assert not (tmp_path / "made").exists()


@pytest.mark.filterwarnings("ignore::UserWarning")
@pytest.mark.parametrize("when", [{}, {"horizon": "2d", "issue_time": "10:00"}, {"horizon": "6h"}])
def test_each_series_gets_the_rows_that_it_would_get_alone(feeders, when):
    options = {"timezone": "Europe/London", "backend": "serial", **when}  # the clocks change
    many = forecasting.backtest(feeders, "last-week", days=4, series="all", **options).table
    one = forecasting.backtest(feeders, "last-week", days=4, series="calm", **options).table
    own = many[many.series == "calm"].drop(columns="series").reset_index(drop=True)
    pd.testing.assert_frame_equal(own, to_zone(one, "Europe/London"), check_dtype=False)
    options |= {"quantiles": [0.95], "scenarios": [Scenario(growth=5, edit={"7-9": 3})]}
    for day in (None, "2021-03-28"):
        many = forecasting.forecast(feeders, "last-week", series="all", day=day, **options)
        one = forecasting.forecast(feeders, "last-week", series="calm", day=day, **options)
        own = many[many.series == "calm"].drop(columns="series").reset_index(drop=True)
        pd.testing.assert_frame_equal(own, one, check_dtype=False)


def test_every_series_published_forecast_is_ranked_and_written_to_a_workbook(tmp_path):
    data = town(30)
    one = pd.DataFrame({"timestamp": data.timestamps, "load": data.load})
    zones = [
        one.assign(zone=zone, **{"load forecast": data.load + miss})
        for zone, miss in (("north", 2), ("south", 5))
    ]
    pd.concat(zones).to_csv(tmp_path / "zones.csv", index=False)
    options = ["--series", "all", "--method", "last-week", "--backend", "serial", "--score-rivals"]
    out = tmp_path / "out.xlsx"
    assert main(["backtest", str(tmp_path / "zones.csv"), *options, "--out", str(out)]) == 0
    summary = pd.read_csv(tmp_path / "out.summary.csv").set_index(["method", "series"]).MAE
    assert summary["load forecast"].to_dict() == pytest.approx({"north": 2, "south": 5})
    rows = pd.read_excel(out, engine="openpyxl")
    maes = (rows.forecast - rows.actual).abs().groupby([rows.method, rows.series]).mean()
    assert maes.to_dict() == pytest.approx(summary.to_dict())
