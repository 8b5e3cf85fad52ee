"""Standard test functions, each with its minimum of 0 moved off the centre of the box.

A minimum at the centre would favour rules that are drawn to the origin, as grey wolves are.
"""

from dataclasses import dataclass

import numpy as np

from forecasting.core.arrays import Array
from forecasting.optimizers.base import Objective
from forecasting.optimizers.space import Dimension, Space


def sphere(x: Array) -> Array:
    return (x * x).sum(axis=-1)


def rastrigin(x: Array) -> Array:
    return (x * x + 20 * np.sin(np.pi * x) ** 2).sum(axis=-1)


def rosenbrock(x: Array) -> Array:
    z = x + 1
    return (100 * (z[..., 1:] - z[..., :-1] ** 2) ** 2 + x[..., :-1] ** 2).sum(axis=-1)


def ackley(x: Array) -> Array:
    funnel = -20 * np.expm1(-0.2 * np.sqrt((x * x).mean(axis=-1)))
    return funnel - np.e * np.expm1(np.cos(2 * np.pi * x).mean(axis=-1) - 1)


FUNCTIONS: dict[str, tuple[Objective, float]] = {  # each with half the side of its usual box
    "rastrigin": (rastrigin, 5.12),
    "sphere": (sphere, 5.12),
    "rosenbrock": (rosenbrock, 2.048),
    "ackley": (ackley, 32.768),
}


@dataclass(frozen=True)
class Landscape:
    function: Objective
    minimum: Array
    space: Space

    def __call__(self, points: Array) -> Array:
        return self.function(points - self.minimum)


def landscape(name: str, dimensions: int) -> Landscape:
    function, half = FUNCTIONS[name]
    minimum = 0.45 * half * np.cos(1 + 1.7 * np.arange(dimensions))
    axes = (Dimension(f"x{axis + 1}", -half, half) for axis in range(dimensions))
    return Landscape(function, minimum, Space(axes))
