"""The compiled pair counting behind the C-C method."""

import numpy as np

from forecasting.core.arrays import Array
from forecasting.core.compiled import compiled


@compiled()
def correlation_integrals(series: Array, delay: int, radii: Array, dimensions: int) -> Array:
    """C_s(m, r) for m = 1..dimensions and each subseries series[s::delay], as (s, m, r).

    It is the share of distinct pairs of states within r of each other in the maximum norm. Along
    one diagonal of the pair matrix, each dimension's distances are a running maximum of the
    last's. A distance is kept as the number of radii that it exceeds: one byte, so that the
    processor compares dozens at a time.
    """
    length = len(series) // delay
    integrals = np.zeros((delay, dimensions, len(radii)))
    exceeded = np.empty(length, np.uint8)
    for start in range(delay):
        x = series[start::delay][:length].copy()
        for offset in range(1, length):
            pairs = length - offset
            later = x[offset:]
            exceeded[:pairs] = 0
            for radius in radii:
                for i in range(pairs):
                    exceeded[i] += np.uint8(abs(x[i] - later[i]) > radius)
            for m in range(min(dimensions, pairs)):
                for r in range(len(radii)):
                    within, limit = np.int32(0), np.uint8(r)
                    for i in range(pairs - m):
                        within = np.int32(within + np.int32(exceeded[i] <= limit))
                    integrals[start, m, r] += within
                for i in range(pairs - m - 1):
                    exceeded[i] = max(exceeded[i], exceeded[i + 1])
    for m in range(dimensions):
        integrals[:, m] /= (length - m) * (length - m - 1) / 2
    return integrals
