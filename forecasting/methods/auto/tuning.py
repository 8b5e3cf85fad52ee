"""Every weight of the covariance follows the gradient of the marginal likelihood.

Rasmussen and Williams, Gaussian Processes for Machine Learning, equation 5.9.
"""

from collections.abc import Callable

import numpy as np

from forecasting.core.arrays import Array, Indices
from forecasting.methods.auto.covariance import JITTER, SIMILAR, Covariance, KernelRows
from forecasting.methods.auto.prior import Prior

GROUP_PULL, INPUT_PULL = 0.02, 0.1  # a group towards its start; an input towards its group
RATE, MOMENTUM, SMOOTHING = 0.35, 0.7, 0.95  # of Adam
TAIL = 4.0  # degrees of freedom of the noise
BATCH_ROWS, BATCH_HOLIDAYS = 300, 60  # a run of rows, and special days from outside it
GOLDEN = 0.618  # spreads the batches evenly over the history, however many there are


def tune_covariance(
    rows: KernelRows,
    targets: Array,
    groups: list[str],
    prior: Prior,
    steps: int,
    progress: Callable[[float], None],
) -> Covariance:
    """Adam on the logarithms of the weights. `groups` names the group of each input.

    Inputs share their group's weight until the data say otherwise. Days that fit badly are
    given more noise as it goes, as under Student's t.
    """
    names, group = np.unique(groups, return_inverse=True)
    start = prior.log_weights(names.tolist())
    logs = [start.copy(), np.zeros((len(start), len(group))), prior.log_sizes()]
    means, squares = [np.zeros_like(x) for x in logs], [np.zeros_like(x) for x in logs]
    single = KernelRows(rows.inputs.astype(np.float32), rows.special.astype(np.float32))
    noises = np.ones(len(targets))

    def current() -> Covariance:
        return Covariance(np.exp(logs[0][:, group] + logs[1]), np.exp(logs[2]))

    for step in range(1, steps + 1):
        progress(step / steps)
        batch = _batch(rows.special, (steps - step) * GOLDEN % 1)
        try:
            by_weight, by_size, surprise = likelihood_gradient(
                current(), single[batch], targets[batch], noises[batch]
            )
        except np.linalg.LinAlgError:  # the fit is already closer than single precision resolves
            break
        if step > 2:
            noises[batch] = np.where(rows.special[batch] == 1, 1, (TAIL + surprise) / (TAIL + 1))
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


def _batch(special: Array, age: float) -> Indices:
    """From the latest rows at age 0 to the oldest at 1. Tuning on one batch would overfit it."""
    stop = len(special) - int(age * max(len(special) - BATCH_ROWS, 0))
    chosen = np.zeros(len(special), bool)
    chosen[max(stop - BATCH_ROWS, 0) : stop] = True
    chosen[np.flatnonzero(~chosen & (special > 0.5))[-BATCH_HOLIDAYS:]] = True
    return np.flatnonzero(chosen)


def likelihood_gradient(
    covariance: Covariance, rows: KernelRows, targets: Array, noises: Array
) -> tuple[Array, Array, Array]:
    """Gradients of (log|K| + n log tr(Y' K^-1 Y)) / 2 by the log weights and the log sizes.

    Also each row's squared leave-one-out error, over the median row's.
    """
    from scipy.linalg import get_lapack_funcs

    x, count = rows.inputs, len(targets)
    terms = covariance.terms(rows, rows)
    matrix, shapes = terms.total, terms.shapes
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
    for derivative in terms.derivatives():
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
