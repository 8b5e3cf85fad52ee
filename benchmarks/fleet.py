"""`auto` on two fleets, each beside one MLForecast model for all of its series.

python -m benchmarks.fleet DATA_FOLDER

One is the campus. The other is 200 stretches of 20 weeks from the benchmark sets, averaged to
hours, without weather. Each tool reads the same file and uses every core. Loadscope's time includes
its start and its bands.
"""

import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.budgets import seconds
from benchmarks.edge import CAMPUS_FACTORS
from benchmarks.mlforecast_peer import untrained
from benchmarks.report import Measurement, show, timed
from benchmarks.sets import benchmark_sets
from forecasting.core.pool import Pool
from forecasting.data.dataset import Dataset
from forecasting.data.reading import ReadOptions, read

SERIES, WEEKS = 200, 20
MONDAY = "2021-01-04"


def feeders(folder: Path) -> pd.DataFrame:
    rng, hours, stretches = np.random.default_rng(0), WEEKS * 168, []
    loads = [
        pd.Series(data.cleaned.values, data.timestamps).resample("h").mean()
        for _, data in benchmark_sets(folder)
    ]
    for number in range(SERIES):
        load = loads[number % len(loads)]
        stamps = load.index[:-hours]
        start = rng.choice(np.flatnonzero((stamps.day_of_week == 0) & (stamps.hour == 0)))
        values = load.to_numpy()[start : start + hours]
        columns = {
            "timestamp": pd.date_range(MONDAY, periods=hours, freq="h"),
            "series": f"feeder {number}",
            "load": (100 * values / values.mean()).round(3),
        }
        stretches.append(pd.DataFrame(columns))
    return pd.concat(stretches)


def mlforecast_forecasts(table: pd.DataFrame, one: Dataset, days: int) -> pd.DataFrame:
    """From a long table whose other columns are known ahead."""
    model = untrained(one, recent_steps=True, threads=Pool().workers)
    names = {"id_col": "series", "time_col": "timestamp", "target_col": "load"}
    found = model.cross_validation(table, days, 24, refit=False, static_features=[], **names)
    return found[["series", "timestamp", "forecast"]]


def long_table(file: Path) -> pd.DataFrame:
    table = pd.read_csv(file, parse_dates=["timestamp"])
    if "series" in table:
        return table
    return table.ffill().bfill().melt(["timestamp", *CAMPUS_FACTORS], None, "series", "load")


def side_by_side(title: str, file: Path, days: int, out: Path) -> Measurement:
    """Both are scored on the readings that Loadscope trusts."""
    one = read(file, ReadOptions(series=long_table(file).series[0])).dataset
    theirs, peer = timed(lambda: mlforecast_forecasts(long_table(file), one, days))
    ours = seconds(
        "backtest", file, "--series=all", f"--days={days}", "--method=auto", f"--out={out}"
    )
    table = pd.read_csv(out, parse_dates=["timestamp"]).dropna(subset="actual")
    table = table.merge(peer, on=["series", "timestamp"], suffixes=("", "_peer"))
    error, peers = ((table[c] - table.actual).abs().mean() for c in ("forecast", "forecast_peer"))
    detail = f"{ours:.1f} s against {theirs:.1f} s; MAE {error:.2f} against {peers:.2f}"
    return Measurement(f"{title}: time over MLForecast's", ours / theirs, "x", 1, detail=detail)


def measure(folder: Path) -> Iterator[Measurement]:
    with tempfile.TemporaryDirectory() as scratch:
        file, out = Path(scratch) / "feeders.csv", Path(scratch) / "past.csv"
        feeders(folder).to_csv(file, index=False)
        yield side_by_side("33 buildings", folder / "edge/campus.csv", 14, out)
        yield side_by_side("200 series", file, 7, out)


if __name__ == "__main__":
    show(measure(Path(sys.argv[1])))
