from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from forecasting.cli import main
from forecasting.core.backends import Serial
from forecasting.evaluation.plan import Plan
from forecasting.fleet.runs import Backtesting, Checkpoints, run_fleet
from forecasting.methods.registry import choose
from tests.made_up import town

WORK = Backtesting(choose("last-week"), Plan(days=3))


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


def test_an_interrupted_run_resumes_but_never_reuses_stale_results(tmp_path):
    class Interrupted(Serial):
        def watch(self, function, tasks, progress):
            yield from super().watch(function, tasks[:2], progress)
            raise KeyboardInterrupt

    series = [(f"feeder {seed}", town(30, seed=seed)) for seed in range(4)]
    checkpoints = Checkpoints(tmp_path / "parts")
    with pytest.raises(KeyboardInterrupt):
        run_fleet(series, WORK, Interrupted(), checkpoints)
    resumed, whole = (
        run_fleet(series, WORK, Serial(), checkpoints),
        run_fleet(series, WORK, Serial()),
    )
    assert resumed.resumed == 2
    pd.testing.assert_frame_equal(resumed.table, whole.table)
    pd.testing.assert_frame_equal(resumed.summary, whole.summary)
    assert not run_fleet(series, replace(WORK, plan=Plan(days=4)), Serial(), checkpoints).resumed
    assert not run_fleet([("feeder 0", town(30, seed=9))], WORK, Serial(), checkpoints).resumed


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
