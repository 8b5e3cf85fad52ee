"""Scramble a raw table after an origin, and demand the same forecast and band."""

from dataclasses import dataclass
from datetime import timedelta

import numpy as np
import pandas as pd

from forecasting.core.arrays import Array
from forecasting.data.made_up import FIRST_DAY, town
from forecasting.data.reading import read, tidy
from forecasting.evaluation.plan import Plan
from forecasting.evaluation.running import seen_data
from forecasting.methods.contract import Context, Method
from forecasting.methods.registry import Variant
from forecasting.methods.run import run_method

USUAL_DAYS_NEEDED = 14


@dataclass(frozen=True)
class Trial:
    horizon: str = "24h"
    issue_time: str | None = None
    history_days: int = 28
    minutes: int = 240
    lost_hours: int = 4  # a gap that ends at the origin tempts any filling to look past it


TRIALS = {
    "an issue time": Trial(issue_time="10:00", minutes=120),
    "a horizon under a day": Trial("8h"),
    "a horizon of several days": Trial("3d", history_days=32),
    "a lost day": Trial(lost_hours=28),
    "a year of history": Trial("2d", "12:00", history_days=400, minutes=360, lost_hours=6),
}


def more_days(method: Method) -> int:
    """The history that a method needs beyond what the checks usually give."""
    return max(method.days_needed() - USUAL_DAYS_NEEDED, 0)


def scrambled_table(
    table: pd.DataFrame, origin: pd.Timestamp, last_step: pd.Timestamp
) -> pd.DataFrame:
    """Other values, and other gaps, wherever a forecast from `origin` may not look."""
    scrambled, rng = table.copy(), np.random.default_rng(0)
    after_the_horizon = last_step.normalize() + pd.Timedelta(days=1)
    for column, start in {
        "load": origin,
        "price": origin,
        "temperature": after_the_horizon,
    }.items():
        future = table.timestamp >= start
        values = 1.1 * rng.permutation(table.loc[future, column])
        values[1:-1:7] = np.nan
        scrambled.loc[future, column] = values
    return scrambled


def assert_blind_to_the_future(variant: Variant, trial: Trial) -> None:
    history = trial.history_days + more_days(variant.method)
    data, day = town(history + 6, trial.minutes), FIRST_DAY + timedelta(history)
    plan = Plan(1, day, horizon=trial.horizon, issue_time=trial.issue_time)
    origins = plan.origins(data)
    position = origins[len(origins) // 2]
    origin, last_step = data.time(position), data.time(position + plan.schedule(data).horizon - 1)
    table = tidy(data)
    lost = table.timestamp.between(origin - pd.Timedelta(hours=trial.lost_hours), origin, "left")

    def issued(raw: pd.DataFrame) -> Array:
        """The forecast and the band at each origin up to the one in question."""
        seen, schedule = seen_data(read(raw[~lost]).dataset, plan), plan.schedule(data)
        runs = run_method(variant.method, seen, schedule, origins[0], origins[-1], Context())
        every = [np.vstack([run.forecast, run.quantiles()]) for run in runs]
        return np.array(every[: origins.index(position) + 1])

    honest = issued(table)
    if honest.shape[1:] != (3, plan.schedule(data).horizon) or np.isnan(honest).any():
        raise AssertionError("The forecast or its band lacks some steps of the horizon.")
    if np.array_equal(honest, issued(scrambled_table(table, origin, last_step))):
        return
    if np.array_equal(honest, issued(table)):
        raise AssertionError("The forecast changes with data from after its origin.")
    raise AssertionError(
        "The forecast differs between two runs on the same data, so a leak cannot be ruled out. "
        "Draw random numbers from `context.seed`, and keep nothing between runs."
    )
