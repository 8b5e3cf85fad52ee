"""Nearest neighbours."""

from dataclasses import dataclass
from typing import Any, ClassVar, Literal

from forecasting.core.arrays import Array
from forecasting.core.settings import setting
from forecasting.learners.base import PLAIN, Examples, Fitted, Inputs, Learner, Resources


class KNN(Learner):
    """The mean target of the k nearest training rows."""

    kind: Literal["knn"] = "knn"
    neighbours: int = setting(5, "Rows that are averaged.", low=1, high=50, log=True)

    searched: ClassVar = ("neighbours",)

    def fit(self, examples: Examples, resources: Resources = PLAIN) -> Fitted:
        from sklearn.neighbors import KNeighborsRegressor

        regressor = KNeighborsRegressor(min(self.neighbours, len(examples)), algorithm="brute")
        return Neighbours(regressor.fit(examples.inputs.points, examples.targets))


@dataclass(frozen=True, eq=False)
class Neighbours(Fitted):
    regressor: Any

    def predict(self, inputs: Inputs) -> Array:
        return self.regressor.predict(inputs.points)
