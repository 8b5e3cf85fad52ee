"""The outermost stage: forecast the change whole, or each group of its modes apart."""

from collections.abc import Iterator
from dataclasses import dataclass
from math import ceil
from typing import Literal, Protocol

import numpy as np

from forecasting.analysis.vmd import VmdSettings, trailing_groups, vmd
from forecasting.core.arrays import Array
from forecasting.learners.base import Examples, Inputs
from forecasting.methods.contract import Context, Plain
from forecasting.methods.pipeline.rows import STEPS, Rows
from forecasting.methods.pipeline.stage import Part, Stage, branches
from forecasting.methods.pipeline.usual import Spans

WINDOW_BLOCKS = 96  # four days in hours, for a day ahead
MOST_WINDOW_DAYS = 28
HORIZON_BLOCKS = 24


class Forecaster(Protocol):
    """Like a `Part`, but it reads whole rows."""

    def predict(self, rows: Rows) -> Array: ...

    @property
    def findings(self) -> Plain: ...

    @property
    def tuned(self) -> Plain: ...


@dataclass(frozen=True, eq=False)
class Whole:
    part: Part

    @classmethod
    def fit(cls, inner: Stage, rows: Rows, context: Context) -> Forecaster:
        return cls(inner.fit(Examples(rows.inputs, rows.changes), context))

    def predict(self, rows: Rows) -> Array:
        return self.part.predict(rows.inputs)

    @property
    def findings(self) -> Plain:
        return self.part.findings

    @property
    def tuned(self) -> Plain:
        return self.part.tuned


class Vmd(VmdSettings):
    """Causal VMD of the load's departure from the usual.

    A row's inputs come from a window that ends at its origin, so their edge is as raw in training
    as in use. Only its targets come from a window that runs on to the end of its horizon.
    """

    kind: Literal["vmd"] = "vmd"

    def fit(self, inner: Stage, rows: Rows, context: Context) -> Forecaster:
        block, blocks = _grid(rows)
        trail = _trail(rows)
        past = self.split(trail)
        targets = list(self._targets(rows, trail, past))
        parts = tuple(
            inner.fit(Examples(_with_group(rows.inputs, group), target), branch)
            for group, target, branch in zip(
                past, targets, branches(context, "groups", len(past)), strict=True
            )
        )
        latest = vmd(trail[-1], self.modes, self.alpha, tau=self.tau)
        hours = block * 24 / rows.view.slots
        modes = [
            {"cycles_a_day": 24 * frequency / hours, "share": share, "group": group}
            for frequency, share, group in zip(
                latest.frequencies.tolist(),
                latest.shares[:-1].tolist(),
                self.membership.tolist(),
                strict=True,
            )
        ]
        return Decomposed(self, parts, modes)

    def split(self, windows: Array) -> Array:
        """Each row decomposed on its own: (groups, rows, window)."""
        rows, length = windows.shape
        ends = length * np.arange(1, rows + 1)
        return trailing_groups(windows.ravel(), ends, self, window=length, keep=length).swapaxes(
            0, 1
        )

    def _targets(self, rows: Rows, trail: Array, past: Array) -> Iterator[Array]:
        """Each group's change. The last takes what is left, so that they sum to the whole."""
        (block, _), horizon = _grid(rows), rows.view.horizon
        ahead = Spans.even(0, horizon, horizon // block)
        future = self.split(np.hstack([trail, rows.departures(ahead)]))[..., trail.shape[1] :]
        middles, day = (ahead.starts + ahead.stops - 1) / 2, max(rows.view.slots // block, 1)
        rest = rows.changes
        for before, after in zip(past[:-1], future[:-1], strict=True):
            curves = np.array([np.interp(np.arange(horizon), middles, row) for row in after])
            latest = np.column_stack([before[:, -1], before[:, -day:].mean(axis=1)])
            change = curves - latest @ rows.baseline.carry
            rest = rest - change
            yield change
        yield rest


@dataclass(frozen=True, eq=False)
class Decomposed:
    settings: Vmd
    parts: tuple[Part, ...]
    modes: list[Plain]

    def predict(self, rows: Rows) -> Array:
        pairs = zip(self.parts, self.settings.split(_trail(rows)), strict=True)
        return np.sum([part.predict(_with_group(rows.inputs, g)) for part, g in pairs], axis=0)

    @property
    def findings(self) -> Plain:
        return {"modes": self.modes, "groups": [part.findings for part in self.parts]}

    @property
    def tuned(self) -> Plain:
        return {"groups": [part.tuned for part in self.parts]}


def _grid(rows: Rows) -> tuple[int, int]:
    """Steps in a block, and blocks in a window: the work is the same at any resolution."""
    slots = rows.view.slots
    block = ceil(min(rows.view.horizon, slots) / HORIZON_BLOCKS)
    return block, min(WINDOW_BLOCKS, MOST_WINDOW_DAYS * slots // block)


def _trail(rows: Rows) -> Array:
    block, blocks = _grid(rows)
    return rows.departures(Spans.even(-block * blocks, 0, blocks))


def _with_group(inputs: Inputs, group: Array) -> Inputs:
    """The inputs, joined by the recent course of one group of modes."""
    spans = Spans.receding(HORIZON_BLOCKS, STEPS)
    recent = np.add.reduceat(group, group.shape[1] + spans.starts, axis=1)
    series = np.hstack([inputs.series, (recent / (spans.stops - spans.starts))[:, None]])
    return Inputs(series, (*inputs.names, "load's modes"), inputs.plain)
