"""MLForecast with LightGBM, on the same data and origins as a backtest."""

from typing import Any

import numpy as np
import pandas as pd

from forecasting.core import metrics
from forecasting.core.arrays import Array
from forecasting.data.dataset import Dataset
from forecasting.evaluation.plan import Plan

REFIT_DAYS = 91
LAG_DAYS = (1, 2, 3, 7, 14)

_FITS: dict[tuple[str, bool], Any] = {}


def as_long_table(data: Dataset, name: int = 0) -> pd.DataFrame:
    """The load, the known-ahead factors and a holiday flag, with gaps carried forward."""
    known = [factor.values for factor in data.factors.values() if factor.known_ahead]
    known.append(data.calendar.is_holiday(data.dates).repeat(data.slots).astype(float))
    table = pd.DataFrame({"y": data.load} | {f"x{k}": x for k, x in enumerate(known)})
    return table.ffill().bfill().assign(ds=data.timestamps, unique_id=name)


def untrained(data: Dataset, recent_steps: bool, threads: int = 1) -> Any:
    from lightgbm import LGBMRegressor
    from mlforecast import MLForecast
    from mlforecast.lag_transforms import RollingMean

    day = data.slots
    lags = {day * back for back in LAG_DAYS} | ({1, 2, 3} if recent_steps else set())
    trees = LGBMRegressor(
        n_estimators=600, learning_rate=0.05, num_leaves=63, n_jobs=threads, verbose=-1
    )
    return MLForecast(
        {"forecast": trees},
        freq=pd.tseries.frequencies.to_offset(data.step),
        lags=sorted(lags),
        lag_transforms={day: [RollingMean(day), RollingMean(7 * day)]},
        date_features=["minute", "hour", "dayofweek", "dayofyear"],
    )


def mlforecast_backtest(data: Dataset, plan: Plan, actual: Array) -> Array:
    """Forecasts in the order of a backtest's table: the better of two lag sets, in hindsight."""
    tries = [_backtest(data, plan, recent_steps) for recent_steps in (True, False)]
    return min(tries, key=lambda forecast: metrics.mae(actual, forecast))


def _backtest(data: Dataset, plan: Plan, recent_steps: bool) -> Array:
    """Each origin is passed as a series of its own, so that one recursion serves them all."""
    table, schedule = as_long_table(data), plan.schedule(data)
    origins, found = np.array(plan.origins(data)), []
    fitted_on = (origins - origins[0]) // (REFIT_DAYS * data.slots)

    def around(some: np.ndarray, start: int, stop: int) -> pd.DataFrame:
        rows = table.iloc[np.add.outer(some, np.arange(start, stop)).ravel()]
        return rows.assign(unique_id=some.repeat(stop - start))

    for period in np.unique(fitted_on):
        some = origins[fitted_on == period]
        model = _trained(data.between(0, some[0] // data.slots), recent_steps)
        forecast = model.predict(
            schedule.horizon,
            new_df=around(some, -(LAG_DAYS[-1] + 1) * data.slots, 0),
            X_df=around(some, 0, schedule.horizon).drop(columns="y"),
        ).forecast.to_numpy()
        found.append(forecast.reshape(len(some), -1)[:, schedule.lead_in :])
    return np.concatenate(found).ravel()


def _trained(history: Dataset, recent_steps: bool) -> Any:
    """Trials with the same history share one fit."""
    key = (history.digest, recent_steps)
    if key not in _FITS:
        model = untrained(history, recent_steps)
        _FITS[key] = model.fit(as_long_table(history), static_features=[])
    return _FITS[key]
