"""Ridge regression and boosted trees, on a row of inputs for each origin and column."""

from abc import abstractmethod
from dataclasses import dataclass
from typing import Any, ClassVar, Protocol

import numpy as np

from forecasting.core.arrays import Array, Indices
from forecasting.core.settings import setting
from forecasting.data.view import View
from forecasting.methods.auto.inputs import History, SpanInputs
from forecasting.methods.auto.layout import LEAST_DAYS, Layout, columns, next_fit, training_origins
from forecasting.methods.contract import Context, Method, Model

WINDOW_DAYS = 730
MOST_CELLS = 70_000  # origins times columns
HUBER = 2.0  # median errors beyond which a row counts for less
TREE_CELLS = 20_000


class Regressor(Protocol):
    def __call__(self, inputs: Array) -> Array:
        """The change in each column, from one origin's inputs."""


class Regression(Method):
    """Learns each column's change from the same time yesterday, and refits on a schedule."""

    refit_days: ClassVar[int]

    @abstractmethod
    def learn(self, inputs: Array, changes: Array, age: Array, seed: int) -> Regressor:
        """From arrays with a row for each origin; `age` is in days."""

    def days_needed(self) -> int:
        return LEAST_DAYS

    def window_days(self) -> int:
        return WINDOW_DAYS

    def fit(self, view: View, context: Context) -> RegressionModel:
        context.progress(0, "Fitting the regression")
        most = min(WINDOW_DAYS * view.slots // view.stride, MOST_CELLS // len(columns(view)[0]))
        layout, origins = Layout.of(view), training_origins(view, min(most, TREE_CELLS // 2))
        inputs, yesterday = _inputs(layout, view, origins)
        changes, age = layout.targets(view, origins) - yesterday, view.origin - origins
        regressor = self.learn(inputs, changes, age / view.slots, context.seed)
        due = next_fit(view, len(origins), self.refit_days)
        return RegressionModel(self, layout, regressor, due)


@dataclass(frozen=True, eq=False)
class RegressionModel(Model):
    method: Regression
    layout: Layout
    regressor: Regressor
    due: int

    def predict(self, view: View) -> Array:
        (inputs,), (yesterday,) = _inputs(self.layout, view, np.array([view.origin]))
        return self.layout.restored(view, yesterday + self.regressor(inputs))

    def update(self, view: View, context: Context) -> RegressionModel:
        return self.method.fit(view, context) if view.origin >= self.due else self


def _inputs(layout: Layout, view: View, origins: Indices) -> tuple[Array, Array]:
    (spans,) = SpanInputs.of(History(layout, view, origins), columns(view))
    own = spans.own(from_yesterday=True)
    return np.concatenate([own, spans.table().inputs], axis=-1, dtype=np.float32), spans.yesterday


@dataclass(frozen=True, eq=False)
class Slopes:
    centre: Array
    slopes: Array
    offset: Array

    def __call__(self, inputs: Array) -> Array:
        return ((inputs - self.centre) * self.slopes).sum(axis=-1) + self.offset


class Ridge(Regression):
    """One regression for each column, under Huber's loss, shrunk towards one for all columns."""

    refit_days: ClassVar[int] = 14
    penalty: float = setting(3.0, "Shrinkage of the slopes.", low=0.1, high=1000, log=True)
    half_life: int = setting(
        365, "Age at which a day counts for half.", low=14, high=2000, unit="days", log=True
    )

    def learn(self, inputs: Array, changes: Array, age: Array, seed: int) -> Slopes:
        fading = 0.5 ** (age / self.half_life)
        centre, offset = inputs.mean(axis=0), changes.mean(axis=0)
        design = np.dstack([inputs - centre, np.full_like(changes, 3)]).transpose(1, 0, 2)
        targets, weights = (changes - offset).T[..., None], fading[:, None]
        penalty = self.penalty * np.eye(design.shape[-1])
        for _ in range(2):
            weighted = (design * weights).mT
            gram, moment = weighted @ design, weighted @ targets
            common = np.linalg.solve(gram.mean(axis=0) + penalty / 3, moment.mean(axis=0))
            slopes = np.linalg.solve(gram + penalty, moment + penalty @ common)
            errors = np.abs(targets - design @ slopes) + 1e-9
            limit = HUBER * np.median(errors, axis=1, keepdims=True)
            weights = fading[:, None] * np.minimum(limit / errors, 1)
        return Slopes(centre, slopes[:, :-1, 0], offset + 3 * slopes[:, -1, 0])


@dataclass(frozen=True, eq=False)
class BoostedTrees:
    model: Any

    def __call__(self, inputs: Array) -> Array:
        return self.model.predict(_with_column(inputs))


class Boosting(Regression):
    """One set of gradient-boosted trees for all columns."""

    refit_days: ClassVar[int] = 56
    trees: int = setting(200, "Trees in the sum.", low=10, high=1000, log=True)
    leaves: int = setting(24, "Leaves on each tree.", low=2, high=128, log=True)

    def learn(self, inputs: Array, changes: Array, age: Array, seed: int) -> BoostedTrees:
        from sklearn.ensemble import HistGradientBoostingRegressor

        cells = np.random.default_rng(seed).permutation(changes.size)[:TREE_CELLS]
        model = HistGradientBoostingRegressor(
            max_iter=self.trees,
            max_leaf_nodes=self.leaves,
            min_samples_leaf=min(20, len(cells) // 10 + 1),
            max_features=0.3,
            max_bins=63,
            early_stopping=False,
            random_state=seed,
        )
        rows = _with_column(inputs).reshape(changes.size, -1)
        return BoostedTrees(model.fit(rows[cells], changes.ravel()[cells]))


def _with_column(inputs: Array) -> Array:
    number = np.broadcast_to(np.arange(inputs.shape[-2])[:, None], (*inputs.shape[:-1], 1))
    return np.concatenate([inputs, number], axis=-1, dtype=np.float32)
