"""The day kernel: a Gaussian process with one row a day, for each part of the horizon."""

from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass, replace
from functools import cached_property, lru_cache
from itertools import pairwise
from math import ceil
from typing import Literal, Self

import numpy as np

from forecasting.core.arrays import Array, Indices, Mask
from forecasting.core.settings import setting
from forecasting.data.view import View
from forecasting.methods.auto.covariance import Covariance, KernelRows
from forecasting.methods.auto.inputs import History, SpanInputs
from forecasting.methods.auto.layout import (
    LEAST_DAYS,
    WINDOW_DAYS,
    Layout,
    at_steps,
    columns,
    next_fit,
    training_origins,
)
from forecasting.methods.auto.part import Answer, Origins, Part
from forecasting.methods.auto.prior import Prior
from forecasting.methods.auto.tuning import tune_covariance
from forecasting.methods.contract import Context, Model, Plain, Teachable

RETUNE_DAYS = 91
PLENTY_ROWS = 365
FADE_HOURS = 4  # neighbouring parts are blended this far either side of their border
NEAR_HOURS = 2
DOUBT = 4.0  # the variance added to a row that was wholly filled in


class DayKernel(Teachable):
    anchor: Literal["level", "yesterday"] = setting(
        "level", "Learn the change from the last day's mean, or from the same time yesterday."
    )
    parts: int = setting(4, "Parts of the day, each with a kernel of its own.", low=1, high=8)
    tuning_steps: int = setting(
        12, "Gradient steps on the inputs' weights; fewer on under a year.", low=0, high=60
    )

    def days_needed(self) -> int:
        return LEAST_DAYS

    def window_days(self) -> int:
        return WINDOW_DAYS

    def fit(self, view: View, context: Context) -> KernelModel:
        tuned, origins = context.tuned, training_origins(view, WINDOW_DAYS)
        layout = Layout(**tuned["layout"]) if "layout" in tuned else Layout.of(view)
        prior, cuts = Prior(**tuned.get("prior", {})), Cuts.of(view, self.parts)
        history = History(layout, view, origins)
        table = cuts.spans(history).table()
        centres = table.inputs.mean(axis=0)
        frame = Frame(self.anchor, layout, cuts, table.groups, centres, table.scales())
        load, doubts, parts = layout.targets(view, origins), cuts.doubts(history), []
        # More steps would overfit few rows.
        steps = ceil(self.tuning_steps * np.clip(len(origins) / PLENTY_ROWS, 0.25, 1))
        for k, examples in enumerate(frame.examples(history)):
            progress = context.during(k / len(cuts.shares), (k + 1) / len(cuts.shares)).progress
            progress(0, "Fitting the day kernel")
            inside = cuts.shares[k] > 0
            if "parts" in tuned:
                covariance = Covariance(*(np.array(values) for values in tuned["parts"][k]))
            else:
                targets = examples.targets(load[:, inside]) * cuts.shares[k, inside]
                covariance = tune_covariance(
                    examples.rows, targets, table.groups, prior, steps, progress
                )
            near = _near(view, inside)
            parts.append(Part.fit(covariance, examples, load[:, inside], doubts[:, k], near))
        due = tuned.get("due") or next_fit(view, len(origins), RETUNE_DAYS)
        return KernelModel(self, frame, prior, tuple(parts), due, view, frame.at_origin(view))

    def learnt(self, view: View) -> Plain:
        model = self.fit(view, Context())
        found = [part.process.covariance for part in model.parts]
        return asdict(Prior.found_in(found, model.frame.groups))

    def lesson(self, learnt: Sequence[Plain]) -> Plain:
        return {"prior": asdict(Prior.mean([Prior(**each) for each in learnt]))}


@dataclass(frozen=True, eq=False)
class Cuts:
    """The horizon in parts, none across midnight, and each part's share of each column."""

    edges: Indices
    shares: Array

    @classmethod
    def of(cls, view: View, per_day: int) -> Self:
        slots, horizon, (starts, stops) = view.slots, view.horizon, columns(view)
        per_day = min(per_day, round(1.6 * per_day * slots / horizon))  # bounds the work
        midnights = range(-view.origin % slots, horizon, slots) if view.stride == slots else ()
        wanted = [
            np.linspace(start, stop, max(round(per_day * (stop - start) / slots), 1) + 1)
            for start, stop in pairwise(sorted({0, *midnights, horizon}))
        ]
        borders = np.append(starts, horizon)
        edges = np.unique(borders[np.searchsorted(borders, np.concatenate(wanted).round())])
        lengths = np.diff(edges)
        fade = np.minimum(np.minimum(lengths[1:], lengths[:-1]), 2 * FADE_HOURS * slots / 24)
        passed = (((starts + stops) / 2 - edges[1:-1, None]) / fade[:, None] + 0.5).clip(0, 1)
        return cls(edges, -np.diff(passed, axis=0, prepend=1, append=0))

    def spans(self, history: History) -> SpanInputs:
        return SpanInputs(history, self.edges[:-1], self.edges[1:])

    def doubts(self, history: History) -> Array:
        """Extra noise for each origin and part whose load, or last day, was filled in."""
        last_day = history.trusted(history.at - history.view.slots, history.at)
        filled = 1 - self.spans(history).mean(history.trusted) + 0.3 * (1 - last_day)
        return DOUBT * filled**2


@dataclass(frozen=True, eq=False)
class Frame:
    """Turns a history into each part's examples, on the scales found when fitting."""

    anchor: str
    layout: Layout
    cuts: Cuts
    groups: list[str]  # of each input
    centres: Array
    scales: Array

    def examples(self, history: History) -> list[Origins]:
        table, each = self.cuts.spans(history).table(), SpanInputs(history, *columns(history.view))
        inputs, own = (table.inputs - self.centres) / self.scales, each.own()
        level = history.load(history.at - history.view.slots, history.at)
        anchor = each.yesterday if self.anchor == "yesterday" else level.repeat(own.shape[1], 1)
        rows = [
            KernelRows(inputs[:, k].copy(), special) for k, special in enumerate(table.special.T)
        ]
        parts = zip(rows, self.cuts.shares > 0, strict=True)
        return [Origins(each, own[:, inside], anchor[:, inside]) for each, inside in parts]

    def at_origin(self, view: View) -> list[Origins]:
        return self.examples(History(self.layout, view, np.array([view.origin])))


@dataclass(frozen=True, eq=False)
class KernelModel(Model):
    method: DayKernel
    frame: Frame
    prior: Prior
    parts: tuple[Part, ...]
    due: int  # the origin at which to tune again
    view: View  # the last one learnt from
    examples: list[Origins]  # its origin, as each part sees it

    def predict(self, view: View) -> Array:
        return self._forecast(view)[0]

    def difficulty(self, view: View) -> Array:
        return self._forecast(view)[1]

    def update(self, view: View, context: Context) -> KernelModel:
        if view.origin >= self.due:
            return self.method.fit(view, replace(context, tuned={"prior": asdict(self.prior)}))
        frame, parts = self.frame, list(self.parts)
        finished = view.past_origins(0, (view.origin - self.view.origin) // view.stride)
        # Making inputs costs much the same for two origins as for one.
        history = History(frame.layout, view, np.append(finished, view.origin))
        examples, doubts = frame.examples(history), frame.cuts.doubts(history)
        for row, load in enumerate(frame.layout.targets(view, finished)):
            for k, inside in enumerate(frame.cuts.shares > 0):
                last = None if row else self._answers[k]
                example = examples[k][row : row + 1]
                parts[k] = parts[k].learn(example, load[inside], doubts[row, k], last)
        latest = [each[-1:] for each in examples]
        return replace(self, parts=tuple(parts), view=view, examples=latest)

    @property
    def tuned(self) -> Plain:
        found = [part.process.covariance for part in self.parts]
        parts = [[covariance.weights.tolist(), covariance.sizes.tolist()] for covariance in found]
        layout, prior = asdict(self.frame.layout), asdict(self.prior)
        return {"layout": layout, "prior": prior, "parts": parts, "due": self.due}

    def _forecast(self, view: View) -> tuple[Array, Array]:
        return self._latest if view is self.view else self._what_if(view)

    @lru_cache(maxsize=2)  # noqa: B019 - its forecast and its difficulty are asked for in turn
    def _what_if(self, view: View) -> tuple[Array, Array]:
        return self._joined(
            view, map(Part.predict, self.parts, self.frame.at_origin(view), strict=True)
        )

    @cached_property
    def _answers(self) -> list[Answer]:
        return list(map(Part.predict, self.parts, self.examples, strict=True))

    @cached_property
    def _latest(self) -> tuple[Array, Array]:
        return self._joined(self.view, self._answers)

    def _joined(self, view: View, answers: Iterable[Answer]) -> tuple[Array, Array]:
        layout, shares = self.frame.layout, self.frame.cuts.shares
        scaled, error = np.zeros((2, shares.shape[1]))
        for answer, share, inside in zip(answers, shares, shares > 0, strict=True):
            scaled[inside] += share[inside] * answer.load
            error[inside] += share[inside] * answer.error
        load = layout.restored(view, scaled)
        return load, at_steps(view, error) * layout.unit * np.hypot(load, layout.knee)


def _near(view: View, inside: Mask) -> Array:
    """Weights that average each of some columns with its neighbours in time."""
    starts = columns(view)[0][inside]
    near = np.abs(starts - starts[:, None]) <= NEAR_HOURS * view.slots / 24
    return near / near.sum(axis=1, keepdims=True)
