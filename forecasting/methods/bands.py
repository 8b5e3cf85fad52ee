"""Bands and error paths, made from a method's own out-of-sample errors.

An error is taken to be the product of four things: how hard the method thought the step was,
how large its errors usually are at that lead and time of day, how large they have been lately,
and a random path. Dividing past errors by the first three leaves the paths; multiplying these
by today's three gives today's possible errors.
"""

from math import ceil
from statistics import NormalDist

import numpy as np

from forecasting.core.arrays import Array, Indices, Mask
from forecasting.data.view import View
from forecasting.methods.limits import lowest, plausible_errors
from forecasting.methods.record import USED_DAYS, Record, past_errors

LEVELS = (0.1, 0.9)
PROFILE_DAYS = 40  # half-life of the usual size at each lead
RECENT = 5  # forecasts: half-life of the size lately
STEADINESS = 4  # forecasts' worth of belief that lately is as usual
FEWEST_PATHS = 60  # before mirroring
LARGEST = 4.0  # usual sizes; one wild day must not widen a month of bands
HARDEST = 3.0  # times the usual difficulty; a model's doubt grows far faster than its errors
EASIEST = 0.02  # of the hardest
LOPSIDED = 0.35  # mean error less the median, over the mean size; beyond it the load is spiky
FEWEST_LOPSIDED = 10  # forecasts that can show it
IDLE = 0.02  # of the mean error
DOUBTED_EVERY = 3  # one path in so many takes a doubted level as real
LEAST_DEVIATION = 5e-4  # of the mean load; no band is narrower than this normal error's


def quantiles(record: Record, view: View, levels: tuple[float, ...] = LEVELS) -> Array:
    """The current forecast's quantiles, one level a row."""
    # Weibull's positions hold for the next error; the usual ones, only for those already seen.
    errors = np.quantile(error_paths(record, view), levels, axis=0, method="weibull")
    deviation = LEAST_DEVIATION * (np.abs(view.load[-USED_DAYS * view.slots :]).mean() or 1)
    least = deviation * np.array([[NormalDist().inv_cdf(level)] for level in levels])
    errors = np.sign(least) * np.maximum(np.sign(least) * errors, np.abs(least))
    return np.maximum(record.issued[-1].forecast + errors, lowest(view))


def error_paths(record: Record, view: View) -> Array:
    """Equally likely errors (actual minus forecast) of the current forecast, one path a row."""
    forecast, errors = record.issued[-1].forecast, _own_errors(record, view)
    errors[::DOUBTED_EVERY] += (view.doubted_level - 1) * (forecast + errors[::DOUBTED_EVERY])
    return plausible_errors(view, forecast, errors)


def tempered(record: Record, difficulty: Array) -> Array:
    """Difficulty held near what the record has met, which is all that its errors can speak for."""
    met = [item.difficulty for item in record.issued[-USED_DAYS:]]
    usual, hard = np.quantile(met, (0.5, 0.85), axis=0)
    hardest = np.maximum(HARDEST * usual, hard)
    return difficulty.clip(EASIEST * hardest, hardest)


def _own_errors(record: Record, view: View) -> Array:
    origins, misses, difficulties, seen = past_errors(record, view)
    if not seen.any():
        return _mirrored(_weekly_changes(view))
    if _is_lopsided(whole := _filled(misses.copy(), seen)):
        return whole  # mirrored or resized, spikes would bias the energy and the peak
    errors = misses / tempered(record, difficulties)
    profile = _profile(view, origins, errors, seen)
    paths: Array = errors / profile
    busy = _busy_steps(misses)
    counts = np.maximum(seen[:, busy].sum(axis=1), 1)
    sizes = (np.abs(paths[:, busy]).sum(axis=1) / counts).clip(max=LARGEST)
    scales = _scales(view, origins, sizes)
    paths = _filled(paths / scales[:-1, None], seen)
    paths /= max((sizes / scales[:-1]).mean(), 1e-9)  # their size is the profile's to give
    overlap = view.horizon / view.stride
    paths = _widened(paths, busy, independent=len(paths) / max(overlap / 2, 1))
    difficulty = tempered(record, record.issued[-1].difficulty)
    return _mirrored(paths * (scales[-1] * profile * difficulty))


def _is_lopsided(paths: Array) -> bool:
    """Whether on most days the large errors lie on one side."""
    leans = paths.mean(axis=1) - np.median(paths, axis=1)
    lean = np.median(leans / (np.abs(paths).mean(axis=1) + 1e-300))
    return len(paths) >= FEWEST_LOPSIDED and float(abs(lean)) > LOPSIDED


def _busy_steps(misses: Array) -> Mask:
    """Hours at which a site stands idle are forecast exactly, and say nothing of the others."""
    sizes = np.abs(misses)
    busy = (sizes > IDLE * sizes.mean()).mean(axis=0) > 0.5
    return busy | ~busy.any()


def _profile(view: View, origins: Indices, errors: Array, seen: Array) -> Array:
    """The usual size of error at each step, smoothed over more hours when there are few."""
    weights = 0.5 ** ((origins[-1] - origins) / (PROFILE_DAYS * view.slots))
    sizes = np.abs(errors)
    typical = np.median(sizes.sum(axis=1) / seen.sum(axis=1))
    sizes = sizes.clip(max=3 * LARGEST * typical or np.inf)
    widest = round(view.slots / 24 * max(0.5, 12 / len(origins)))
    reach = np.minimum(widest, np.arange(view.horizon) + 3 // len(origins))  # errors start small
    total, count = (_window_sums(weights @ values, reach) for values in (sizes, seen))
    known = np.flatnonzero(count > 1e-9)
    profile = np.interp(np.arange(view.horizon), known, total[known] / count[known])
    return np.maximum(profile, 1e-3 * profile.mean() + 1e-300)


def _window_sums(values: Array, reach: Indices) -> Array:
    sums, steps = np.concatenate([[0], np.cumsum(values)]), np.arange(len(values))
    return sums.take(steps + reach + 1, mode="clip") - sums.take(steps - reach, mode="clip")


def _scales(view: View, origins: Indices, sizes: Array) -> Array:
    """The size of errors as it seemed before each past forecast, and then before this one."""
    count = len(sizes)
    fading = 0.5 ** (np.arange(count) / RECENT)
    hourly = np.ones(count + 1)
    if view.stride < view.slots:
        hours = np.append(origins, view.origin) % view.slots * 24 // view.slots
        by_hour = np.bincount(hours[:-1], sizes, 24) + STEADINESS / 2
        hourly = (by_hour / (np.bincount(hours[:-1], minlength=24) + STEADINESS / 2))[hours]
    totals = np.convolve(sizes / hourly[:-1], fading)[:count]
    lately = (totals + STEADINESS) / (fading.cumsum() + STEADINESS)
    return hourly * np.append(1, lately)


def _filled(paths: Array, seen: Array) -> Array:
    """Whole paths: those that were mostly observed, carried across their gaps."""
    share, steps = seen.mean(axis=1), np.arange(paths.shape[1])
    kept = share >= min(0.75, share.max())
    for row in np.flatnonzero(kept & (share < 1)):
        paths[row] = np.interp(steps, steps[seen[row]], paths[row, seen[row]])
    return paths[kept]


def _widened(paths: Array, busy: Mask, independent: float) -> Array:
    """With few errors, copies at other sizes and leads stand for those not yet seen."""
    copies = ceil(FEWEST_PATHS / len(paths))
    doubt = 0.7 / np.sqrt(independent)  # of the logarithm of the errors' size
    sizes = np.exp([doubt * NormalDist().inv_cdf((k + 0.5) / copies) for k in range(copies)])
    steps, own = np.flatnonzero(busy), np.arange(len(busy))
    loop, shifted = np.concatenate([steps, steps[::-1]]), []
    for k, size in enumerate(sizes):
        own[busy] = np.roll(loop, k * len(steps) // copies)[: len(steps)]
        shifted.append(size * paths[:, own])
    return np.vstack(shifted) * (1 + doubt**2)


def _weekly_changes(view: View) -> Array:
    """When no forecast can be scored yet, the load's own weekly changes are a cautious stand-in."""
    observed = view.load[view.trusted][-USED_DAYS * view.slots :]
    lag = min(7 * view.slots, len(observed) // 2)
    sizes = np.abs(observed[lag:] - observed[: len(observed) - lag])
    levels = (np.arange(FEWEST_PATHS) + 0.5) / FEWEST_PATHS
    return np.quantile(sizes, levels)[:, None].repeat(view.horizon, axis=1)


def _mirrored(paths: Array) -> Array:
    return np.concatenate([paths, -paths])
