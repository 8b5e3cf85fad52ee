"""The C-C method, which reads a delay and an embedding window from one set of statistics."""

from dataclasses import dataclass

import numpy as np

from forecasting.core.arrays import Array, Mask
from forecasting.core.errors import HistoryError

DIMENSIONS = np.arange(2, 6)
RADII = np.array([0.5, 1.0, 1.5, 2.0])  # in standard deviations
SHORTEST_SUBSERIES = 6  # two states of the largest dimension make one pair
FEWEST_DELAYS = 4


@dataclass(frozen=True)
class Embedding:
    """In steps of the series."""

    delay: int
    window: int

    @property
    def dimension(self) -> int:
        """From window = (m - 1) delay; a state has at least two coordinates."""
        return max(round(self.window / self.delay) + 1, 2)


@dataclass(frozen=True, eq=False)
class CC:
    """Curves over the delays t = 1, 2, ..."""

    mean: Array  # Sbar: the mean of S over m and r
    range: Array  # dS: the range of S over r, averaged over m
    deviation: Array  # S1: the standard deviation of S over r, averaged over m

    @property
    def score(self) -> Array:
        """Scor = dS + |Sbar|."""
        return self.range + np.abs(self.mean)

    @property
    def improved_score(self) -> Array:
        """Scor2 = S1 + |Sbar|."""
        return self.deviation + np.abs(self.mean)

    @property
    def first_zero(self) -> int | None:
        """The first delay at which Sbar is no longer positive."""
        return _first(self.mean <= 0)

    @property
    def first_minimum(self) -> int:
        """The delay at the first local minimum of dS; the last one tried, if it only falls."""
        return _first(_peaks(-self.range)) or int(self.range.argmin()) + 1

    @property
    def classic(self) -> Embedding:
        """Kim, Eykholt and Salas: whichever sign of the delay comes first, and the least Scor."""
        delay = min(self.first_minimum, self.first_zero or self.first_minimum)
        return Embedding(delay, int(self.score.argmin()) + 1)

    @property
    def improved(self) -> Embedding:
        """Sun and Chang: the delay from dS alone, and the period of Scor2 as the window.

        They give no rule for the period. Here it is the lag beyond the delay with the highest
        peak in the autocorrelation of Scor2's first difference, which is free of its trend.
        """
        delay = self.first_minimum
        change = np.diff(self.improved_score)
        change -= change.mean()
        autocorrelation = np.correlate(change, change, "full")[len(change) - 1 :]
        periods = np.flatnonzero(_peaks(autocorrelation))
        periods = periods[periods > delay]
        return Embedding(
            delay, int(periods[autocorrelation[periods].argmax()]) if len(periods) else delay
        )


def cc_method(series: Array, *, longest_delay: int = 200) -> CC:
    """S(m, r, t) = mean over s of C_s(m, r) - C_s(1, r)^m, for the t subseries x[s::t].

    S would be zero for independent values. From Kim, Eykholt and Salas (1999), "Nonlinear
    dynamics, delay times, and embedding windows". A short series is tried on fewer delays.
    """
    from forecasting.analysis.phase_space.kernels import correlation_integrals

    if len(series) < (needed := FEWEST_DELAYS * SHORTEST_SUBSERIES):
        raise HistoryError(f"The C-C method needs {needed} points, and has {len(series)}.")
    longest = min(max(longest_delay, FEWEST_DELAYS), len(series) // SHORTEST_SUBSERIES)
    standard = ((series - series.mean()) / (series.std() or 1)).astype(np.float32)
    radii = RADII.astype(np.float32)
    statistic = np.empty((longest, len(DIMENSIONS), len(RADII)))
    for delay in range(1, longest + 1):
        integrals = correlation_integrals(standard, delay, radii, int(DIMENSIONS[-1]))
        independent = integrals[:, :1] ** DIMENSIONS[:, None]
        statistic[delay - 1] = (integrals[:, 1:] - independent).mean(axis=0)
    return CC(
        statistic.mean(axis=(1, 2)),
        np.ptp(statistic, axis=2).mean(axis=1),
        statistic.std(axis=2).mean(axis=1),
    )


def _peaks(curve: Array) -> Mask:
    return np.pad((curve[1:-1] > curve[:-2]) & (curve[1:-1] >= curve[2:]), 1)


def _first(found: Mask) -> int | None:
    return int(found.argmax()) + 1 if found.any() else None
