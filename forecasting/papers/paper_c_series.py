"""What Paper C's forests forecast: the load, or each of three groups of its modes."""

from dataclasses import dataclass

import numpy as np

from forecasting.analysis.vmd import VmdSettings, trailing_groups, vmd
from forecasting.core.arrays import Array, Indices
from forecasting.core.text import with_unit
from forecasting.data.dataset import Dataset
from forecasting.learners.base import Examples
from forecasting.papers import material
from forecasting.papers.claims import gain
from forecasting.papers.exhibits import Chart, number_text
from forecasting.papers.tasks import Task

WEEK, WARM_UP_DAYS = 7, 3  # the days before the week only fill the first causal windows
LAGS = 4  # the last hour, at the paper's step
VMD = VmdSettings()
GROUPS = ("R1", "R2", "R3")


@dataclass(frozen=True, eq=False)
class LaggedSeries:
    """A value for each step of the week, and the latest values as they stood before it."""

    pasts: Array  # (steps, LAGS + 1): one more than the inputs, for the first change
    values: Array
    test_steps: int

    @property
    def task(self) -> Task:
        return Task.of(self.pasts[:, 1:], self.values, len(self.values) - self.test_steps)

    @property
    def changes(self) -> Task:
        """The same rows, with changes in place of levels."""
        split = len(self.values) - self.test_steps
        return Task.of(np.diff(self.pasts), self.values - self.pasts[:, -1], split)

    @property
    def actual(self) -> Array:
        return self.values[-self.test_steps :]

    @property
    def last_values(self) -> Array:
        return self.pasts[-self.test_steps :, -1]

    @property
    def test_day(self) -> Examples:
        """The test rows with their answers. To tune on them is to look ahead."""
        task = self.task
        return Examples(task.test, (self.actual[:, None] - task.low) / task.span)


def known_load(data: Dataset) -> Array:
    return material.filled_causally(data.admitted, data.cleaned.values, len(data.load) - data.slots)


def whole_load(data: Dataset) -> LaggedSeries:
    return _lagged(known_load(data), _steps(data), data.slots)


def mode_groups(data: Dataset, *, leaky: bool) -> dict[str, LaggedSeries]:
    """Groups of the whole week's modes or, causally, of the days before each step."""
    load, steps, slots = known_load(data), _steps(data), data.slots
    warm_up = WARM_UP_DAYS * slots
    if leaky:
        week = vmd(load[warm_up:], VMD.modes, VMD.alpha).grouped(VMD.membership)
        groups = [_lagged(group, steps - warm_up, slots) for group in week]
    else:
        edges = trailing_groups(
            load, np.append(steps, len(load)), VMD, window=warm_up, keep=LAGS + 1
        )
        groups = [LaggedSeries(edge[:-1], edge[1:, -1], slots) for edge in edges.swapaxes(0, 1)]
    return dict(zip(GROUPS, groups, strict=True))


def _steps(data: Dataset) -> Indices:
    return np.arange(WARM_UP_DAYS * data.slots + LAGS + 1, len(data.load))


def _lagged(series: Array, steps: Indices, slots: int) -> LaggedSeries:
    return LaggedSeries(series[steps[:, None] + np.arange(-LAGS - 1, 0)], series[steps], slots)


def decomposition_charts(data: Dataset, *, leaky: bool) -> tuple[float, list[Chart]]:
    """The week, or with no look-ahead its six training days, as modes and as groups.

    Also how much closer modes 4 to 7 lie than modes 1 to 3, when there are seven.
    """
    span = slice(WARM_UP_DAYS * data.slots, len(data.load) - (not leaky) * data.slots)
    load, times, label = known_load(data)[span], data.timestamps[span], with_unit("Load", data.unit)
    five, centres = vmd(load, VMD.modes, VMD.alpha), vmd(load, 7).frequencies * data.slots
    groups, gaps = five.grouped(VMD.membership), np.diff(centres)
    slow, fast = float(gaps[:2].mean()), float(gaps[3:].mean())
    of = "the whole week, leaky" if leaky else "the training days"
    charts = [
        Chart(
            "Load of the week" if leaky else "Load of the training days",
            "Time", label, times, {"Actual": load},
            f"{label} runs from {number_text(load.min())} to {number_text(load.max())}.",
        ),
        Chart(
            "Centre frequencies at K = 7",
            "Mode", "Cycles a day", np.arange(1, 8), {"Centre": centres},
            f"The mean gap is {slow:.1f} cycles a day in modes 1 to 3, and {fast:.1f} in 4 to 7.",
        ),
        Chart(
            f"Five modes of {of}",
            "Time", label, times, {f"IMF{k + 1}": mode for k, mode in enumerate(five.modes)},
            f"The modes leave {five.shares[-1]:.1%} of the variance, which joins R3.",
            panels=True,
        ),
        Chart(
            f"Three groups of {of}",
            "Time", label, times, dict(zip(GROUPS, groups, strict=True)),
            f"Their standard deviations are {', '.join(map(number_text, groups.std(axis=1)))}.",
            panels=True,
        ),
    ]  # fmt: skip
    return gain(fast, slow), charts
