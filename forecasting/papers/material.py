"""Finding the days, the step and the factors that a paper's protocol asks for."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from datetime import date, timedelta
from math import ceil

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from forecasting.core.arrays import Array, Indices, latest_true
from forecasting.core.errors import DataError, HistoryError
from forecasting.data.dataset import DAY, Dataset

HOUR = timedelta(hours=1)
OBSERVED_SHARE = 0.9  # of a span, for an experiment to be run on it


def coarsened(data: Dataset, step: timedelta) -> Dataset:
    """Means over the paper's step, or over the next longer step that the data allow.

    The papers take their weather as observed, so its past forecasts are left behind.
    """
    if data.step > HOUR:
        raise DataError("This experiment needs a reading at least every hour.")
    size = next(n for n in range(ceil(step / data.step), data.slots + 1) if data.slots % n == 0)

    def means(values: Array) -> Array:
        return np.ma.masked_invalid(values.reshape(-1, size)).mean(axis=1).filled(np.nan)

    numeric = {name: factor for name, factor in data.factors.items() if not factor.categories}
    return replace(
        data,
        step=size * data.step,
        load=means(data.admitted),
        factors={name: replace(f, values=means(f.values)) for name, f in numeric.items()},
        rivals={name: means(values) for name, values in data.rivals.items()},
        archives={},
    )


def usable_starts(data: Dataset, days: int, *, warm_up: int, test: int) -> list[int]:
    """First days of the well-observed spans: after `warm_up` days, and ending in `test` days."""
    observed = data.trusted.reshape(data.days, -1).mean(axis=1)
    starts = []
    if data.days >= warm_up + days:
        spans = sliding_window_view(observed, warm_up + days)
        good = (spans.mean(axis=1) >= OBSERVED_SHARE) & (spans[:, -test:].min(axis=1) > 0.75)
        starts = (warm_up + np.flatnonzero(good)).tolist()
    if not starts:
        raise HistoryError(
            f"This experiment needs {warm_up + days} days in a row with nearly all of their load, "
            f"and found none among {data.days} days."
        )
    return starts


def latest_apart(starts: Sequence[int], days: int, count: int) -> list[int]:
    """The latest `count` starts, or fewer, whose spans of so many days do not overlap."""
    chosen = [starts[-1]]
    for start in reversed(starts):
        if start <= chosen[0] - days and len(chosen) < count:
            chosen.insert(0, start)
    return chosen


def starting_on(data: Dataset, starts: Iterable[int], month: int, day: int) -> list[int]:
    return [s for s in starts if (date_of(data, s).month, date_of(data, s).day) == (month, day)]


def date_of(data: Dataset, day: int) -> date:
    return data.first_day + int(day) * DAY


def span_text(data: Dataset, start: int, stop: int) -> str:
    first, last = date_of(data, start), date_of(data, stop - 1)
    return f"{first.day} {first:%b} to {last.day} {last:%b %Y}"


def factors_of_kind(data: Dataset, *kinds: str) -> list[str]:
    """The observed numeric factors of these kinds, in the order of the kinds."""
    observed = [name for name, cleaned in data.cleaned_factors.items() if cleaned.trusted.any()]
    return [name for kind in kinds for name in observed if data.factors[name].kind == kind]


def missing_inputs(data: Dataset, inputs: Mapping[str, tuple[str, ...]]) -> tuple[str, ...]:
    """Those of a paper's inputs for which the data have no factor of a fitting kind."""
    return tuple(name for name, kinds in inputs.items() if not factors_of_kind(data, *kinds))


def filled_causally(raw: Array, cleaned: Array, test: int) -> Array:
    """A series for forecasts one step ahead, from position `test` on.

    Cleaning a reading looks at the rest of its day, so from `test` on gaps only repeat the past.
    """
    values = np.concatenate([cleaned[:test], raw[test:]])
    return values[latest_true(np.isfinite(values))]


def naive_forecasts(load: Array, positions: Indices, slots: int) -> dict[str, Array]:
    lags = {"Yesterday": slots, "Last week": 7 * slots}
    return {name: load[positions - lag] for name, lag in lags.items()}


def factor_values(data: Dataset, name: str) -> Array:
    """A factor's cleaned values, with temperatures in °C."""
    return replace(data.factors[name], values=data.cleaned_factors[name].values).celsius
