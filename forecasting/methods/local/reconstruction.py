"""Choose the delay, the dimension and the neighbour count from the history alone."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from forecasting.analysis.phase_space.cc import cc_method
from forecasting.analysis.phase_space.embedding import HALF_HOURS, Shape, block_means, half_hour
from forecasting.analysis.phase_space.neighbours import (
    DIMENSIONS,
    Choice,
    hannan_quinn,
    validation_errors,
)
from forecasting.core.arrays import Array
from forecasting.methods.local.states import Library, Trajectory

COUNTS = (60, 80, 100, 120, 150)  # at least three for each of some twenty coordinates
TIMES_OF_DAY = 12
VALIDATION_DAYS = 180
CC_POINTS = 3000
FEWEST_CC_POINTS = 60
RIDGE = 0.01


def delay_by_cc(path: Trajectory) -> int:
    """The improved C-C method's delay, in steps."""
    size = half_hour(path.slots)
    recent = block_means(path.load[: path.origin][-CC_POINTS * size :], size)
    if len(recent) < FEWEST_CC_POINTS:
        return 1
    return cc_method(recent, longest_delay=HALF_HOURS).first_minimum * size


def dimension_by_error(path: Trajectory, shape: Shape) -> Choice:
    """The mean absolute error of local linear forecasts for each dimension."""
    errors = (
        _errors(path, replace(shape, dimension=dimension), [shape.neighbours])
        for dimension in DIMENSIONS
    )
    return Choice(tuple(DIMENSIONS), tuple(float(np.abs(each).mean()) for each in errors))


def neighbours_by_hannan_quinn(path: Trajectory, shape: Shape) -> Choice:
    return hannan_quinn(COUNTS, _errors(path, shape, COUNTS))


def recent_libraries(path: Trajectory, shape: Shape, count: int) -> Iterator[Library]:
    """Libraries for states spread over the clock and over the days of the last week."""
    days = min(7, path.origin // path.slots // 4)
    for turn in range(count):
        back = turn * path.slots // count + turn % days * path.slots
        yield path.library(path.origin - 1 - path.hop - back, path.hop, shape)


def _errors(path: Trajectory, shape: Shape, counts: Sequence[int]) -> Array:
    """Errors one hop ahead on the latest days, each from the days before it: a row a count."""
    errors = []
    for library in recent_libraries(path, replace(shape, trace=0), min(TIMES_OF_DAY, path.slots)):
        last = min(max(len(library.ends) // 4, 1), VALIDATION_DAYS)
        change = library.changes[:, -1]
        errors.append(
            validation_errors(library.tracks, change, last=last, counts=counts, ridge=RIDGE)
        )
    return np.hstack(errors)
