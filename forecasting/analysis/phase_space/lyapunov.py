"""How fast neighbouring paths part: the largest Lyapunov exponent."""

from dataclasses import dataclass

import numpy as np

from forecasting.analysis.phase_space.embedding import embed
from forecasting.core.arrays import Array, Indices
from forecasting.core.errors import HistoryError

CHUNK = 256  # states whose distances are held at once
FEWEST_STATES = 8


@dataclass(frozen=True, eq=False)
class Divergence:
    curve: Array  # the mean ln distance after 0, 1, ... steps
    line: Array  # the straight line fitted to its start

    @property
    def exponent(self) -> float:
        """The slope, per step. Noise also makes it positive, so it does not prove chaos."""
        return float(self.line[1] - self.line[0])


def mean_period(series: Array) -> float:
    """The reciprocal of the power spectrum's mean frequency, in steps."""
    power = np.abs(np.fft.rfft(series - series.mean())) ** 2
    moment = power @ np.fft.rfftfreq(len(series))
    return float(power.sum() / moment) if moment else 1.0


def rosenstein(
    series: Array, *, delay: int, dimension: int, fitted_steps: int, steps: int = 0
) -> Divergence:
    """Follow each state and its nearest neighbour: mean ln d(k) = lambda k + constant, early on.

    A neighbour lies more than a mean period away in time, or it would be the same stretch of the
    path. The line is fitted to k = 0..`fitted_steps`, and the curve runs on to `steps`. From
    Rosenstein, Collins and De Luca (1993), "A practical method for calculating largest Lyapunov
    exponents from small data sets".
    """
    steps = max(steps, fitted_steps)
    states = embed(series - series.mean(), delay=delay, dimension=dimension)
    followed = len(states) - steps
    if followed < FEWEST_STATES:
        needed = (dimension - 1) * delay + steps + FEWEST_STATES
        raise HistoryError(f"This Lyapunov exponent needs {needed} points, and has {len(series)}.")
    partners = _partners(states[:followed], min(round(mean_period(series)), followed // 4))
    curve = np.zeros(steps + 1)
    for step in range(steps + 1):
        apart = states[step : followed + step] - states[partners + step]
        squares = np.einsum("ij,ij->i", apart, apart)
        if squares.any():  # repeated readings give identical states, which have no logarithm
            curve[step] = np.log(squares[squares > 0]).mean() / 2
    early = np.arange(fitted_steps + 1)
    slope, intercept = np.polyfit(early, curve[early], 1)
    return Divergence(curve, intercept + slope * early)


def _partners(states: Array, separation: int) -> Indices:
    """Each state's nearest neighbour among those more than `separation` steps away."""
    halves = np.square(states).sum(axis=1) / 2
    band = np.arange(-separation, separation + 1)
    partners = []
    for start in range(0, len(states), CHUNK):
        closeness = states[start : start + CHUNK] @ states.T
        closeness -= halves  # a row's own norm does not change its ranking
        rows = np.arange(len(closeness))[:, None]
        closeness[rows, np.clip(start + rows + band, 0, len(states) - 1)] = -np.inf
        partners.append(closeness.argmax(axis=1))
    return np.concatenate(partners)
