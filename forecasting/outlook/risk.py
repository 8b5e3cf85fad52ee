"""What an operator reads off a day's forecast, with ranges and chances from whole paths."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import date
from functools import cached_property
from itertools import starmap
from typing import Literal

import numpy as np
import pandas as pd

from forecasting.core.arrays import Array, Mask, runs_of
from forecasting.data.clock import occurrences
from forecasting.data.dataset import Dataset
from forecasting.data.energy import energy_per_step
from forecasting.methods.bands import LEVELS
from forecasting.outlook.hours import HOUR

MOST_SPANS = 3

type Span = tuple[pd.Timestamp, pd.Timestamp]


@dataclass(frozen=True)
class Estimate:
    """A figure of the forecast curve, with the same figure's 80% range and mean over the paths."""

    value: float
    low: float
    high: float
    time: pd.Timestamp | None
    expected: float


@dataclass(frozen=True)
class Bound:
    """A load not to be crossed: a limit from below, or a floor from above."""

    kind: Literal["limit", "floor"]
    load: float

    @property
    def sign(self) -> int:
        return 1 if self.kind == "limit" else -1

    @property
    def side(self) -> str:
        return "above" if self.kind == "limit" else "below"

    def is_crossed(self, load: Array) -> Mask:
        return self.sign * load > self.sign * self.load

    def chance(self, paths: Array) -> float:
        """The share of the paths, one a row, that cross it at some step."""
        return float(self.is_crossed(paths).any(axis=1).mean())


@dataclass(frozen=True, eq=False)
class Day:
    """One day of an outlook, or the part of it that was forecast."""

    data: Dataset
    start: int  # position in the data
    forecast: Array
    errors: Array  # equally likely values of actual minus forecast, one path a row

    @cached_property
    def times(self) -> pd.DatetimeIndex:
        return self.data.times(self.start, self.start + len(self.forecast))

    @property
    def date(self) -> date:
        return self.data.time(self.start).date()

    @property
    def whole(self) -> bool:
        """It holds every time of day that has readings."""
        return int(self._metered.sum()) == int(self.data.metered.sum())

    @property
    def _metered(self) -> Mask:
        return self.data.metered[self.start % self.data.slots :][: len(self.forecast)]

    @property
    def label(self) -> str:
        """Such as `Thu 16 Jan`, with the hours if the day is not whole."""
        start, stop = self.times[0], self.times[-1] + self.data.step
        hours = f", {_span_label(start, stop)}"
        return f"{start:%a %d %b}" + ("" if len(self.forecast) == self.data.slots else hours)

    @cached_property
    def paths(self) -> Array:
        return self.forecast + self.errors

    @cached_property
    def peak(self) -> Estimate:
        return self._estimate(lambda load: load.max(axis=-1), self.forecast.argmax())

    @cached_property
    def minimum(self) -> Estimate:
        return self._estimate(lambda load: load.min(axis=-1), self.forecast.argmin())

    @cached_property
    def ramp(self) -> Estimate | None:
        """The steepest change over an hour, per hour and signed; its time is where it starts."""
        lag = max(HOUR // self.data.step, 1)
        if len(self.forecast) <= lag:
            return None

        def slopes(load: Array) -> Array:
            return (load[..., lag:] - load[..., :-lag]) / (lag * self.data.step / HOUR)

        steepest = np.abs(slopes(self.forecast)).argmax()
        sign = np.sign(slopes(self.forecast)[steepest])
        return self._estimate(lambda load: sign * (sign * slopes(load)).max(axis=-1), steepest)

    @cached_property
    def energy(self) -> Estimate:
        """In `energy_unit`. A day on which the clocks change has its real 23 or 25 hours."""
        return self._estimate(lambda load: load @ (self._occurrences * energy_per_step(self.data)))

    @cached_property
    def _occurrences(self) -> Array:
        """How often each step comes; 0 for one that is not metered."""
        return np.where(self._metered, occurrences(self.times, self.data.timezone), 0.0)

    def chance_beyond(self, bound: Bound) -> float:
        """The chance, from 0 to 1, that the load crosses `bound` at some time of the day."""
        return bound.chance(self.paths)

    def hours_beyond(self, bound: Bound) -> Estimate:
        """For how many hours of the day the load is beyond `bound`."""
        hours = self._occurrences * (self.data.step / HOUR)
        return self._estimate(lambda load: bound.is_crossed(load) @ hours)

    def step_chances(self, bound: Bound) -> Array:
        """Each step's own chance of being beyond `bound`."""
        return bound.is_crossed(self.paths).mean(axis=0) * self._metered

    def likely_spans(self, bound: Bound) -> list[Span]:
        """The start and the end of each stretch that is more likely beyond `bound` than not."""
        runs = self.start + runs_of(self.step_chances(bound) > 0.5)
        return [(self.data.time(start), self.data.time(stop)) for start, stop in runs.tolist()]

    def chance_above(self, limit: float) -> float:
        """The chance, from 0 to 1, that the load passes `limit` at some time of the day."""
        return self.chance_beyond(Bound("limit", limit))

    def chance_below(self, floor: float) -> float:
        """The chance that it falls below `floor`. For net load and 0, that of reverse flow."""
        return self.chance_beyond(Bound("floor", floor))

    def hours_below(self, floor: float) -> Estimate:
        return self.hours_beyond(Bound("floor", floor))

    @cached_property
    def peak_hours(self) -> pd.Series:
        """The chance of each hour holding the day's peak, by the hour it starts."""
        hours = self.times.hour.to_numpy()
        counts = np.bincount(hours[self.paths.argmax(axis=1)], minlength=24)
        return pd.Series(counts / len(self.paths)).loc[np.unique(hours)]

    def _estimate(
        self, figure: Callable[[Array], Array], step: np.integer | None = None
    ) -> Estimate:
        value = float(figure(self.forecast))
        possible = figure(self.paths)
        low, high = map(float, np.quantile(possible, LEVELS))
        time = None if step is None else self.times[int(step)]
        # Paths are rougher than the curve, which can leave its own extreme just outside theirs.
        return Estimate(value, min(low, value), max(high, value), time, float(possible.mean()))


def spans_label(spans: Sequence[Span]) -> str:
    """Such as `10:00 to 15:30`. Many short stretches are told as one."""
    if len(spans) > MOST_SPANS:
        return f"{_span_label(spans[0][0], spans[-1][1])}, with breaks"
    return " and ".join(starmap(_span_label, spans))


def _span_label(start: pd.Timestamp, stop: pd.Timestamp) -> str:
    return f"{start:%H:%M} to " + f"{stop:%H:%M}".replace("00:00", "24:00")


def recent_peak(data: Dataset) -> float:
    """A round limit to start from: the highest load of the last week."""
    return float(f"{data.cleaned.values[: data.end][-7 * data.slots :].max():.2g}")
