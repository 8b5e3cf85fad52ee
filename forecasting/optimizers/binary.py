"""Search over masks, such as which features to keep.

The bee colonies move by copying bits; every other optimiser is thresholded at one half.
"""

from collections.abc import Callable

import numpy as np

from forecasting.core.arrays import Array, Mask
from forecasting.core.progress import Progress, silent
from forecasting.optimizers.base import Optimizer
from forecasting.optimizers.search import Optimum, minimize
from forecasting.optimizers.space import Dimension, Space


class MaskSpace(Space):
    """Rows of ones and zeros that keep at least one place."""

    binary = True

    def __init__(self, size: int) -> None:
        super().__init__(Dimension(f"bit {bit + 1}", 0, 1, integer=True) for bit in range(size))

    def decode(self, unit: Array) -> Array:
        strongest = np.arange(len(self)) == unit.argmax(axis=-1)[..., None]
        return ((unit > 0.5) | strongest).astype(float)


def minimize_mask(
    optimizer: Optimizer,
    objective: Callable[[Mask], Array],
    size: int,
    *,
    seed: int,
    evaluations: int | None = None,
    progress: Progress = silent,
) -> Optimum:
    """The objective maps (n, size) booleans to n costs. The best mask is `optimum.x > 0`."""
    return minimize(
        optimizer,
        lambda bits: objective(bits > 0),
        MaskSpace(size),
        seed=seed,
        evaluations=evaluations,
        progress=progress,
    )
