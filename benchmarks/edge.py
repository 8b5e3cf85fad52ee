"""`auto` beside Chronos-2 on buildings, substations and zones, from a data folder's `edge/`."""

from collections.abc import Iterator
from pathlib import Path

import pandas as pd

from benchmarks.forecast_weather import FILES
from benchmarks.report import Measurement, geometric_mean, print_table, show
from benchmarks.trials import AUTO, backtest_table
from forecasting.core import metrics
from forecasting.data.dataset import Dataset
from forecasting.data.reading import ReadOptions, read
from forecasting.evaluation.plan import Plan
from forecasting.methods.registry import Variant

COUNTRIES = {"campus": "GB-ENG", "dutch": "NL", "sydney": "AU-NSW", "texas": "US"}
CAMPUS_FACTORS = ["temperature", "solar_radiation", "humidity", "holiday"]
RATIO, COVERED = "MAE over Chronos-2's", "80% band covers, %"


def read_case(folder: Path, case: str) -> Dataset:
    """A case such as `campus/b0`, from its files as they are."""
    group, name = case.split("/")
    options = ReadOptions().changed(country=COUNTRIES[group])
    if group == "texas":
        files = [folder / "edge/texas" / file for file in FILES]
        return read(files, options.changed(series=name)).dataset
    if group == "campus":
        file, options = folder / "edge/campus.csv", options.changed(series=name)
        return read(file, options.changed(known=CAMPUS_FACTORS)).dataset
    file = folder / "edge" / (f"dutch_{name}.csv" if group == "dutch" else f"{name}.csv")
    return read(file, options.changed(known=list(pd.read_csv(file, nrows=0).columns[2:]))).dataset


def edge(folder: Path, variant: Variant = AUTO) -> None:
    """On the rows of `chronos.csv`. Texas is forecast at 10:00 the day before."""
    peer, rows = pd.read_csv(folder / "edge/chronos.csv", parse_dates=["timestamp"]), {}
    for case, theirs in peer.groupby("case"):
        days, group = theirs.timestamp.dt.date, case.split("/")[0]
        plan = Plan(
            start=days.min(), stop=days.max(), issue_time="10:00" * (group == "texas") or None
        )
        table = backtest_table(read_case(folder, case), plan, variant)
        ours, actual = table.set_index("timestamp").loc[theirs.timestamp], theirs.actual.to_numpy()
        errors = [metrics.mae(actual, each.forecast.to_numpy()) for each in (ours, theirs)]
        covered = metrics.coverage(actual, ours.q10.to_numpy(), ours.q90.to_numpy())
        rows[case] = {"group": group, RATIO: errors[0] / errors[1], COVERED: covered}
    cases = pd.DataFrame.from_dict(rows, "index").rename_axis("Case")
    groups = cases.groupby("group").agg({RATIO: geometric_mean, COVERED: "mean"})
    groups.insert(1, "Its worst case", cases.groupby("group")[RATIO].max())
    print_table(cases.drop(columns="group"))
    print_table(groups.rename_axis("Group"))
    show(_targets(cases, groups))


def _targets(cases: pd.DataFrame, groups: pd.DataFrame) -> Iterator[Measurement]:
    yield Measurement("Edge, mean of the groups", geometric_mean(groups[RATIO]), at_most=0.9)
    yield Measurement("Its worst group", groups[RATIO].max(), at_most=1.02)
    yield Measurement("Its worst case", cases[RATIO].max(), at_most=1.1)
    yield Measurement("ERCOT's total", cases[RATIO]["texas/ERCOT"], at_most=0.9)
    yield Measurement("Lowest coverage of a group", groups[COVERED].min(), "%", at_least=77)
    yield Measurement("Highest coverage of a group", groups[COVERED].max(), "%", at_most=83)
