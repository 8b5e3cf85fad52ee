"""How far apart readings are, where some are missing, late, or taken at another pace."""

import numpy as np

from forecasting.core.arrays import Indices
from forecasting.data.clock import DAY_SECONDS, HOUR

FEW = 12  # fewer readings than this do not show a pace of their own
USUAL = np.array([1, 2, 5, 10, 15, 20, 30, 60, 120, 180, 240, 360, 480, 720, 1440]) * 60


def duration(seconds: int) -> str:
    units = ((DAY_SECONDS, "day"), (HOUR, "hour"), (60, "minute"), (1, "second"))
    size, unit = next((size, unit) for size, unit in units if seconds % size == 0)
    return f"{seconds // size} {unit}{'s' * (seconds != size)}"


def spans_between(times: Indices) -> Indices:
    """For each stamp, in any order, the step that the readings around it keep to."""
    gaps = np.diff(times)
    if len(gaps) >= FEW and gaps[0] and (gaps == gaps[0]).all():
        return np.full(len(times), abs(gaps[0]))
    if len(gaps) and (gaps > 0).all():
        return _spans(gaps)
    distinct, rows = np.unique(times, return_inverse=True)
    return _spans(np.diff(distinct))[rows]


def _spans(gaps: Indices) -> Indices:
    if not len(gaps):
        return np.array([DAY_SECONDS])
    if np.median(gaps) >= 50:
        gaps = np.maximum((gaps + 30) // 60, 1) * 60
    starts = np.flatnonzero(np.diff(gaps, prepend=-1))
    lengths, steps = np.diff(starts, append=len(gaps)), gaps[starts]
    steady = (lengths >= FEW) & (lengths * steps >= 12 * HOUR) & (DAY_SECONDS % steps == 0)
    typical = _typical(gaps)
    if not steady.any() or (steps[steady] == typical).all():
        return np.full(len(gaps) + 1, typical)
    # Between two steady stretches the finer pace holds, so that no reading is lost.
    at = np.flatnonzero(steady)
    runs = np.arange(len(steps))
    before = at[np.maximum(np.searchsorted(at, runs, "right") - 1, 0)]
    after = at[np.minimum(np.searchsorted(at, runs), len(at) - 1)]
    paces = np.minimum(steps[before], steps[after])
    paces = np.where(
        steady | (steps >= paces) | ~np.isin(steps, USUAL) | (lengths < 2), paces, steps
    )
    spans = np.repeat(paces, lengths)
    return np.append(spans, spans[-1])


def _typical(gaps: Indices) -> int:
    values, counts = np.unique(gaps, return_counts=True)
    commonest = int(values[counts.argmax()])
    if commonest >= DAY_SECONDS + 2 * HOUR or (counts.max() > 0.8 * len(gaps) >= FEW):
        return commonest
    if commonest < 60 or commonest in USUAL:
        return commonest
    return int(USUAL[np.abs(np.log(USUAL / np.median(gaps))).argmin()])
