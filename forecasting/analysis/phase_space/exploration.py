"""A series to explore by hand, and what a chosen reconstruction makes of it."""

from dataclasses import dataclass
from functools import cache
from math import ceil

import numpy as np

from forecasting.analysis.modes import window_load
from forecasting.analysis.phase_space.attractor import Attractor
from forecasting.analysis.phase_space.embedding import Shape, block_means, half_hour
from forecasting.analysis.phase_space.neighbours import (
    DIMENSIONS,
    Choice,
    plain_neighbours,
    tracked_neighbours,
)
from forecasting.analysis.phase_space.systems import LORENZ_STEP, lorenz
from forecasting.core.arrays import Array, Indices, read_only
from forecasting.core.errors import HistoryError
from forecasting.data.dataset import Dataset

FEWEST_POINTS, USUAL_POINTS, MOST_POINTS = 84, 2688, 4400  # the pair counts grow as their square
LONGEST_DELAY = 48
VALIDATION_POINTS = 1152  # as in the paper
TRIALS = 300  # states on which neighbours or dimensions are compared


@dataclass(frozen=True, eq=False)
class Signal:
    name: str
    unit: str
    values: Array
    times: np.ndarray  # timestamps, or the system's own time
    cycle: int  # steps in a day, in a fortnight of daily data, or in about one orbit
    hours: float | None  # in a step; None for a system with no clock

    @property
    def ahead(self) -> int:
        """How many steps of a neighbour's future are followed."""
        return self.cycle // 4

    @property
    def longest_delay(self) -> int:
        """No more than a week, the most that a forecast takes."""
        return min(LONGEST_DELAY, int(168 / self.hours)) if self.hours else LONGEST_DELAY

    @property
    def moments(self) -> dict[str, int]:
        """The last state of each forecast on offer, by label: the cycle before the last."""
        ends = range(len(self.values) - 2 * self.cycle, len(self.values) - self.cycle)
        if self.hours is None:
            return {f"t = {self.times[end]:.2f}": end for end in ends}
        layout = "%H:%M" if self.hours * self.cycle < 25 else "%d %b %H:%M"
        return {f"{self.times[end].astype('datetime64[s]').item():{layout}}": end for end in ends}


@dataclass(frozen=True, eq=False)
class Neighbourhood:
    """Two ways to choose neighbours for one state. Neighbours are positions in the series."""

    end: int
    offsets: Indices  # steps before and after a state that are shown
    plain: Indices
    tracked: Indices
    usual_errors: tuple[float, float]  # of the plain and the tracked mean future, on many states
    trials: int


def window_limits(data: Dataset) -> dict[str, int]:
    """The usual, the least and the most days to explore."""
    slots = data.slots // half_hour(data.slots)
    least = max(ceil(FEWEST_POINTS / slots), 7)
    return {"days": USUAL_POINTS // slots, "least": least, "most": MOST_POINTS // slots}


def load_signal(data: Dataset, days: range) -> Signal:
    """Finer data are averaged to about half hours."""
    size = half_hour(data.slots)
    slots, values = data.slots // size, block_means(window_load(data, days), size)
    if len(values) < FEWEST_POINTS:
        raise HistoryError(f"A phase space needs {window_limits(data)['least']} days of load.")
    times = data.times(days.start * data.slots, days.stop * data.slots).to_numpy()[::size]
    return Signal("Load", data.unit, values, times, slots if slots >= 8 else 14, 24 / slots)


@cache
def lorenz_signal() -> Signal:
    values = read_only(lorenz(MOST_POINTS))
    return Signal("Lorenz x", "", values, LORENZ_STEP * np.arange(len(values)), 100, None)


def neighbourhood(series: Array, shape: Shape, end: int, ahead: int) -> Neighbourhood:
    """Every neighbour's future is over before its query's begins."""
    attractor = Attractor(series, shape, ahead=ahead)
    ends, library, count = attractor.ends, attractor.tracks, shape.neighbours
    trials = min(TRIALS, len(ends) // 3)
    rows = np.arange(len(ends) - trials, len(ends))
    futures = series[ends[:, None] + np.arange(1, ahead + 1)]
    query, earlier = attractor.latest(series[: end + 1]), library[ends + ahead <= end]
    chosen, errors = [], []
    for choose in (plain_neighbours, tracked_neighbours):
        chosen.append(ends[choose(earlier, query, count=count)[0]])
        near = choose(library, library[rows], count=count, usable=rows - ahead + 1)
        errors.append(float(np.abs(futures[near].mean(axis=1) - futures[rows]).mean()))
    offsets = np.arange(-min(max(ahead // 2, shape.trace), ends[0]), ahead + 1)
    return Neighbourhood(end, offsets, chosen[0], chosen[1], (errors[0], errors[1]), trials)


def divergence_steps(signal: Signal) -> tuple[int, int]:
    """How many steps to follow, and how many of them the curve usually rises in a line for."""
    steps = min((2 if signal.hours else 5) * signal.cycle, len(signal.values) // 4)
    return steps, min((1 if signal.hours else 2) * signal.cycle, steps)


def error_by_dimension(series: Array, delay: int, neighbours: int) -> Choice:
    """The mean absolute error of local linear forecasts one step ahead, all on the same points."""
    last = min(TRIALS, len(series) // 4)
    attractors = (Attractor(series, Shape(delay, dimension, trace=0)) for dimension in DIMENSIONS)
    errors = (float(np.abs(each.errors(last, [neighbours])).mean()) for each in attractors)
    return Choice(tuple(DIMENSIONS), tuple(errors))


def criterion_by_count(series: Array, delay: int, dimension: int) -> Choice:
    return Attractor(series, Shape(delay, dimension, trace=0)).hannan_quinn(VALIDATION_POINTS)


def as_settings(signal: Signal, shape: Shape) -> dict[str, float]:
    """A shape as changes to the everyday method, whose delay is in hours."""
    hours = round(shape.delay * (signal.hours or 1), 3)
    return {"delay": hours, "dimension": shape.dimension, "neighbours": shape.neighbours}
