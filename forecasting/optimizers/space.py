"""What is searched. Optimisers move in the unit cube; a Space gives the points their meaning."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from forecasting.core.arrays import Array


@dataclass(frozen=True)
class Dimension:
    """One searched value, from `low` to `high` inclusive."""

    name: str
    low: float
    high: float
    log: bool = False
    integer: bool = False

    def __post_init__(self) -> None:
        if not self.low <= self.high or (self.log and self.low <= 0):
            raise ValueError(f"'{self.name}' cannot run from {self.low} to {self.high}.")


class Space:
    binary = False

    def __init__(self, dimensions: Iterable[Dimension]) -> None:
        self.dimensions = tuple(dimensions)
        self._log = np.flatnonzero([each.log for each in self.dimensions])
        self._integer = np.flatnonzero([each.integer for each in self.dimensions])
        self._bounds = np.array([(each.low, each.high) for each in self.dimensions], float).T
        ends = self._bounds.copy()
        # Half a step more at each end gives the first and last integer their fair share.
        ends[:, self._integer] += [[-0.5], [0.5]]
        ends[:, self._log] = np.log(ends[:, self._log])
        self._start, self._width = ends[0], ends[1] - ends[0]

    def __len__(self) -> int:
        return len(self.dimensions)

    @property
    def discrete(self) -> bool:
        return len(self._integer) == len(self)

    def decode(self, unit: Array) -> Array:
        """Points of the unit cube, shape (..., d), in the dimensions' own units."""
        points = self._start + self._width * unit
        if len(self._log):
            points[..., self._log] = np.exp(points[..., self._log])
        if len(self._integer):
            points[..., self._integer] = np.floor(points[..., self._integer] + 0.5)
        return np.minimum(np.maximum(points, self._bounds[0]), self._bounds[1])

    def named(self, point: Array) -> dict[str, float]:
        """One decoded point by name, with integers as `int`."""
        pairs = zip(self.dimensions, point, strict=True)
        return {each.name: int(value) if each.integer else float(value) for each, value in pairs}
