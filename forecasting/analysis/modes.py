"""Looking into VMD: how many modes to take, how far to trust their ends, and vmdpy's answer."""

import time
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from forecasting.analysis.vmd import TOLERANCE, Decomposition, VmdSettings, vmd
from forecasting.core.arrays import Array
from forecasting.core.errors import HistoryError
from forecasting.core.progress import Progress, silent
from forecasting.data.dataset import Dataset

SWEPT_COUNTS = range(2, 11)
CROWDED = 1.2  # neighbouring centres closer than this ratio describe one wave
FAINT = 0.01  # a mode with less of the variance describes nothing
VMDPY_MOST_VALUES = 1344  # it stores every pass: 16 kB a value and mode
FEWEST_VALUES = 4
MOST_VALUES = 36_000  # a year of quarter hours; with more, the sliders would lag


@dataclass(frozen=True, eq=False)
class Edge:
    """A mode over the stretch before a cut, as found without and with what follows the cut."""

    mode: int
    cut: int
    causal: Array  # ends at the cut
    hindsight: Array  # over the whole signal

    @property
    def change(self) -> Array:
        return np.abs(self.causal - self.hindsight[: self.cut])


@dataclass(frozen=True, eq=False)
class Race:
    ours: Array
    theirs: Array
    our_seconds: float
    their_seconds: float
    passes: int

    @property
    def difference(self) -> float:
        """The largest gap between the two, as a share of the largest value of a mode."""
        return float(np.abs(self.ours - self.theirs).max() / np.abs(self.ours).max())


def longest_window(data: Dataset) -> int:
    return min(365, MOST_VALUES // data.slots)


def window_load(data: Dataset, days: range) -> Array:
    """The load of some days with its faults filled."""
    span = slice(days.start * data.slots, days.stop * data.slots)
    if data.trusted[span].sum() < FEWEST_VALUES or not np.ptp(data.cleaned.values[span]):
        raise HistoryError("This window holds too little observed, varying load. Widen or move it.")
    return data.cleaned.values[span]


def decompose(signal: Array, settings: VmdSettings) -> Decomposition:
    return vmd(signal, settings.modes, settings.alpha, tau=settings.tau)


def period_hours(found: Decomposition, slots: int) -> Array:
    """Each mode's period. One longer than the signal is a trend, and infinite."""
    waves = found.frequencies * len(found.residual) >= 1
    return np.where(waves, 24 / slots / np.where(waves, found.frequencies, 1), np.inf)


def amplitudes(rows: Array) -> Array:
    """The amplitude spectrum of each row, without its mean; entry j is j + 1 cycles a row."""
    return 2 * np.abs(np.fft.rfft(rows, norm="forward"))[..., 1:]


@dataclass(frozen=True, eq=False)
class Sweep:
    """The modes' periods and shares at each of `SWEPT_COUNTS`."""

    periods: Sequence[Array]
    shares: Sequence[Array]

    @property
    def suggested(self) -> tuple[int, str]:
        """The last count before two centres crowd (Liu et al.) or a mode is faint, and which."""
        for count, periods, shares in zip(SWEPT_COUNTS, self.periods, self.shares, strict=True):
            waves = np.isfinite(periods)
            if (periods[waves][:-1] < CROWDED * periods[waves][1:]).any():
                return count - 1, "two centres crowd together"
            if (shares[waves] < FAINT).any():
                return count - 1, f"a mode holds under {FAINT:.0%} of the variance"
        return SWEPT_COUNTS[-1], ""


def sweep(signal: Array, slots: int, alpha: float, tau: float) -> Sweep:
    periods, shares = [], []
    for count in SWEPT_COUNTS:
        found = vmd(signal, count, alpha, tau=tau)
        periods.append(period_hours(found, slots))
        shares.append(found.shares[:-1])
    return Sweep(periods, shares)


def edge(signal: Array, settings: VmdSettings, mode: int, slots: int) -> Edge:
    """Cut off about the last quarter, at a midnight, and find the same mode in what is left."""
    cut = len(signal) - max(len(signal) // 4 // slots * slots, min(slots, len(signal) // 2))
    whole, early = decompose(signal, settings), decompose(signal[:cut], settings)
    same = np.abs(early.frequencies - whole.frequencies[mode]).argmin()
    return Edge(mode, cut, early.modes[same], whole.modes[mode])


def race_vmdpy(signal: Array, settings: VmdSettings, progress: Progress = silent) -> Race:
    """Run vmdpy to its own stop, then our VMD for the same passes, timing both in CPU seconds."""
    from vmdpy import VMD

    progress(0)
    signal = signal[-VMDPY_MOST_VALUES:]
    signal = signal[len(signal) % 2 :]  # vmdpy would drop the newest value
    started = time.thread_time()
    theirs, _, centres = VMD(signal, settings.alpha, settings.tau, settings.modes, 0, 1, TOLERANCE)
    their_seconds = time.thread_time() - started
    passes = max(len(centres) - 1, 1)  # it returns its last pass but one
    vmd(signal, iterations=1)  # loading the compiled loop is not part of the race
    started = time.thread_time()
    ours = vmd(
        signal, settings.modes, settings.alpha, tau=settings.tau, tolerance=0, iterations=passes
    )
    our_seconds = max(time.thread_time() - started, 1e-6)
    return Race(ours.modes, theirs[np.argsort(centres[-1])], our_seconds, their_seconds, passes)
