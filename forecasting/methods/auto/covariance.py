"""How alike two days are.

With r_j the distance between two days' inputs under the weights w_j, and M(r) = (1 + r) exp(-r),

    k(x, x') = (c_0 + x' V x) M(r_0)     similar days, each with slopes of its own
             + c_1 exp(-r_1)             recent days of the same kind
             + c_2 s s' M(r_2)           holidays, where s says how special a day is
             + x' U x + 1                slopes that carry on outside what has been seen

Arrays may have an axis for the parts of the horizon, just before the days or the inputs. A new day
then costs one set of calls for all the parts, which matters more than the arithmetic.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple, Self

import numpy as np

from forecasting.core.arrays import Array, Indices

SIMILAR, RECENT, HOLIDAY, LOCAL_SLOPES, SLOPES = range(5)  # rows of the weights
EVERYDAY = [SIMILAR, RECENT, LOCAL_SLOPES, SLOPES]  # the rest is only between special days
JITTER = 2e-4
STRIP = 64  # rows, which fit the cache


@dataclass(frozen=True, eq=False)
class KernelRows:
    inputs: Array
    special: Array

    def __len__(self) -> int:
        return self.special.shape[-1]

    def __getitem__(self, rows: Indices | slice) -> KernelRows:
        return KernelRows(self.inputs[..., rows, :], self.special[..., rows])

    def __add__(self, more: KernelRows) -> KernelRows:
        inputs = np.concatenate([self.inputs, more.inputs], axis=-2)
        return KernelRows(inputs, np.concatenate([self.special, more.special], axis=-1))

    def of_part(self, part: int) -> KernelRows:
        return KernelRows(self.inputs[part], self.special[part])


@dataclass(frozen=True, eq=False)
class Covariance:
    weights: Array  # a row for each use named above, a column for each input
    sizes: Array

    @classmethod
    def of_parts(cls, parts: Sequence[Self]) -> Self:
        weights = np.stack([part.weights for part in parts], axis=1)
        return cls(weights, np.stack([part.sizes for part in parts], axis=1))

    def of_part(self, part: int) -> Covariance:
        return Covariance(self.weights[:, part], self.sizes[:, part])

    @cached_property
    def noise(self) -> Array:
        return self.sizes[-1] + JITTER

    def over(self, rows: KernelRows) -> Gram:
        norms = self.weights[: HOLIDAY + 1, ..., None, :] @ (rows.inputs**2).mT
        return Gram(self, rows, norms)

    @cached_property
    def everyday(self) -> Array:
        """The weights, with the factor that each product has in its term."""
        weights = self.weights[EVERYDAY, ..., None, :]
        weights[: RECENT + 1] *= -2
        return weights


class Strip(NamedTuple):
    """The covariance of some days with those up to them, and the pieces that its gradient needs."""

    rows: slice
    total: Array  # but for holidays
    distance: Array  # of similar days and of recent ones
    decay: Array  # likewise
    similarity: Array  # M(r_0)
    scale: Array  # its factor


class Holidays(NamedTuple):
    """The term of the special days, less its size."""

    rows: Indices
    columns: Indices
    decay: Array
    shape: Array


@dataclass(frozen=True, eq=False)
class Gram:
    """The covariance of some days with each other. Only the lower triangle is ever made."""

    covariance: Covariance
    rows: KernelRows
    norms: Array  # of the inputs, squared, under each distance's weights

    def __add__(self, more: KernelRows) -> Gram:
        norms = np.concatenate([self.norms, self.covariance.over(more).norms], axis=-1)
        return Gram(self.covariance, self.rows + more, norms)

    def latest(self) -> Array:
        """Of the last day with each."""
        count = len(self.rows)
        total = self._strip(count - 1, count).total
        if self.rows.special[..., -1].any():
            found = self.holidays(count - 1)
            total[..., found.columns] += self._size(HOLIDAY) * found.shape
        return total[..., 0, :]

    def lower(self, strips: Iterable[Strip], holidays: Holidays) -> Array:
        """Of one part. What lies above the diagonal means nothing."""
        matrix = np.zeros((len(self.rows),) * 2, self.norms.dtype)
        for strip in strips:
            matrix[strip.rows, : strip.rows.stop] = strip.total
        matrix[holidays.rows[:, None], holidays.columns] += self._size(HOLIDAY) * holidays.shape
        return matrix

    def strips(self) -> Iterator[Strip]:
        count = len(self.rows)
        strips = max(round(count / STRIP), 1)
        for start, stop in pairwise(count * k // strips for k in range(strips + 1)):
            yield self._strip(start, stop)

    def holidays(self, start: int = 0) -> Holidays:
        """Of the days from `start` on."""
        columns = np.flatnonzero(self.rows.special.reshape(-1, len(self.rows)).any(axis=0))
        first, days = int(np.searchsorted(columns, start)), self.rows[columns]
        weights = -2 * self.covariance.weights[HOLIDAY, ..., None, :]
        products = (days.inputs[..., first:, :] * weights) @ days.inputs.mT
        distance = _distance(products, self.norms[HOLIDAY][..., columns])
        decay = np.exp(-distance) * days.special[..., first:, None] * days.special[..., None, :]
        return Holidays(columns[first:], columns, decay, decay * (1 + distance))

    def _strip(self, start: int, stop: int) -> Strip:
        inputs = self.rows.inputs[..., :stop, :]
        products = (inputs[..., start:, :] * self.covariance.everyday) @ inputs.mT
        distance = _distance(products[: RECENT + 1], self.norms[: RECENT + 1, ..., :stop])
        decay = np.exp(-distance)
        similarity = decay[SIMILAR] * (1 + distance[SIMILAR])
        scale, total = products[RECENT + 1 :]
        scale += self._size(SIMILAR)
        total += 1 + scale * similarity + self._size(RECENT) * decay[RECENT]
        return Strip(slice(start, stop), total, distance, decay, similarity, scale)

    def _size(self, term: int) -> Array:
        return self.covariance.sizes[term, ..., None, None]


def _distance(products: Array, norms: Array) -> Array:
    """In place, from -2 x' W x' of the last few days with every day."""
    few, every = products.shape[-2:]
    products += norms
    products += norms[..., every - few :].mT
    own_cells(products)[...] = 0  # which rounding would miss
    return np.sqrt(products.clip(1e-8, 900, out=products), out=products)


def own_cells(cells: Array) -> Array:
    """A view of where each of the last few days meets itself."""
    few, every = cells.shape[-2:]
    return np.einsum("...ii->...i", cells[..., every - few :])
