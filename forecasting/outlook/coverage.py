"""Which known-ahead factors reach which days of a horizon."""

from dataclasses import replace
from datetime import timedelta
from itertools import pairwise

import numpy as np

from forecasting.core.arrays import Mask
from forecasting.data.dataset import Dataset

BRIDGED_GAP = timedelta(hours=6)  # between two values, as in a six-hourly weather forecast
LOOSE_END = timedelta(hours=3)  # of a day, as when its last value is for 21:00
LEAST_HISTORY_DAYS = 14

Cover = dict[tuple[str, ...], Mask]


def day_spans(origin: int, horizon: int, slots: int) -> list[slice]:
    """The steps of a horizon, split at each midnight."""
    edges = [0, *range(slots - origin % slots, horizon, slots), horizon]
    return [slice(start, stop) for start, stop in pairwise(edges)]


def cover(data: Dataset, origin: int, horizon: int) -> Cover:
    """The steps of the horizon, grouped day by day by the factors that are known for them."""
    usable = usable_factors(data, origin)
    unknown = {
        name: _long_gaps(data, missing_ahead(data, name, origin, horizon)) for name in usable
    }
    groups: Cover = {}
    for span in day_spans(origin, horizon, data.slots):
        names = tuple(
            name
            for name, gaps in unknown.items()
            if not gaps[span].all() and gaps[span].sum() <= LOOSE_END // data.step
        )
        groups.setdefault(names, np.zeros(horizon, dtype=bool))[span] = True
    return groups


def known_ahead(data: Dataset) -> list[str]:
    return [name for name, factor in data.factors.items() if factor.known_ahead]


def usable_factors(data: Dataset, origin: int) -> list[str]:
    """Those that are known ahead, and have a history to learn from."""
    return [name for name in known_ahead(data) if has_history(data, name, origin)]


def has_history(data: Dataset, name: str, origin: int) -> bool:
    """Whether a factor has been seen beside the load on enough days to learn its effect."""
    loaded = np.flatnonzero(~np.isnan(data.load[:origin]))
    both = loaded[~np.isnan(data.factors[name].values[loaded])]
    days, load_days = (np.count_nonzero(np.bincount(seen // data.slots)) for seen in (both, loaded))
    return bool(days and days >= min(LEAST_HISTORY_DAYS, load_days / 2))


def knowing_only(data: Dataset, names: tuple[str, ...]) -> Dataset:
    """The same data, with every other factor known only for the past."""
    others = [name for name in known_ahead(data) if name not in names]
    if not others:
        return data
    return data.with_factors({n: replace(data.factors[n], known_ahead=False) for n in others})


def missing_ahead(data: Dataset, name: str, origin: int, horizon: int) -> Mask:
    factor = data.factors[name]
    present = ~np.isnan(factor.values) if factor.categories else data.cleaned_factors[name].trusted
    present = present[origin : origin + horizon]
    return ~np.pad(present, (0, horizon - len(present)))


def _long_gaps(data: Dataset, missing: Mask) -> Mask:
    """Missing steps that cannot be bridged: in a long gap, or with no value after them."""
    gap = np.cumsum(~missing)
    length = np.bincount(gap, weights=missing)[gap]
    return missing & ((length > BRIDGED_GAP // data.step) | (gap == gap[-1]))
