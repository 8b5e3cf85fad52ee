"""`auto` on Texas, with the weather forecasts that were really issued.

python -m benchmarks.forecast_weather DATA_FOLDER [SERIES...]
"""

import sys
from dataclasses import replace
from datetime import date
from pathlib import Path

import pandas as pd

from benchmarks.report import print_table
from forecasting.core.backends import Serial
from forecasting.data.dataset import Dataset
from forecasting.data.reading import ReadOptions, read
from forecasting.data.stations import weights_sentences
from forecasting.evaluation.backtest import run_backtest
from forecasting.evaluation.plan import Plan
from forecasting.evaluation.running import seen_data
from forecasting.methods.registry import DEFAULT, choose

FILES = ("load.csv", "weather.csv", "weather_forecasts.csv")
DAY_AHEAD = Plan(start=date(2021, 4, 27), stop=date(2021, 6, 20), issue_time="10:00")


def scores(data: Dataset, plan: Plan) -> pd.Series:
    board = run_backtest(data, plan, choose(DEFAULT), Serial()).require_any().leaderboard
    return board.loc[DEFAULT, ["MAE", "MAPE %", "coverage %"]]


def main(folder: Path, names: list[str]) -> None:
    for name in names or ["ERCOT"]:
        files = [folder / "edge" / "texas" / file for file in FILES]
        data = read(files, ReadOptions(series=name)).dataset
        rows = {
            "As forecast": scores(data, DAY_AHEAD),
            "As observed": scores(data, replace(DAY_AHEAD, weather="observed")),
            "None": scores(replace(data, factors={}, archives={}), DAY_AHEAD),
        }
        print_table(pd.DataFrame(rows).T.rename_axis(f"{name}, weather"), 1)
        print(*weights_sentences(seen_data(data, DAY_AHEAD)), sep="\n")


if __name__ == "__main__":
    main(Path(sys.argv[1]), sys.argv[2:])
