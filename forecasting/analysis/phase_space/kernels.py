"""The compiled pair counting behind the C-C method."""

import numpy as np

from forecasting.core.arrays import Array
from forecasting.core.compiled import compiled

FULLEST_BYTE = 255


@compiled()
def correlation_integrals(series: Array, delay: int, radii: Array, dimensions: int) -> Array:
    """C_s(m, r) for m = 1..dimensions and each subseries series[s::delay], as (s, m, r).

    It is the share of distinct pairs of states within r of each other in the maximum norm. Along
    one diagonal of the pair matrix, each dimension's distances are a running maximum of the
    last's. A distance is kept as the number of radii that it exceeds: one byte, so that the
    processor compares dozens at a time. The subseries stay interleaved, which keeps the loops long.
    """
    length = len(series) // delay
    size = length * delay
    integrals = np.zeros((delay, dimensions, len(radii)))
    for first in range(1, length, FULLEST_BYTE):
        offsets = np.arange(first, min(first + FULLEST_BYTE, length)) * delay
        within = _count_pairs(series[:size], offsets, delay, radii, dimensions)
        for m in range(dimensions):
            for r in range(len(radii)):
                totals = np.zeros(delay, np.int32)
                for row in within[m, r].reshape(length, delay):
                    for start in range(delay):
                        totals[start] += row[start]
                integrals[:, m, r] += totals
    for m in range(dimensions):
        integrals[:, m] /= (length - m) * (length - m - 1) / 2
    return integrals


@compiled()
def _count_pairs(
    series: Array, offsets: np.ndarray, delay: int, radii: Array, dimensions: int
) -> np.ndarray:
    """For each m, r and state, how many of the states these offsets later are within r of it."""
    within = np.zeros((dimensions, len(radii), len(series)), np.uint8)
    for offset in offsets:
        later = series[offset:]
        exceeded = np.zeros(len(later), np.uint8)
        for radius in radii:
            for i in range(len(later)):
                exceeded[i] += np.uint8(abs(series[i] - later[i]) > radius)
        for m in range(dimensions):
            pairs = len(later) - m * delay
            for r in range(len(radii)):
                counts, limit = within[m, r], np.uint8(r)
                for i in range(pairs):
                    counts[i] += np.uint8(exceeded[i] <= limit)
            following = exceeded[delay:].copy()
            for i in range(pairs - delay):
                exceeded[i] = max(exceeded[i], following[i])
    return within
