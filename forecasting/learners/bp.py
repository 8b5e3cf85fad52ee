"""The back-propagation network of Zhu et al., whose starting weights a swarm may choose."""

from typing import TYPE_CHECKING, ClassVar, Literal, Self

import numpy as np
from pydantic import PrivateAttr

from forecasting.core.arrays import Array
from forecasting.core.settings import setting
from forecasting.learners.base import (
    Examples,
    Holdout,
    Objective,
)
from forecasting.learners.networks import Network
from forecasting.optimizers.space import Dimension, Space

if TYPE_CHECKING:
    from forecasting.learners.layers import InputShape, Layers


class BP(Network):
    """ŷ = W₂ tanh(W₁x + b₁) + b₂, trained by w ← w - η ∂E/∂w. The defaults are the paper's."""

    kind: Literal["bp"] = "bp"
    hidden: int = setting(
        4, "Units in the hidden layer.", low=1, high=256, log=True, label="Hidden units"
    )
    batch: int = setting(
        4096, "Rows in each step of training.", low=1, high=4096, log=True, label="Batch size"
    )
    training: Literal["adam", "descent"] = setting("descent", "Adam, or plain gradient descent.")
    reach: float = setting(
        1.0,
        "Starting weights are searched within ± this.",
        low=0.01,
        high=3,
        log=True,
        label="Range of starting weights",
    )
    _start: tuple[float, ...] = PrivateAttr(())

    searched: ClassVar[tuple[str, ...]] = ()
    search_only: ClassVar = ("reach",)
    goal: ClassVar[float] = 1e-5

    def layers(self, shape: InputShape) -> Layers:
        from forecasting.learners.layers import Perceptron

        return Perceptron(shape, self.hidden, self._start)

    def space(self, examples: Examples) -> Space:
        """Every weight and bias: W₁, b₁, W₂, b₂, each matrix a unit at a time."""
        count = sum(self._sizes(examples))
        return Space(tuple(Dimension(f"w{n + 1}", -self.reach, self.reach) for n in range(count)))

    def at(self, point: Array) -> Self:
        started = self.model_copy()
        started._start = tuple(point.tolist())
        return started

    def objective(self, holdout: Holdout) -> Objective:
        """As in the paper, starting weights are scored untrained: a whole swarm in one product."""
        table, cuts = holdout.check.inputs.table, np.cumsum(self._sizes(holdout.check))[:-1]

        def objective(points: Array) -> Array:
            inner, inner_bias, outer, outer_bias = np.split(points, cuts, axis=1)
            sums = inner.reshape(-1, table.shape[1]) @ table.T + inner_bias.reshape(-1, 1)
            hidden = np.tanh(sums).reshape(len(points), self.hidden, -1)
            outputs = outer.reshape(len(points), -1, self.hidden) @ hidden + outer_bias[..., None]
            return holdout.cost(outputs.swapaxes(1, 2))

        return objective

    def _sizes(self, examples: Examples) -> tuple[int, ...]:
        columns, outputs = examples.inputs.table.shape[1], examples.targets.shape[1]
        return self.hidden * columns, self.hidden, outputs * self.hidden, outputs
