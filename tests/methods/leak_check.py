"""Scramble a raw table after an origin, and demand the same forecast and band."""

from dataclasses import dataclass
from datetime import timedelta

import numpy as np
import pandas as pd

import forecasting
from forecasting.data.reading import tidy
from forecasting.evaluation.plan import Plan
from forecasting.methods.registry import METHODS, Variant
from tests.made_up import FIRST_DAY, town

# A search or a network that peeks does so from its first steps.
SHORTER = {"learner.epochs": 2, "learner.trees": 10, "budget": 8}


@dataclass(frozen=True)
class Trial:
    horizon: str = "24h"
    issue_time: str | None = None
    history_days: int = 28
    minutes: int = 240
    lost_hours: int = 4  # a gap that ends at the origin tempts any filling to look past it


TRIALS = {
    "an issue time": Trial(issue_time="10:00", minutes=120),
    "under a day": Trial("8h"),
    "several days": Trial("3d", history_days=32),
    "a lost day": Trial(lost_hours=28),
    "a year of history": Trial("2d", "12:00", history_days=400, minutes=360, lost_hours=6),
}


def shortened(name):
    paths = {control.path for control in METHODS[name].method.controls()}
    return Variant(name, name, {path: SHORTER[path] for path in SHORTER.keys() & paths})


def scrambled_table(table, origin, last_step):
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


def assert_blind_to_the_future(name, trial):
    data = town(trial.history_days + 6, trial.minutes)
    day = FIRST_DAY + timedelta(trial.history_days)
    plan = Plan(1, day, horizon=trial.horizon, issue_time=trial.issue_time)
    origins = plan.origins(data)
    position = origins[len(origins) // 2]
    origin, last_step = data.time(position), data.time(position + plan.schedule(data).horizon - 1)
    table = tidy(data)
    lost = table.timestamp.between(origin - pd.Timedelta(hours=trial.lost_hours), origin, "left")

    def issued(raw):
        options = vars(plan) | {"backend": "serial"}
        result = forecasting.backtest(raw[~lost], [shortened(name)], **options).require_any()
        rows = result.results[0].table  # with the steps that reach beyond the test day
        return rows.loc[rows.origin <= origin, ["timestamp", "origin", "forecast", "q10", "q90"]]

    honest = issued(table)
    assert honest.timestamp.iloc[-1] == last_step
    assert honest.notna().all(axis=None)
    blind = issued(scrambled_table(table, origin, last_step))
    pd.testing.assert_frame_equal(honest, blind, check_exact=True, obj="The forecast")
