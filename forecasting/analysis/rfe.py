"""Recursive feature elimination (Paper E)."""

from dataclasses import dataclass
from typing import Any, Literal

import numpy as np

from forecasting.analysis.columns import min_max, varying
from forecasting.core.arrays import Array, Indices
from forecasting.core.errors import HistoryError
from forecasting.core.progress import Tick, silent
from forecasting.core.settings import Settings, setting

VALIDATION_SHARE = 0.25
NEAR_BEST = 1.01  # fewer features win if their error is within this ratio of the least
FEWEST_ROWS = 4
FOREST_ROWS = 1000  # drawn for each tree


class RfeSettings(Settings):
    kind: Literal["rfe"] = "rfe"
    estimator: Literal["ridge", "lasso", "forest"] = setting(
        "ridge", "The model whose weakest feature is dropped in each round."
    )
    count: int = setting(0, "Features to keep; 0 chooses by validation error.", low=0, high=30)


@dataclass(frozen=True, eq=False)
class Ranking:
    order: Indices  # columns, the most useful first
    errors: Array  # validation MAE, in the target's unit, with the top 1, 2, ... columns
    count: int

    @property
    def selected(self) -> Indices:
        """The kept columns, in the table's order."""
        return np.sort(self.order[: self.count])


def rfe(
    table: Array, target: Array, settings: RfeSettings, *, seed: int = 0, tick: Tick = silent
) -> Ranking:
    """Fit, drop the feature with the least weight, and repeat (Guyon et al. 2002).

    `table` is (rows, features) in time order, and is min-max scaled. The ranking is learnt on the
    earlier rows and each count is scored on the last quarter. Constant columns rank last.
    """
    from sklearn.feature_selection import RFE

    if len(table) < FEWEST_ROWS:
        raise HistoryError(f"Ranking features needs at least {FEWEST_ROWS} rows.")
    split = len(table) - int(len(table) * VALIDATION_SHARE)
    features, scaled = min_max(table), min_max(target)
    estimator = _estimator(settings.estimator, split, seed)
    tick(0, "Ranking features")
    useful = varying(table[:split])
    ranks = np.where(useful, 0, len(useful) + 1)
    if useful.sum() > 1:
        search = RFE(estimator, n_features_to_select=1)
        ranks[useful] = search.fit(features[:split, useful], scaled[:split]).ranking_
    order = np.argsort(ranks, kind="stable")
    errors = validation_errors(features[:, order], scaled, split, estimator, tick) * np.ptp(target)
    enough = int(np.argmax(errors <= NEAR_BEST * errors.min())) + 1
    return Ranking(order, errors, min(settings.count or enough, len(order)))


def validation_errors(
    features: Array, target: Array, split: int, estimator: Any, tick: Tick
) -> Array:
    """MAE on the rows from `split` on, of a fit to the first 1, 2, ... columns before it."""
    errors = np.empty(features.shape[1])
    for count in range(1, len(errors) + 1):
        estimator.fit(features[:split, :count], target[:split])
        errors[count - 1] = np.abs(
            estimator.predict(features[split:, :count]) - target[split:]
        ).mean()
        tick(0.5 + 0.5 * count / len(errors), "Scoring each feature count")
    return errors


def _estimator(name: str, rows: int, seed: int) -> Any:
    from sklearn.linear_model import Lasso, Ridge

    if name == "ridge":
        return Ridge(alpha=1e-3)
    if name == "lasso":
        return Lasso(alpha=1e-4, precompute=True, max_iter=20_000, tol=1e-3)
    from sklearn.ensemble import ExtraTreesRegressor

    return ExtraTreesRegressor(
        16,
        min_samples_leaf=3,
        bootstrap=True,
        max_samples=min(rows, FOREST_ROWS),
        random_state=seed,
    )
