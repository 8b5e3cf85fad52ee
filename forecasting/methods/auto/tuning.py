"""Every weight of the covariance follows the gradient of the marginal likelihood.

Rasmussen and Williams, Gaussian Processes for Machine Learning, equation 5.9.
"""

from collections.abc import Callable

import numpy as np

from forecasting.core.arrays import Array, Indices, median
from forecasting.methods.auto.covariance import (
    EVERYDAY,
    HOLIDAY,
    JITTER,
    RECENT,
    SIMILAR,
    Covariance,
    Gram,
    KernelRows,
    own_cells,
)
from forecasting.methods.auto.prior import Prior
from forecasting.methods.auto.process import factorised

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
    start, members = prior.log_weights(names.tolist()), np.eye(len(names))[group]
    logs = np.concatenate([start.ravel(), np.zeros(len(start) * len(group)), prior.log_sizes()])
    shared, own, sizes = np.split(logs, [start.size, start.size + len(start) * len(group)])
    shared, own = shared.reshape(start.shape), own.reshape(len(start), -1)  # views of `logs`
    mean, square, noises = np.zeros_like(logs), np.zeros_like(logs), np.ones(len(targets))
    used = rows.inputs.any(axis=0)  # the others, as of a holiday yet to come, have no gradient
    inputs: np.ndarray = np.ascontiguousarray(rows.inputs[:, used], np.float32)
    single, by_weight = KernelRows(inputs, rows.special.astype(np.float32)), np.zeros_like(own)

    for step in range(1, steps + 1):
        progress(step / steps)
        batch = _batch(rows.special, (steps - step) * GOLDEN % 1)
        weights = np.exp((shared[:, group] + own)[:, used], dtype=np.float32, order="C")
        gram = Covariance(weights, np.exp(sizes, dtype=np.float32)).over(single[batch])
        try:
            by_weight[:, used], by_size, surprise = likelihood_gradient(
                gram, targets[batch], noises[batch]
            )
        except np.linalg.LinAlgError:  # the fit is already closer than single precision resolves
            break
        if step > 2:
            noises[batch] = np.where(rows.special[batch] == 1, 1, (TAIL + surprise) / (TAIL + 1))
        by_shared = by_weight @ members + GROUP_PULL * (shared - start)
        gradient = np.concatenate([by_shared, by_weight + INPUT_PULL * own, by_size], axis=None)
        rate = RATE * (1 - 0.7 * step / steps) / (1 - MOMENTUM**step)
        mean += (1 - MOMENTUM) * (gradient - mean)
        square += (1 - SMOOTHING) * (gradient**2 - square)
        logs -= rate * mean / (np.sqrt(square / (1 - SMOOTHING**step)) + 1e-3)
    return Covariance(np.exp(shared[:, group] + own), np.exp(sizes))


def _batch(special: Array, age: float) -> Indices:
    """From the latest rows at age 0 to the oldest at 1. Tuning on one batch would overfit it."""
    stop = len(special) - int(age * max(len(special) - BATCH_ROWS, 0))
    chosen = np.zeros(len(special), bool)
    chosen[max(stop - BATCH_ROWS, 0) : stop] = True
    chosen[np.flatnonzero(~chosen & (special > 0.5))[-BATCH_HOLIDAYS:]] = True
    return np.flatnonzero(chosen)


def likelihood_gradient(gram: Gram, targets: Array, noises: Array) -> tuple[Array, Array, Array]:
    """Gradients of (log|K| + n log tr(Y' K^-1 Y)) / 2 by the log weights and the log sizes.

    Also each row's squared leave-one-out error, over the median row's.
    """
    x, weights, sizes = gram.rows.inputs, gram.covariance.weights, gram.covariance.sizes
    strips, holidays = list(gram.strips()), gram.holidays()
    matrix = gram.lower(strips, holidays)
    own_cells(matrix)[:] += sizes[-1] * noises + JITTER
    by_matrix, surprise = _by_matrix(matrix, targets.astype(x.dtype))
    by_weight, by_size, ones = np.zeros(weights.shape), np.zeros(4), np.ones(len(x), x.dtype)
    # In the order of `EVERYDAY`; a distance's cells lack their factor of -1/2.
    products, row_sums = np.zeros((4, x.shape[1])), np.zeros((2, len(x)), x.dtype)
    for rows, _, distance, decay, similarity, scale in strips:
        cells = np.empty((4, *scale.shape), x.dtype)
        cells[3] = by_matrix[rows, : rows.stop]
        np.multiply(cells[3], decay, out=cells[:2])
        np.multiply(cells[3], similarity, out=cells[2])
        by_size[:2] += np.vdot(cells[3], similarity), np.vdot(cells[3], decay[RECENT])
        cells[SIMILAR] *= scale
        cells[RECENT] /= distance[RECENT]
        own_cells(cells[:2])[...] = 0
        products += np.einsum("uik,ik->uk", cells @ x[: rows.stop], x[rows])
        row_sums[:, rows] += cells[:2] @ ones[: rows.stop]
        row_sums[:, : rows.stop] += ones[rows] @ cells[:2]
    by_weight[EVERYDAY] = products
    by_weight[: RECENT + 1] -= row_sums @ x**2 / 2
    special, cells = x[holidays.rows], by_matrix[holidays.rows[:, None], holidays.columns]
    by_size[2:] = np.vdot(cells, holidays.shape), by_matrix.diagonal() @ noises
    cells *= holidays.decay
    own_cells(cells)[:] = 0
    cells = cells + cells.T
    by_weight[HOLIDAY] = (special * (cells @ special) - cells @ special**2).sum(axis=0) / 2
    by_weight[[RECENT, HOLIDAY]] *= sizes[[RECENT, HOLIDAY], None]
    return by_weight * weights, by_size * sizes, surprise / median(surprise)


def _by_matrix(matrix: Array, targets: Array) -> tuple[Array, Array]:
    """The gradient by each cell of K's lower triangle, and the squared leave-one-out errors."""
    from scipy.linalg import get_blas_funcs, get_lapack_funcs

    multiply, add_squares = get_blas_funcs(("symm", "syrk"), (matrix,))
    inverse, _ = get_lapack_funcs("potri", (matrix,))(factorised(matrix).T, overwrite_c=True)
    solved = multiply(1, inverse, targets)
    surprise = np.vecdot(solved, solved) / inverse.diagonal() + 1e-12
    fit = max(float(np.vdot(solved, targets)), 1e-9)
    gradient = add_squares(-len(targets) / fit, solved, 1, inverse, overwrite_c=True).T
    own_cells(gradient)[:] /= 2  # any other cell stands for its mirror image too
    return gradient, surprise
