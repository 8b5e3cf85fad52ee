"""Choose the delay, the dimension and the neighbour count from the history alone."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from forecasting.analysis.phase_space.cc import cc_method
from forecasting.analysis.phase_space.embedding import block_means
from forecasting.analysis.phase_space.neighbours import (
    Choice,
    hannan_quinn,
    local_linear,
    plain_neighbours,
)
from forecasting.core.arrays import Array
from forecasting.methods.local.states import Library, Path, Shape

DIMENSIONS = range(3, 11)
COUNTS = (30, 40, 50, 60, 80, 100, 120)  # a state has some twenty coordinates
TIMES_OF_DAY = 12
VALIDATION_DAYS = 96
CC_POINTS = 3000
CC_SLOTS = 48  # finer data are averaged to about this many points a day
FEWEST_CC_POINTS = 60
RIDGE = 0.01


def delay_by_cc(path: Path) -> int:
    """The improved C-C method's delay, in steps."""
    size = max(path.slots // CC_SLOTS, 1)
    recent = block_means(path.load[: path.origin][-CC_POINTS * size :], size)
    if len(recent) < FEWEST_CC_POINTS:
        return 1
    return cc_method(recent, longest_delay=CC_SLOTS).first_minimum * size


def dimension_by_error(path: Path, shape: Shape) -> Choice:
    """The mean absolute error of local linear forecasts for each dimension."""
    errors = (
        _validation_errors(path, replace(shape, dimension=dimension), [shape.neighbours])
        for dimension in DIMENSIONS
    )
    return Choice(tuple(DIMENSIONS), tuple(float(np.abs(each).mean()) for each in errors))


def neighbours_by_hannan_quinn(path: Path, shape: Shape) -> Choice:
    return hannan_quinn(COUNTS, _validation_errors(path, shape, COUNTS))


def recent_libraries(path: Path, shape: Shape, count: int) -> Iterator[Library]:
    """Libraries for states spread over the clock and over the days of the last week."""
    days = min(7, path.origin // path.slots // 4)
    for turn in range(count):
        back = turn * path.slots // count + turn % days * path.slots
        yield path.library(path.origin - 1 - path.hop - back, path.hop, shape)


def _validation_errors(path: Path, shape: Shape, counts: Sequence[int]) -> Array:
    """Errors one hop ahead on the latest days, each from the days before it: a row a count."""
    errors = []
    for library in recent_libraries(path, replace(shape, trace=0), min(TIMES_OF_DAY, path.slots)):
        days, change = len(library.ends), library.changes[:, -1]
        rows = np.arange(days - min(max(days // 4, 1), VALIDATION_DAYS), days)
        queries = library.tracks[rows]
        nearest = plain_neighbours(library.tracks, queries, count=max(counts), usable=rows)
        states, targets = library.tracks[nearest, 0], change[nearest]
        forecasts = [
            local_linear(states[:, :count], targets[:, :count], queries[:, 0], ridge=RIDGE)
            for count in counts
        ]
        errors.append(change[rows] - forecasts)
    return np.hstack(errors)
