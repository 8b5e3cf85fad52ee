"""A fleet of 200 series, beside one MLForecast model for them all.

python -m benchmarks.fleet DATA_FOLDER

The series are stretches of 20 weeks from the benchmark sets, averaged to hours, without weather.
Each tool reads the same long file, uses every core, and forecasts the last 7 days.
"""

import sys
import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from benchmarks.budgets import seconds
from benchmarks.mlforecast_peer import untrained
from benchmarks.report import Measurement, show, timed
from benchmarks.sets import benchmark_sets
from forecasting.core.pool import Pool
from forecasting.data.reading import ReadOptions, read

SERIES, WEEKS, TEST_DAYS = 200, 20, 7
MONDAY = "2021-01-04"
METHODS = ("auto", "ridge")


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


def mlforecast_error(file: Path, model: Any) -> float:
    table = pd.read_csv(file, parse_dates=["timestamp"])
    names = {"id_col": "series", "time_col": "timestamp", "target_col": "load"}
    found = model.cross_validation(table, TEST_DAYS, 24, refit=False, **names)
    return float((found.forecast - found.load).abs().mean())


def measure(folder: Path) -> Iterator[Measurement]:
    with tempfile.TemporaryDirectory() as scratch:
        file, out = Path(scratch) / "feeders.csv", Path(scratch) / "past.csv"
        feeders(folder).to_csv(file, index=False)
        one = read(file, ReadOptions(series="feeder 0")).dataset
        model = untrained(one, recent_steps=True, threads=Pool().workers)
        theirs, their_error = timed(partial(mlforecast_error, file, model))
        detail = "MAE {:.2f}% of the load"
        yield Measurement("200 series: MLForecast", theirs, "s", detail=detail.format(their_error))
        for method in METHODS:
            options = ["--series=all", f"--days={TEST_DAYS}", f"--method={method}", f"--out={out}"]
            ours, table = seconds("backtest", file, *options), pd.read_csv(out)
            error = (table.forecast - table.actual).abs().mean()
            against = f"; {ours / theirs:.1f} times MLForecast's time, with bands"
            yield Measurement(
                f"200 series: `{method}`", ours, "s", detail=detail.format(error) + against
            )


if __name__ == "__main__":
    show(measure(Path(sys.argv[1])))
