"""The compiled inner loop of VMD, in a module of its own so that Numba loads on first use."""

import numpy as np

from forecasting.core.arrays import Array, Indices
from forecasting.core.compiled import compiled

# Reordering sums lets the loops use vector instructions; NaN and infinity keep their meaning.
_compiled = compiled(error_model="numpy", fastmath={"reassoc", "contract"})

NO_ENERGY = 1e-24  # of a mode, relative to the largest coefficient: rounding noise


@_compiled
def _refilter(
    mode: Array, rest: Array, frequencies: Array, centre: float, alpha: float
) -> tuple[float, float]:
    """Update a mode, and what no mode holds, in place. Returns its centre and relative change."""
    energy = moment = change = 0.0
    for j in range(len(mode)):
        available = rest[j] + mode[j]
        offset = frequencies[j] - centre
        new = available / (1.0 + alpha * offset * offset)
        change += (new - mode[j]) ** 2
        energy += new * new
        moment += frequencies[j] * new * new
        rest[j] = available - new
        mode[j] = new
    if energy < NO_ENERGY:
        return centre, 0.0
    return moment / energy, change / energy


@_compiled
def separate(
    spectra: Array, centres: Array, alpha: float, tau: float, tolerance: float, iterations: int
) -> tuple[Array, Indices, Array]:
    """Split each row of `spectra` into modes, moving its row of `centres` in place.

    Returns the modes' spectra, and each row's number of passes and last relative change.
    """
    rows, length = spectra.shape
    count = centres.shape[1]
    frequencies = np.arange(length) / (2.0 * length)
    modes = np.zeros((rows, count, length))
    passes, changes = np.zeros(rows, np.int64), np.zeros(rows)
    for row in range(rows):
        rest = spectra[row].copy()  # F - sum U + L/2
        half_dual = np.zeros(length)
        for _ in range(iterations):
            passes[row] += 1
            changes[row] = 0.0
            for k in range(count):
                centre, change = _refilter(modes[row, k], rest, frequencies, centres[row, k], alpha)
                centres[row, k] = centre
                changes[row] += change
            if changes[row] < tolerance:
                break
            if tau:
                for j in range(length):
                    ascent = 0.5 * tau * (rest[j] - half_dual[j])
                    half_dual[j] += ascent
                    rest[j] += ascent
    return modes, passes, changes
