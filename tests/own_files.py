"""The files that the manual's examples name."""

from pathlib import Path

import pandas as pd

VICTORIA = Path(__file__).parents[1] / "sample_data" / "victoria.csv"


def write_own_files(folder: Path) -> None:
    """A user's history with tomorrow's weather, and the files of the morning after."""
    table = pd.read_csv(VICTORIA, index_col="timestamp").tail(26 * 7 * 48)
    yesterday, today = table.index.str.startswith("2014-12-30"), table.index >= "2014-12-31"
    table.assign(load=table.load.mask(yesterday))[~today].to_csv(folder / "load.csv")
    table[yesterday].to_csv(folder / "meter.csv")
    table[today].drop(columns="load").to_csv(folder / "weather.csv")
