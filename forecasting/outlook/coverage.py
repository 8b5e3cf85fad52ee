"""Which known-ahead factors reach which days of a horizon."""

from collections.abc import Iterator
from dataclasses import replace
from datetime import timedelta
from itertools import pairwise

import numpy as np

from forecasting.core.arrays import Mask
from forecasting.data.dataset import WEATHER_KINDS, Dataset
from forecasting.data.view import View

BRIDGED_GAP = timedelta(hours=6)  # between two values, as in a six-hourly weather forecast
LOOSE_END = timedelta(hours=3)  # of a day, as when its last value is for 21:00
UNREMARKED_GAP = timedelta(hours=1)
LEAST_HISTORY_DAYS = 14

Cover = dict[tuple[str, ...], Mask]


def day_spans(origin: int, horizon: int, slots: int) -> list[slice]:
    """The steps of a horizon, split at each midnight."""
    edges = [0, *range(slots - origin % slots, horizon, slots), horizon]
    return [slice(start, stop) for start, stop in pairwise(edges)]


def cover(data: Dataset, origin: int, horizon: int) -> Cover:
    """The steps of the horizon, grouped day by day by the factors that are known for them."""
    usable = [name for name in known(data) if has_history(data, name, origin)]
    unknown = {name: _long_gaps(data, _missing(data, name, origin, horizon)) for name in usable}
    groups: Cover = {}
    for span in day_spans(origin, horizon, data.slots):
        names = tuple(
            name
            for name, gaps in unknown.items()
            if not gaps[span].all() and gaps[span].sum() <= LOOSE_END // data.step
        )
        groups.setdefault(names, np.zeros(horizon, dtype=bool))[span] = True
    return groups


def known(data: Dataset) -> list[str]:
    return [name for name, factor in data.factors.items() if factor.known_ahead]


def has_history(data: Dataset, name: str, origin: int) -> bool:
    """Whether a factor has been seen beside the load on enough days to learn its effect."""
    loaded = np.flatnonzero(~np.isnan(data.load[:origin]))
    both = loaded[~np.isnan(data.factors[name].values[loaded])]
    days, load_days = (np.count_nonzero(np.bincount(seen // data.slots)) for seen in (both, loaded))
    return bool(days and days >= min(LEAST_HISTORY_DAYS, load_days / 2))


def knowing_only(data: Dataset, names: tuple[str, ...]) -> Dataset:
    """The same data, with every other factor known only for the past."""
    others = [name for name in known(data) if name not in names]
    if not others:
        return data
    return data.with_factors({n: replace(data.factors[n], known_ahead=False) for n in others})


def cover_notices(data: Dataset, view: View, groups: Cover) -> list[str]:
    """What a reader of the forecast must know about missing weather, load and holidays."""
    notices, origin, horizon = [], view.origin, len(next(iter(groups.values())))
    if not any(data.factors[name].kind in WEATHER_KINDS for name in known(data)):
        notices.append(
            "The data hold no weather forecast. Add one if this load depends on the weather."
        )
    if young := [name for name in known(data) if not has_history(data, name, origin)]:
        notices.append(f"Too little history to learn from, and so not used: {', '.join(young)}.")
    if not data.metered.all():
        notices.append(
            f"The load was never observed in {(~data.metered).sum()} of the day's {data.slots} "
            "steps, so those have no forecast."
        )
    expected = np.resize(data.metered, origin)
    if patched := int((expected & ~view.trusted)[-data.slots :].sum()):
        notices.append(
            f"{patched} of the last {data.slots} load values were missing or looked faulty, and "
            "were filled in."
        )
    for names, steps in groups.items():
        if absent := [name for name in known(data) if name not in (*names, *young)]:
            days = data.times(origin, origin + horizon)[steps].strftime("%a %d %b").unique()
            notices.append(
                f"No forecast of {', '.join(absent)} for {', '.join(days)}, so the load forecast "
                f"does not use {'it' if len(absent) == 1 else 'them'}."
            )
    for name in known(data):
        used = np.any([steps & (name in names) for names, steps in groups.items()], axis=0)
        filled = int((_missing(data, name, origin, horizon) & used).sum()) * data.step
        if filled > UNREMARKED_GAP:
            hours = filled / timedelta(hours=1)
            notices.append(f"{hours:g} hours of {name} were missing ahead, and were filled in.")
    if data.calendar.holidays and not data.calendar.country:
        beyond = origin + horizon > len(data.load)
        if beyond and max(data.calendar.holidays) < data.time(len(data.load)).date():
            notices.append(
                f"Holidays are known only up to {data.time(len(data.load) - 1):%d %b %Y}; later "
                "days count as ordinary. Give a country to have them filled in."
            )
    return notices


def range_notices(view: View) -> Iterator[str]:
    """Say where a factor ahead goes beyond anything that the method has learnt from."""
    for name, ahead in view.ahead.items():
        factor = view.factors[name]
        past = factor.values[: view.origin]
        for sign, beyond in ((1, "above the highest"), (-1, "below the lowest")):
            extreme, record = sign * np.max(sign * ahead), sign * np.max(sign * past)
            if sign * extreme > sign * record and factor.kind != "calendar":
                reached = f"{extreme:.4g} {factor.unit}".strip()
                yield (
                    f"{name} reaches {reached}, {beyond} in the history ({record:.4g}): "
                    "the forecast is an extrapolation."
                )


def _missing(data: Dataset, name: str, origin: int, horizon: int) -> Mask:
    factor = data.factors[name]
    present = ~np.isnan(factor.values) if factor.categories else data.cleaned_factors[name].trusted
    present = present[origin : origin + horizon]
    return ~np.pad(present, (0, horizon - len(present)))


def _long_gaps(data: Dataset, missing: Mask) -> Mask:
    """Missing steps that cannot be bridged: in a long gap, or with no value after them."""
    gap = np.cumsum(~missing)
    length = np.bincount(gap, weights=missing)[gap]
    return missing & ((length > BRIDGED_GAP // data.step) | (gap == gap[-1]))
