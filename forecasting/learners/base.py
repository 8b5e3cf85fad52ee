"""The contract that every learner keeps: arrays in, arrays out.

Learners never rescale. Whoever makes the rows scales them, as a paper or a forecaster sees fit.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from typing import TYPE_CHECKING, Any, ClassVar, Self

import numpy as np

from forecasting.core.arrays import Array, Indices, Mask
from forecasting.core.backends import Backend, Serial
from forecasting.core.errors import SettingError
from forecasting.core.progress import Progress, silent
from forecasting.core.settings import Settings
from forecasting.optimizers.base import Objective
from forecasting.optimizers.space import Dimension, Space

Loss = Callable[[Array], Array]  # errors (..., rows, outputs) to one cost for each leading index
Rows = slice | Indices | Mask


def mean_error(errors: Array) -> Array:
    """The mean over rows of each row's RMS error. With one output, this is the MAE."""
    return np.sqrt(np.square(errors).mean(axis=-1)).mean(axis=-1)


def mean_squared_error(errors: Array) -> Array:
    return np.square(errors).mean(axis=(-2, -1))


def root_mean_squared_error(errors: Array) -> Array:
    return np.sqrt(mean_squared_error(errors))


@dataclass(frozen=True, eq=False)
class Inputs:
    """Rows of named factors along a time axis, and plain columns that have no time axis."""

    series: Array  # (rows, factors, steps): the load first, the oldest step first
    names: tuple[str, ...]  # one for each factor
    plain: Array  # (rows, columns), such as the calendar
    weights: Array | float = 1.0  # how much each column of `table` counts in a distance

    @classmethod
    def of(cls, values: Array, names: Sequence[str] = ()) -> Self:
        """From (rows, factors, steps), or from a table, each column a factor with one step."""
        series = np.atleast_3d(values)
        names = tuple(names) or tuple(f"x{number + 1}" for number in range(series.shape[1]))
        return cls(series, names, np.empty((len(series), 0)))

    def __len__(self) -> int:
        return len(self.series)

    def __getitem__(self, rows: Rows) -> Self:
        return replace(self, series=self.series[rows], plain=self.plain[rows])

    @cached_property
    def table(self) -> Array:
        """Everything side by side: (rows, factors * steps + columns)."""
        return np.hstack([self.series.reshape(len(self), -1), self.plain])

    @cached_property
    def points(self) -> Array:
        """The table for learners that measure distances."""
        return self.table * self.weights


@dataclass(frozen=True, eq=False)
class Examples:
    inputs: Inputs
    targets: Array  # (rows, outputs), even where there is one output

    def __len__(self) -> int:
        return len(self.targets)

    def __getitem__(self, rows: Rows) -> Self:
        return type(self)(self.inputs[rows], self.targets[rows])


@dataclass(frozen=True)
class Resources:
    """What a caller lends to a learner."""

    seed: int = 0
    progress: Progress = silent
    backend: Backend = field(default_factory=Serial)


PLAIN = Resources()


@dataclass(frozen=True, eq=False)
class Holdout:
    """How a search judges a candidate: fitted to `train`, by its loss on `check`."""

    train: Examples
    check: Examples
    loss: Loss = mean_error
    resources: Resources = PLAIN

    def cost(self, forecasts: Array) -> Array:
        return self.loss(forecasts - self.check.targets)


class Fitted(ABC):
    """A trained learner. Immutable and picklable."""

    @abstractmethod
    def predict(self, inputs: Inputs) -> Array:
        """(rows, outputs)"""

    @property
    def findings(self) -> Mapping[str, Any]:
        """What it learnt, as plain data."""
        return {}


class Learner(Settings):
    """A learner is its settings. Each names itself with `kind: Literal["name"] = "name"`."""

    if TYPE_CHECKING:  # a field here would come first in every learner's JSON, and so in its keys
        kind: str

    searched: ClassVar[tuple[str, ...]] = ()  # the settings that an optimiser takes over
    search_only: ClassVar[tuple[str, ...]] = ()  # the settings that matter only to a search

    @abstractmethod
    def fit(self, examples: Examples, resources: Resources = PLAIN) -> Fitted: ...

    @property
    def searched_values(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in self.searched}

    def space(self, examples: Examples) -> Space:
        """What an optimiser searches: by default, each setting in `searched` within its bounds."""
        if not self.searched:
            raise SettingError(f"{self.kind} has nothing to tune. Set the optimizer to none.")
        controls: dict[str, Any] = {control.path: control for control in self.controls()}
        return Space(
            tuple(
                Dimension(c.path, c.low, c.high, log=c.log, integer=isinstance(c.value, int))
                for c in map(controls.__getitem__, self.searched)
            )
        )

    def at(self, point: Array) -> Self:
        """This learner at a point of its space."""
        values = zip(self.searched, point, strict=True)
        return self.model_copy(update={n: type(getattr(self, n))(value) for n, value in values})

    def objective(self, holdout: Holdout) -> Objective:
        """The cost of each candidate, fitted on its own.

        A learner with a shortcut overrides this, and must return the same costs.
        """
        resources = holdout.resources
        # A callback and a back end cannot follow a task into another process.
        cost = partial(_cost, self, replace(holdout, resources=Resources(resources.seed)))

        def objective(points: Array) -> Array:
            costs = []
            for value in resources.backend.map(cost, points):
                costs.append(value)
                resources.progress(len(costs) / len(points), "Fitting candidates")
            return np.array(costs)

        return objective


def _cost(learner: Learner, holdout: Holdout, point: Array) -> float:
    fitted = learner.at(point).fit(holdout.train, holdout.resources)
    return float(holdout.cost(fitted.predict(holdout.check.inputs)))


def squared_distances(first: Array, second: Array) -> Array:
    """Between every row of one table and every row of another."""
    norms = np.square(first).sum(axis=1)[:, None] + np.square(second).sum(axis=1)
    return np.maximum(norms - 2 * first @ second.T, 0)
