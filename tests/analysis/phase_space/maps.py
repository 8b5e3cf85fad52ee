"""Chaotic maps whose exponents are known."""

import numpy as np

from forecasting.analysis.phase_space.systems import TRANSIENT


def logistic(points):
    """x <- 4 x (1 - x), whose exponent is ln 2."""
    path = [0.3]
    for _ in range(TRANSIENT + points):
        path.append(4 * path[-1] * (1 - path[-1]))
    return np.array(path[-points:])


def henon(points):
    """x <- 1 - 1.4 x^2 + 0.3 x_before (Hénon 1976), whose exponent is 0.419."""
    path = [0.0, 0.0]
    for _ in range(TRANSIENT + points):
        path.append(1 - 1.4 * path[-1] ** 2 + 0.3 * path[-2])
    return np.array(path[-points:])
