"""`auto` away from the protocol: other inputs, other horizons, bad meter days."""

import sys
import time
from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.mlforecast_peer import mlforecast_backtest
from benchmarks.report import geometric_mean, print_table
from benchmarks.sets import benchmark_sets, peer_figures
from forecasting.core.arrays import Array
from forecasting.data.dataset import DAY, Dataset
from forecasting.data.reading import read
from forecasting.evaluation.plan import Plan
from forecasting.evaluation.running import LAST_WEEK, backtest_method
from forecasting.methods.registry import DEFAULT, Variant
from forecasting.outlook.weather_error import per_celsius, unit_noise

AUTO = Variant(DEFAULT, DEFAULT)
QUARTER = Plan(days=91)
NET_LOAD = "formats/get_model_input_pid_307.csv"
WEATHER_ERROR = 1.5  # °C
DAYS_BETWEEN_FAULTS = 6

Case = tuple[Dataset, Plan]


def backtest_table(data: Dataset, plan: Plan, variant: Variant = AUTO) -> pd.DataFrame:
    """With every observed value as an actual, flagged or not, as the peers were scored."""
    result = backtest_method(data, plan, variant)
    if result.error:
        raise RuntimeError(result.error)
    observed = pd.Series(data.load, data.timestamps)
    return result.table.assign(actual=observed[result.table.timestamp].to_numpy())


def protocol_run(data: Dataset, days: int) -> tuple[pd.DataFrame, float]:
    """`auto`'s forecasts of the last days, and their CPU time."""
    started = time.process_time()
    return backtest_table(data, Plan(days)), time.process_time() - started


def off_protocol(folder: Path) -> None:
    """Each cell is `auto`'s MAE over MLForecast's."""
    peers, errors = peer_figures(folder), {}
    for name, data in benchmark_sets(folder):
        print(name, file=sys.stderr)
        year = _side_by_side(data, Plan(peers.test_days[name]))
        errors["The protocol", name] = _errors(year)
        errors["Holidays only", name] = _errors(year[data.calendar.is_holiday(year.index.values)])
        errors["Daily peaks", name] = _errors(year.groupby(year.index.date).max())
        for trial, cases in _trials(data).items():
            errors[trial, name] = _errors(pd.concat(_side_by_side(*case) for case in cases))
    net_load = _side_by_side(read(folder / NET_LOAD).dataset, Plan(days=56))
    errors["Net load with solar", "net load"] = _errors(net_load)
    table = pd.DataFrame(errors).T
    ratios = (table.auto / table.mlforecast).unstack(sort=False)
    against_last_week = (table.auto / table.last_week).unstack(sort=False)
    shown = ratios.drop(columns="net load").map("{:.2f}".format).replace("nan", "")
    shown["Geometric mean"] = ratios.apply(geometric_mean, axis=1)
    shown["The same over `last-week`"] = against_last_week.apply(geometric_mean, axis=1)
    print_table(shown.rename_axis("Trial"))


def _trials(data: Dataset) -> dict[str, list[Case]]:
    week_before_end = data.time(data.end - 8 * data.slots).date()  # so that every horizon is seen
    trials = {
        "4 weeks of history": list(_short_histories(data, 28)),
        "12 weeks of history": list(_short_histories(data, 84)),
        "One step ahead": [(data, Plan(days=7, horizon="1step"))],
        "7 days ahead": [(data, replace(QUARTER, stop=week_before_end, horizon="7d"))],
        "Issued at 10:00": [(data, replace(QUARTER, issue_time="10:00"))],
        "Daily data": [(_daily(data), QUARTER)],
    }
    if data.factors:
        trials["No weather"] = [(replace(data, factors={}), QUARTER)]
        trials[f"Temperature off by {WEATHER_ERROR} °C"] = [(_misinformed(data), QUARTER)]
    return trials


def _side_by_side(data: Dataset, plan: Plan) -> pd.DataFrame:
    data = data.between(0, data.end // data.slots)
    ours = backtest_table(data, plan)
    columns = {
        "actual": ours.actual.to_numpy(),
        "auto": ours.forecast.to_numpy(),
        "mlforecast": mlforecast_backtest(data, plan, ours.actual.to_numpy()),
        "last_week": backtest_table(data, plan, LAST_WEEK).forecast.to_numpy(),
    }
    return pd.DataFrame(columns, ours.timestamp).dropna()


def _errors(table: pd.DataFrame) -> pd.Series:
    return table.drop(columns="actual").sub(table.actual, axis=0).abs().mean()


def _short_histories(data: Dataset, days: int) -> Iterator[Case]:
    """A week of forecasts after so many days, at four times of the year."""
    for stop in range(data.days, data.days - 4 * 84, -84):
        yield data.between(stop - days - 7, stop), Plan(days=7)


def _daily(data: Dataset) -> Dataset:
    def means(values: Array) -> Array:
        return pd.DataFrame(values.reshape(-1, data.slots)).mean(axis=1).to_numpy()

    factors = {name: replace(f, values=means(f.values)) for name, f in data.factors.items()}
    return replace(data, step=DAY, load=means(data.load), factors=factors)


def _misinformed(data: Dataset) -> Dataset:
    """Trained on observed temperatures, then given wrong ones throughout the test days."""
    steps = len(QUARTER.test_days(data)) * data.slots
    error = WEATHER_ERROR * unit_noise(np.random.default_rng(0), 1, steps, data.step)[0]
    error = np.pad(error, (len(data.load) - steps, 0))
    return data.with_factors(
        {
            name: replace(factor, values=factor.values + error * per_celsius(factor))
            for name, factor in data.factors.items()
            if factor.kind == "temperature"
        }
    )


FAULTS: dict[str, Callable[[Array, np.random.Generator], Array]] = {
    "Zeros": lambda day, rng: 0 * day,
    "Spikes": lambda day, rng: day * rng.choice([1, 3, 10], len(day), p=[0.8, 0.1, 0.1]),
    "Stuck": lambda day, rng: np.full_like(day, day[0]),
}


def bad_days(folder: Path) -> None:
    """Each cell is the MAE on the days after a fault, over `last-week`'s on clean data."""
    rows = {}
    for name, data in benchmark_sets(folder):
        tested, rng = QUARTER.test_days(data), np.random.default_rng(0)
        planted = np.array(tested[:-1:DAYS_BETWEEN_FAULTS])
        days = data.load.reshape(-1, data.slots).copy()
        kinds = np.resize(list(FAULTS), len(planted))
        for day, kind in zip(planted, kinds, strict=True):
            days[day] = FAULTS[kind](days[day], rng)
        errors = [
            (table.forecast - table.actual).abs().to_numpy().reshape(len(tested), -1)
            for table in (
                backtest_table(replace(data, load=days.ravel()), QUARTER),
                backtest_table(data, QUARTER, LAST_WEEK),
            )
        ]
        after = {kind: planted[kinds == kind] + 1 - tested.start for kind in FAULTS}
        rows[name] = {
            kind: np.nanmean(errors[0][days_after]) / np.nanmean(errors[1][days_after])
            for kind, days_after in after.items()
        }
    table = pd.DataFrame(rows)
    table = table.rename_axis("Fault")
    print_table(table.assign(**{"Geometric mean": table.apply(geometric_mean, axis=1)}))
