"""Variational mode decomposition, and the merging of modes into groups."""

from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import ArrayLike

from forecasting.core.arrays import Array, Indices, Mask
from forecasting.core.errors import DataError, SettingError
from forecasting.core.settings import Settings, setting

TOLERANCE = 1e-7
ITERATIONS = 500
MOST_MODES = 12
BATCH_VALUES = 1 << 18  # signal values decomposed at once, which bounds memory


class VmdSettings(Settings):
    kind: Literal["vmd"] = "vmd"
    modes: int = setting(5, "K, the number of modes.", low=1, high=MOST_MODES)
    alpha: float = setting(
        2000.0, "Bandwidth penalty: higher gives narrower modes.", low=10, high=100_000, log=True
    )
    tau: float = setting(
        0.0, "Dual ascent step: above 0, the modes must sum to the signal.", low=0, high=1
    )
    groups: int = setting(
        3,
        "Groups to merge the modes into: the slowest alone, the rest in equal runs.",
        low=1,
        high=MOST_MODES,
    )

    @property
    def membership(self) -> Indices:
        """Each mode's group. Five modes in three groups give Paper C's 1, 2+3 and 4+5."""
        groups = min(self.groups, self.modes)
        faster = np.arange(self.modes - 1)
        return np.append(0, (groups > 1) + faster * (groups - 1) // max(self.modes - 1, 1))


@dataclass(frozen=True, eq=False)
class Decomposition:
    modes: Array  # (K, n), lowest frequency first
    frequencies: Array  # each mode's centre, in cycles per sample
    residual: Array  # the signal less the sum of the modes
    iterations: int
    converged: bool

    @property
    def shares(self) -> Array:
        """Each mode's share of the variance of the modes and the residual, the residual's last."""
        variances = np.append(self.modes.var(axis=1), self.residual.var())
        return variances / (variances.sum() or 1.0)

    def grouped(self, membership: Indices) -> Array:
        """One row a group; the last takes the residual, so the rows sum to the signal."""
        return _merge(self.modes, self.residual, membership)


def vmd(
    signal: ArrayLike,
    modes: int = 5,
    alpha: float = 2000,
    *,
    tau: float = 0,
    tolerance: float = TOLERANCE,
    iterations: int = ITERATIONS,
) -> Decomposition:
    """Split a signal into narrow-band modes (Dragomiretskiy and Zosso 2014).

    Each pass updates every mode's spectrum and centre frequency, then the multiplier:

        U_k = (F - sum_{i != k} U_i + L/2) / (1 + alpha (w - w_k)^2)
        w_k = sum w U_k^2 / sum U_k^2
        L += tau (F - sum U_k)

    until sum_k |dU_k|^2 / |U_k|^2 < tolerance. The method mirrors the signal at both ends, and
    the spectrum of a mirrored signal is its DCT-II, so all of this is done in real numbers.
    """
    try:
        values = np.asarray(signal, dtype=float)
    except TypeError, ValueError:
        raise DataError("VMD needs a series of numbers.") from None
    if values.ndim != 1 or len(values) < 2:
        raise DataError("VMD needs one series of at least two values.")
    if not (modes >= 1 and modes % 1 == 0 and iterations >= 1):
        raise SettingError("VMD needs a whole number of modes and of iterations, at least one.")
    if not (0 < alpha < np.inf and 0 <= tau < 4):
        raise SettingError("VMD needs alpha above 0, and tau from 0 to below 4, where it diverges.")
    found, centres, passes, converged = _decompose(
        values[None], int(modes), alpha, tau, tolerance, int(iterations)
    )
    residual = values - found[0].sum(axis=0)
    return Decomposition(found[0], centres[0], residual, int(passes[0]), bool(converged[0]))


def trailing_groups(
    signal: Array,
    origins: Indices,
    settings: VmdSettings,
    *,
    window: int,
    keep: int,
) -> Array:
    """Causal VMD: decompose the `window` values before each origin, each window on its own.

    Returns the last `keep` values of every group, as (origins, groups, keep). They sum to the
    signal, and depend neither on anything from their origin on nor on the other origins.
    """
    if not 0 < keep <= window <= origins.min(initial=window):
        raise ValueError("Every origin needs a whole window before it, of at least `keep` values.")
    windows, membership = sliding_window_view(signal, window), settings.membership
    groups = np.empty((len(origins), membership[-1] + 1, keep))
    batch = max(BATCH_VALUES // window, 1)
    for start in range(0, len(origins), batch):
        rows = windows[origins[start : start + batch] - window]
        modes, *_ = _decompose(
            rows, settings.modes, settings.alpha, settings.tau, TOLERANCE, ITERATIONS
        )
        edge = modes[..., -keep:]
        groups[start : start + batch] = _merge(edge, rows[:, -keep:] - edge.sum(axis=1), membership)
    return groups


def _decompose(
    rows: Array, count: int, alpha: float, tau: float, tolerance: float, iterations: int
) -> tuple[Array, Array, Indices, Mask]:
    """For each row: its sorted modes and centres, the passes made, and whether they converged."""
    from scipy.fft import dct, idct

    from forecasting.analysis.vmd_kernel import separate

    if not np.isfinite(rows).all():
        raise DataError("VMD needs a series with no missing or infinite values; fill gaps first.")
    spectra = dct(np.ascontiguousarray(rows, dtype=float))
    scales = np.abs(spectra).max(axis=1, keepdims=True)
    spectra /= np.where(scales > 0, scales, 1)
    centres = np.tile(0.5 * np.arange(count) / count, (len(rows), 1))
    modes, passes, changes = separate(
        spectra, centres, float(alpha), float(tau), float(tolerance), iterations
    )
    order = np.arange(len(rows))[:, None], np.argsort(centres, axis=1, kind="stable")
    modes = idct(modes[order], overwrite_x=True)
    modes *= scales[:, None]
    return modes, centres[order], passes, changes < tolerance


def _merge(modes: Array, residual: Array, membership: Indices) -> Array:
    starts = np.unique(membership, return_index=True)[1]
    groups = np.add.reduceat(modes, starts, axis=-2)
    groups[..., -1, :] += residual
    return groups
