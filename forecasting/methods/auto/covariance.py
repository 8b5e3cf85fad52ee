"""How alike two days are.

With r_j the distance between two days' inputs under the weights w_j, and M(r) = (1 + r) exp(-r),

    k(x, x') = (c_0 + x' V x) M(r_0)     similar days, each with slopes of its own
             + c_1 exp(-r_1)             recent days of the same kind
             + c_2 s s' M(r_2)           holidays, where s says how special a day is
             + x' U x + 1                slopes that carry on outside what has been seen
"""

from dataclasses import dataclass

import numpy as np

from forecasting.core.arrays import Array, Indices

SIMILAR, RECENT, HOLIDAY, LOCAL_SLOPES, SLOPES = range(5)  # rows of the weights
DISTANCES = slice(SIMILAR, HOLIDAY + 1)
JITTER = 2e-4
STRIP = 48  # rows


@dataclass(frozen=True, eq=False)
class KernelRows:
    inputs: Array
    special: Array

    def __getitem__(self, rows: Indices | slice) -> KernelRows:
        return KernelRows(self.inputs[rows], self.special[rows])

    def __add__(self, more: KernelRows) -> KernelRows:
        inputs = np.concatenate([self.inputs, more.inputs])
        return KernelRows(inputs, np.concatenate([self.special, more.special]))


@dataclass(frozen=True, eq=False)
class Covariance:
    weights: Array  # a row for each use named above, a column for each input
    sizes: Array

    @property
    def noise(self) -> float:
        return float(self.sizes[-1]) + JITTER

    def __call__(self, left: KernelRows, right: KernelRows) -> Array:
        return self.terms(left, right).total

    def lower(self, rows: KernelRows) -> Array:
        """The lower triangle of the rows' own covariance, in strips that fit the cache."""
        count = len(rows.special)
        matrix = np.zeros((count, count))
        for start in range(0, count, STRIP):
            stop = start + STRIP
            matrix[start:stop, :stop] = self(rows[start:stop], rows[:stop])
        return matrix

    def terms(self, left: KernelRows, right: KernelRows) -> Terms:
        a, b = left.inputs, right.inputs
        weights, sizes = self.weights.astype(a.dtype), self.sizes.astype(a.dtype)
        weighted = (a * weights[:, None]).reshape(-1, a.shape[1])
        products = (weighted @ b.T).reshape(len(weights), len(a), len(b))
        r = products[DISTANCES]
        r *= -2
        r += (weights[DISTANCES] @ (a * a).T)[:, :, None]
        r += (weights[DISTANCES] @ (b * b).T)[:, None]
        if left is right:
            r.reshape(len(r), -1)[:, :: len(a) + 1] = 0
        np.sqrt(np.minimum(np.maximum(r, 1e-8, out=r), 900, out=r), out=r)
        decay = np.exp(-r)
        decay[HOLIDAY] *= left.special[:, None] * right.special
        shapes = [
            decay[SIMILAR] * (1 + r[SIMILAR]),
            decay[RECENT],
            decay[HOLIDAY] * (1 + r[HOLIDAY]),
        ]
        scales = [sizes[SIMILAR] + products[LOCAL_SLOPES], sizes[RECENT], sizes[HOLIDAY]]
        total = products[SLOPES] + 1
        for scale, shape in zip(scales, shapes, strict=True):
            total += scale * shape
        return Terms(total, shapes, scales, decay, r[RECENT])


@dataclass(frozen=True, eq=False)
class Terms:
    """The covariance, and the pieces of its three distance terms that the gradient needs."""

    total: Array
    shapes: list[Array]
    scales: list[Array]
    decay: Array
    recent_distance: Array

    def derivatives(self) -> list[Array]:
        """Of each term, by its r squared."""
        found = [
            decay * (-0.5 * scale) for decay, scale in zip(self.decay, self.scales, strict=True)
        ]
        found[RECENT] /= self.recent_distance
        return found
