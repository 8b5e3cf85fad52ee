"""How alike two days are, and how that is learnt from the data.

With r_j the distance between two days' inputs under the weights w_j, and M(r) = (1 + r) exp(-r),

    k(x, x') = (c_0 + x' V x) M(r_0)     similar days, each with slopes of its own
             + c_1 exp(-r_1)             recent days of the same kind
             + c_2 s s' M(r_2)           holidays, where s says how special a day is
             + x' U x + 1                slopes that carry on outside what has been seen

Every weight follows the gradient of the marginal likelihood (Rasmussen and Williams, Gaussian
Processes for Machine Learning, equation 5.9).
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from forecasting.core.arrays import Array, Indices

SIMILAR, RECENT, HOLIDAY, LOCAL_SLOPES, SLOPES = range(5)  # rows of the weights
START = (-4.0, -4.0, -4.0, -5.0, -3.0)  # logarithms, as below
HEAD_START = {
    RECENT: {"time": 2.0, "day off": -2.0, "weekday": -2.0},
    HOLIDAY: {"season": 0.0, "half season": 0.0, "holiday": 0.0, "year end": 0.0},
}
START_SIZES = (0.0, -3.0, -1.0, -3.0)  # c_0, c_1, c_2 and the noise
GROUP_PULL, INPUT_PULL = 0.03, 0.2  # a group towards its start; an input towards its group
RATE, MOMENTUM, SMOOTHING = 0.35, 0.7, 0.95  # of Adam
TAIL = 4.0  # degrees of freedom of the noise
JITTER = 2e-4


@dataclass(frozen=True, eq=False)
class KernelRows:
    inputs: Array
    special: Array

    def __getitem__(self, rows: Indices | slice) -> KernelRows:
        return KernelRows(self.inputs[rows], self.special[rows])


@dataclass(frozen=True, eq=False)
class Covariance:
    weights: Array  # a row for each use named above, a column for each input
    sizes: Array

    @property
    def noise(self) -> float:
        return float(self.sizes[-1]) + JITTER

    def __call__(self, left: KernelRows, right: KernelRows) -> Array:
        return self.terms(left, right)[0]

    def terms(self, left: KernelRows, right: KernelRows) -> tuple[Array, list[Array], list[Array]]:
        """The covariance; each distance term's shape; and its derivative by r squared."""
        a, b = left.inputs, right.inputs
        weights, sizes = self.weights.astype(a.dtype), self.sizes.astype(a.dtype)
        norms_a, norms_b = weights @ (a * a).T, weights @ (b * b).T
        total = (a * weights[SLOPES]) @ b.T + 1
        shapes, derivatives = [], []
        for term in (SIMILAR, RECENT, HOLIDAY):
            r = (a * (-2 * weights[term])) @ b.T
            r += norms_a[term, :, None]
            r += norms_b[term]
            if left is right:
                np.fill_diagonal(r, 0)
            np.sqrt(r.clip(1e-8, 900, out=r), out=r)
            decay, size = np.exp(-r), sizes[term]
            if term == SIMILAR:
                size = size + (a * weights[LOCAL_SLOPES]) @ b.T
            elif term == HOLIDAY:
                decay *= np.outer(left.special, right.special)
            shapes.append(decay if term == RECENT else decay * (1 + r))
            derivatives.append((decay / r if term == RECENT else decay) * (-0.5 * size))
            total += size * shapes[-1]
        return total, shapes, derivatives


def tune_covariance(
    rows: KernelRows,
    targets: Array,
    groups: list[str],
    steps: int,
    progress: Callable[[float], None],
) -> Covariance:
    """Adam on the logarithms of the weights. `groups` names the group of each input.

    Inputs share their group's weight until the data say otherwise. Days that fit badly are
    given more noise as it goes, as under Student's t.
    """
    names, group = np.unique(groups, return_inverse=True)
    start = np.array(
        [
            [HEAD_START.get(use, {}).get(name, usual) for name in names]
            for use, usual in enumerate(START)
        ]
    )
    logs = [start.copy(), np.zeros((len(START), len(group))), np.array(START_SIZES)]
    means, squares = [np.zeros_like(x) for x in logs], [np.zeros_like(x) for x in logs]
    single = KernelRows(rows.inputs.astype(np.float32), rows.special.astype(np.float32))
    noises = np.ones(len(targets))

    def current() -> Covariance:
        return Covariance(np.exp(logs[0][:, group] + logs[1]), np.exp(logs[2]))

    for step in range(1, steps + 1):
        progress(step / steps)
        try:
            by_weight, by_size, surprise = likelihood_gradient(current(), single, targets, noises)
        except np.linalg.LinAlgError:  # the fit is already closer than single precision resolves
            break
        if step % 4 == 0:
            noises = np.where(rows.special == 1, 1, (TAIL + surprise) / (TAIL + 1))
        gradients = (
            by_weight @ np.eye(len(names))[group] + GROUP_PULL * (logs[0] - start),
            by_weight + INPUT_PULL * logs[1],
            by_size,
        )
        rate = RATE * (1 - 0.7 * step / steps) / (1 - MOMENTUM**step)
        for log, mean, square, gradient in zip(logs, means, squares, gradients, strict=True):
            mean += (1 - MOMENTUM) * (gradient - mean)
            square += (1 - SMOOTHING) * (gradient**2 - square)
            log -= rate * mean / (np.sqrt(square / (1 - SMOOTHING**step)) + 1e-3)
    return current()


def likelihood_gradient(
    covariance: Covariance, rows: KernelRows, targets: Array, noises: Array
) -> tuple[Array, Array, Array]:
    """Gradients of (log|K| + n log tr(Y' K^-1 Y)) / 2 by the log weights and the log sizes.

    Also each row's squared leave-one-out error, over the median row's.
    """
    from scipy.linalg import get_lapack_funcs

    x, count = rows.inputs, len(targets)
    matrix, shapes, derivatives = covariance.terms(rows, rows)
    matrix[np.diag_indices(count)] += covariance.sizes[-1] * noises + JITTER
    factorise, invert = get_lapack_funcs(("potrf", "potri"), (matrix,))
    factor, failed = factorise(matrix.T, lower=True, overwrite_a=True)
    if failed:
        raise np.linalg.LinAlgError
    lower, _ = invert(factor, lower=True, overwrite_c=True)
    inverse = lower + lower.T
    np.fill_diagonal(inverse, lower.diagonal())
    solved = inverse @ targets.astype(x.dtype)
    fit = max(float(np.vdot(solved, targets)), 1e-9)
    by_matrix = (inverse - solved @ (solved.T * (count / fit))) / 2

    def by_slopes(weighted: Array) -> Array:
        return (x * (weighted @ x)).sum(axis=0)

    by_weight = []
    for derivative in derivatives:
        derivative *= by_matrix
        np.fill_diagonal(derivative, 0)
        by_weight.append(2 * (derivative.sum(axis=1) @ (x * x) - by_slopes(derivative)))
    by_weight += [by_slopes(by_matrix * shapes[SIMILAR]), by_slopes(by_matrix)]
    by_size = [*(np.vdot(by_matrix, shape) for shape in shapes), by_matrix.diagonal() @ noises]
    surprise = (solved**2).mean(axis=1) / inverse.diagonal() + 1e-12
    return (
        by_weight * covariance.weights,
        by_size * covariance.sizes,
        surprise / np.median(surprise),
    )
