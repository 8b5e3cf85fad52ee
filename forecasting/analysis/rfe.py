"""Recursive feature elimination (Paper E)."""

from dataclasses import dataclass, replace
from typing import Any, Literal, Self

import numpy as np

from forecasting.analysis.columns import min_max, varying
from forecasting.core.arrays import Array, Indices
from forecasting.core.errors import HistoryError
from forecasting.core.progress import Progress, silent
from forecasting.core.settings import Settings, setting
from forecasting.core.threads import IMPORTING

VALIDATION_SHARE = 0.25
NEAR_BEST = 1.01  # fewer features win if their error is within this ratio of the least
FEWEST_ROWS = 4
FOREST_ROWS = 1000  # drawn for each tree


class RfeSettings(Settings):
    kind: Literal["rfe"] = "rfe"
    estimator: Literal["ridge", "lasso", "forest"] = setting(
        "ridge", "The model whose weakest feature is dropped in each round."
    )
    count: int = setting(
        0,
        "Features to keep; 0 chooses by validation error.",
        low=0,
        high=30,
        label="Features to keep",
    )


@dataclass(frozen=True, eq=False)
class Ranking:
    order: Indices  # columns, the most useful first
    errors: Array  # validation MAE, in the target's unit, with the top 1, 2, ... columns
    count: int

    @property
    def selected(self) -> Indices:
        """The kept columns, in the table's order."""
        return np.sort(self.order[: self.count])

    def keeping(self, count: int) -> Self:
        """The top `count`; for 0, the fewest that validate about as well as any."""
        enough = int(np.argmax(self.errors <= NEAR_BEST * self.errors.min())) + 1
        return replace(self, count=min(count or enough, len(self.order)))


def rfe(
    table: Array,
    target: Array,
    settings: RfeSettings,
    *,
    seed: int = 0,
    progress: Progress = silent,
) -> Ranking:
    """Fit, drop the feature with the least weight, and repeat (Guyon et al. 2002).

    `table` is (rows, features) in time order, and is min-max scaled. The ranking is learnt on the
    earlier rows and each count is scored on the last quarter. Constant columns rank last.
    """
    with IMPORTING:
        from sklearn.feature_selection import RFE

    if len(table) < FEWEST_ROWS:
        raise HistoryError(f"Ranking features needs at least {FEWEST_ROWS} rows.")
    split = learning_rows(len(table))
    progress(0, "Ranking features")
    useful = varying(table[:split])
    ranks = np.where(useful, 0, len(useful) + 1)
    if useful.sum() > 1:
        search = RFE(_estimator(settings.estimator, split, seed), n_features_to_select=1)
        ranks[useful] = search.fit(min_max(table[:split, useful]), min_max(target[:split])).ranking_
    order, errors = np.argsort(ranks, kind="stable"), np.empty(len(ranks))
    for count in range(1, len(order) + 1):
        errors[count - 1] = validation_error(table[:, order[:count]], target, settings, seed=seed)
        progress(0.5 + 0.5 * count / len(order), "Scoring each feature count", errors[:count])
    return Ranking(order, errors, len(order)).keeping(settings.count)


def learning_rows(rows: int) -> int:
    """How many rows come before the validation tail."""
    return rows - int(rows * VALIDATION_SHARE)


def validation_error(table: Array, target: Array, settings: RfeSettings, *, seed: int = 0) -> float:
    """The MAE on the validation tail of the estimator fitted to the rows before it."""
    split, features, scaled = learning_rows(len(table)), min_max(table), min_max(target)
    fitted = _estimator(settings.estimator, split, seed).fit(features[:split], scaled[:split])
    return float(np.abs(fitted.predict(features[split:]) - scaled[split:]).mean() * np.ptp(target))


def _estimator(name: str, rows: int, seed: int) -> Any:
    with IMPORTING:
        from sklearn.linear_model import Lasso, Ridge

    if name == "ridge":
        return Ridge(alpha=1e-3)
    if name == "lasso":
        return Lasso(alpha=1e-4, precompute=True, max_iter=20_000, tol=1e-3)
    with IMPORTING:
        from sklearn.ensemble import ExtraTreesRegressor

    return ExtraTreesRegressor(
        16,
        min_samples_leaf=3,
        bootstrap=True,
        max_samples=min(rows, FOREST_ROWS),
        random_state=seed,
    )
