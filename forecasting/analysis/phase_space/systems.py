"""The Lorenz system, whose delay and exponent are known, to teach with and to test against."""

import numpy as np

from forecasting.core.arrays import Array

TRANSIENT = 5000  # steps dropped while the path settles on its attractor
LORENZ_STEP = 0.01


def lorenz(points: int, *, sigma: float = 10.0, rho: float = 28.0, beta: float = 8 / 3) -> Array:
    """x of x' = sigma (y - x), y' = x (rho - z) - y, z' = x y - beta z (Lorenz 1963).

    Classic Runge-Kutta at a fixed step, on plain floats: an adaptive solver's path would change
    with the library's version, since chaos magnifies every rounding.
    """

    def slope(x: float, y: float, z: float) -> tuple[float, float, float]:
        return sigma * (y - x), x * (rho - z) - y, x * y - beta * z

    x, y, z, h = -1.0, 0.0, 1.0, LORENZ_STEP
    path = []
    for _ in range(TRANSIENT + points):
        a = slope(x, y, z)
        b = slope(x + h / 2 * a[0], y + h / 2 * a[1], z + h / 2 * a[2])
        c = slope(x + h / 2 * b[0], y + h / 2 * b[1], z + h / 2 * b[2])
        d = slope(x + h * c[0], y + h * c[1], z + h * c[2])
        x += h / 6 * (a[0] + 2 * b[0] + 2 * c[0] + d[0])
        y += h / 6 * (a[1] + 2 * b[1] + 2 * c[1] + d[1])
        z += h / 6 * (a[2] + 2 * b[2] + 2 * c[2] + d[2])
        path.append(x)
    return np.array(path[TRANSIENT:])
