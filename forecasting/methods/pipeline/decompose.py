"""The outermost stage: forecast the change whole, or each group of its modes apart."""

from abc import abstractmethod
from dataclasses import dataclass, replace
from math import ceil
from typing import Literal, Protocol

import numpy as np

from forecasting.analysis.vmd import VmdSettings, trailing_groups, vmd
from forecasting.core.arrays import Array
from forecasting.core.errors import LoadscopeError
from forecasting.core.settings import Settings, setting
from forecasting.learners.base import Examples, Inputs, mean_error
from forecasting.methods.contract import Context, Plain
from forecasting.methods.pipeline.learn import Repeater, learning_rows
from forecasting.methods.pipeline.rows import STEPS, OriginRows
from forecasting.methods.pipeline.stage import FittedStage, Stage, branches
from forecasting.methods.pipeline.usual import Spans
from forecasting.optimizers.base import Optimizer
from forecasting.optimizers.catalog import AnyOptimizer
from forecasting.optimizers.search import minimize
from forecasting.optimizers.space import Dimension, Space

WINDOW_BLOCKS = 96  # four days in hours, for a day ahead
MOST_WINDOW_DAYS = 28
HORIZON_BLOCKS = 24
SEARCHED = Space((Dimension("modes", 2, 8, integer=True), Dimension("alpha", 50, 20_000, log=True)))
SEARCH_ROWS = 200  # the latest; every candidate decomposes each row afresh


class Forecaster(Protocol):
    """Like a `FittedStage`, but it reads whole rows."""

    def predict(self, rows: OriginRows) -> Array: ...

    @property
    def findings(self) -> Plain: ...

    @property
    def tuned(self) -> Plain: ...


@dataclass(frozen=True, eq=False)
class Whole:
    part: FittedStage

    @classmethod
    def fit(cls, inner: Stage, rows: OriginRows, context: Context) -> Forecaster:
        return cls(inner.fit(Examples(rows.inputs, rows.changes), context))

    def predict(self, rows: OriginRows) -> Array:
        return self.part.predict(rows.inputs)

    @property
    def findings(self) -> Plain:
        return self.part.findings

    @property
    def tuned(self) -> Plain:
        return self.part.tuned


class Decomposer(Settings):
    """Splits the load's departure from the usual into groups, each of which gets its own model.

    A row's inputs come from a window that ends at its origin, so their edge is as raw in training
    as in use. Only its targets come from a window that runs on to the end of its horizon.
    """

    @abstractmethod
    def split(self, windows: Array) -> Array:
        """From (rows, steps) to (groups, rows, steps), the slowest group first.

        Each row is decomposed on its own, and always into as many groups.
        """

    def fit(self, inner: Stage, rows: OriginRows, context: Context) -> Forecaster:
        past, targets = self.past(rows), self.targets(rows)
        contexts = branches(context, "groups", len(past))
        parts = tuple(
            inner.fit(Examples(_with_group(rows.inputs, group), target), branch)
            for group, target, branch in zip(past, targets, contexts, strict=True)
        )
        return Decomposed(self, parts, self._modes(rows))

    def past(self, rows: OriginRows) -> Array:
        """The groups of the window before each origin: (groups, rows, window)."""
        return self._checked(_windows(rows))

    def targets(self, rows: OriginRows) -> list[Array]:
        """Each group's part of the changes. The last takes the rest, so they sum to the whole."""
        (block, _), horizon, before = _grid(rows), rows.view.horizon, _windows(rows)
        ahead = Spans.even(0, horizon, horizon // block)
        windows = np.hstack([before - before[:, -1:], ahead.means(rows.changes, 0)])
        middles = (ahead.starts + ahead.stops - 1) / 2
        slower = [
            np.array([np.interp(np.arange(horizon), middles, row) for row in group])
            for group in self._checked(windows)[:-1, :, before.shape[1] :]
        ]
        return [*slower, rows.changes - sum(slower)]

    def _checked(self, windows: Array) -> Array:
        groups = np.asarray(self.split(windows), dtype=float)
        if groups.shape[1:] != windows.shape or not len(groups):
            raise LoadscopeError(
                f"{type(self).__name__}.split must give (groups, rows, steps). For windows of "
                f"{windows.shape} it gave {groups.shape}."
            )
        return groups

    def _modes(self, rows: OriginRows) -> list[Plain]:
        return []


class ModeSearch(Settings):
    """A base of `Vmd`, so that the optimiser is listed before the settings that it takes over."""

    optimizer: AnyOptimizer | None = setting(None, "What chooses the modes (K) and alpha, once.")
    budget: int = setting(60, "Pairs of K and alpha that it scores.", low=4, high=1000, log=True)


class Vmd(VmdSettings, ModeSearch, Decomposer):
    """Causal variational mode decomposition."""

    kind: Literal["vmd"] = "vmd"

    def idle(self) -> dict[str, str]:
        if self.optimizer is None:
            return {"budget": "'decompose.optimizer' is none"}
        idle = dict.fromkeys(("modes", "alpha"), "'decompose.optimizer' chooses it")
        return idle | {"optimizer.iterations": "'decompose.budget' sets the length of the search"}

    def search(
        self, optimizer: Optimizer, inner: Stage, rows: OriginRows, context: Context
    ) -> Plain:
        """The K and alpha with which `inner` best forecasts the latest rows from those before."""
        origins = rows.origins[-SEARCH_ROWS:]
        earlier, later = np.split(origins, [learning_rows(len(origins))])
        train, check = replace(rows, origins=earlier), replace(rows, origins=later)
        repeater = Repeater(context.progress)
        quiet = replace(context, progress=repeater.repeat, tuned={})

        def cost(point: Array) -> float:
            forecaster = self.changed(SEARCHED.named(point)).fit(inner, train, quiet)
            return float(mean_error(forecaster.predict(check) - check.changes))

        best = minimize(
            optimizer,
            lambda points: np.array([cost(point) for point in points]),
            SEARCHED,
            seed=context.seed,
            evaluations=self.budget,
            progress=repeater.report,
        )
        return {"tuned": SEARCHED.named(best.x), "convergence": best.curve.tolist()}

    def split(self, windows: Array) -> Array:
        rows, length = windows.shape
        ends = length * np.arange(1, rows + 1)
        return trailing_groups(windows.ravel(), ends, self, window=length, keep=length).swapaxes(
            0, 1
        )

    def _modes(self, rows: OriginRows) -> list[Plain]:
        """The modes of the latest window."""
        found = vmd(_windows(rows)[-1], self.modes, self.alpha, tau=self.tau)
        cycles = found.frequencies * rows.view.slots / _grid(rows)[0]
        return [
            {"cycles_a_day": float(frequency), "share": float(share), "group": int(group)}
            for frequency, share, group in zip(cycles, found.shares, self.membership, strict=False)
        ]


@dataclass(frozen=True, eq=False)
class Decomposed:
    settings: Decomposer
    parts: tuple[FittedStage, ...]
    modes: list[Plain]

    def predict(self, rows: OriginRows) -> Array:
        pairs = zip(self.parts, self.settings.past(rows), strict=True)
        return np.sum([part.predict(_with_group(rows.inputs, g)) for part, g in pairs], axis=0)

    @property
    def findings(self) -> Plain:
        return {"modes": self.modes, "groups": [part.findings for part in self.parts]}

    @property
    def tuned(self) -> Plain:
        return {"groups": [part.tuned for part in self.parts]}


def _grid(rows: OriginRows) -> tuple[int, int]:
    """Steps in a block, and blocks in a window: the work is the same at any resolution."""
    slots = rows.view.slots
    block = ceil(min(rows.view.horizon, slots) / HORIZON_BLOCKS)
    return block, min(WINDOW_BLOCKS, MOST_WINDOW_DAYS * slots // block)


def _windows(rows: OriginRows) -> Array:
    block, blocks = _grid(rows)
    return rows.departures(Spans.even(-block * blocks, 0, blocks))


def _with_group(inputs: Inputs, group: Array) -> Inputs:
    """The inputs, joined by the recent course of one group of modes."""
    recent = Spans.receding(HORIZON_BLOCKS, STEPS).means(group, group.shape[1])
    series = np.hstack([inputs.series, recent[:, None]])
    return Inputs(series, (*inputs.names, "load's modes"), inputs.plain)
