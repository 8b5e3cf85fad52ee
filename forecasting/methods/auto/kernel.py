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
from forecasting.methods.auto.inputs import History, InputTable, SpanInputs
from forecasting.methods.auto.layout import (
    LEAST_DAYS,
    WINDOW_DAYS,
    Layout,
    at_steps,
    columns,
    next_fit,
    training_origins,
)
from forecasting.methods.auto.means import Means
from forecasting.methods.auto.part import Examples, Part, Parts, Prediction
from forecasting.methods.auto.prior import Prior
from forecasting.methods.auto.tuning import tune_covariance
from forecasting.methods.contract import Context, Model, Plain, Transferable

RETUNE_DAYS = 91
PLENTY_ROWS = 365
PRIOR_SAVING = 3  # times fewer steps, from where the other series of a fleet ended
FADE_HOURS = 4  # neighbouring parts are blended this far either side of their border
NEAR_HOURS = 2
GAP_NOISE = 4.0  # the variance added to a row that was wholly filled in


class DayKernel(Transferable):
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
        prior, partition = Prior(**tuned.get("prior", {})), Partition.of(view, self.parts)
        history = History(layout, view, origins)
        table, spans = partition.inputs(history)
        encoder = Encoder(self.anchor, layout, partition, table.groups, *table.standards())
        every = encoder.examples(table, spans)
        load, gap_noise, parts = (
            layout.targets(view, origins),
            partition.gap_noise(view, origins),
            [],
        )
        # More steps would overfit few rows.
        steps = ceil(self.tuning_steps * np.clip(len(origins) / PLENTY_ROWS, 0.25, 1))
        steps = ceil(steps / PRIOR_SAVING) if prior.groups else steps
        for k, inside in enumerate(partition.shares > 0):
            progress = context.during(
                k / len(partition.shares), (k + 1) / len(partition.shares)
            ).progress
            progress(0, "Fitting the day kernel")
            examples = every.of_part(k, inside)
            if "parts" in tuned:
                covariance = Covariance(*(np.array(values) for values in tuned["parts"][k]))
            else:
                targets = examples.targets(load[:, inside]) * partition.shares[k, inside]
                covariance = tune_covariance(
                    examples.rows, targets, table.groups, prior, steps, progress
                )
            near = _near(view, inside)
            parts.append(Part.fit(covariance, examples, load[:, inside], gap_noise[:, k], near))
        due = tuned.get("due") or next_fit(view, len(origins), RETUNE_DAYS)
        joined = Parts.of(parts, every.rows, partition.shares > 0)
        return KernelModel(self, encoder, prior, joined, due, view, encoder.at(view))

    def tuned_prior(self, view: View) -> Plain:
        model = self.fit(view, Context())
        return asdict(Prior.found_in(model.parts.covariances, model.encoder.groups))

    def pooled_prior(self, found: Sequence[Plain]) -> Plain:
        return {"prior": asdict(Prior.mean([Prior(**each) for each in found]))}


@dataclass(frozen=True, eq=False)
class Partition:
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

    def inputs(self, history: History) -> tuple[InputTable, SpanInputs]:
        """Of the parts, and of the columns."""
        parts, each = SpanInputs.of(
            history, (self.edges[:-1], self.edges[1:]), columns(history.view)
        )
        return parts.table(), each

    def gap_noise(self, view: View, origins: Indices) -> Array:
        """Extra noise for each origin and part whose load, or last day, was filled in."""
        start, at = max(origins.min(initial=view.origin) - view.slots, 0), origins[:, None]
        if view.trusted[start:].all():
            return np.zeros((len(origins), len(self.shares)))
        trusted = Means(view.trusted[start:], start)
        seen = trusted(at + self.edges[:-1], at + self.edges[1:])
        last_day = trusted(at - view.slots, at)
        return GAP_NOISE * (1 - seen + 0.3 * (1 - last_day)) ** 2


@dataclass(frozen=True, eq=False)
class Encoder:
    """Turns a history into each part's examples, on the scales found when fitting."""

    anchor: str
    layout: Layout
    partition: Partition
    groups: list[str]  # of each input
    centres: Array
    scales: Array

    def examples(self, table: InputTable, each: SpanInputs) -> Examples:
        inputs = np.ascontiguousarray(((table.inputs - self.centres) / self.scales).swapaxes(0, 1))
        own, level = each.own(), each.history.level
        anchor = each.yesterday if self.anchor == "yesterday" else level.repeat(own.shape[1], 1)
        return Examples(KernelRows(inputs, table.special.T), own, anchor)

    def at(self, view: View, earlier: Iterable[int] = ()) -> Examples:
        """Some earlier origins, and then the view's own."""
        history = History(self.layout, view, np.array([*earlier, view.origin]))
        return self.examples(*self.partition.inputs(history))


@dataclass(frozen=True, eq=False)
class KernelModel(Model):
    method: DayKernel
    encoder: Encoder
    prior: Prior
    parts: Parts
    due: int  # the origin at which to tune again
    view: View  # the last one learnt from
    example: Examples  # its origin

    def predict(self, view: View) -> Array:
        return self._forecast(view)[0]

    def difficulty(self, view: View) -> Array:
        return self._forecast(view)[1]

    def update(self, view: View, context: Context) -> KernelModel:
        if view.origin >= self.due:
            return self.method.fit(view, replace(context, tuned={"prior": asdict(self.prior)}))
        encoder, parts = self.encoder, self.parts
        finished = view.past_origins(0, (view.origin - self.view.origin) // view.stride)
        # Making inputs costs much the same for two origins as for one.
        examples, gap_noise = (
            encoder.at(view, finished),
            encoder.partition.gap_noise(view, finished),
        )
        for row, load in enumerate(encoder.layout.targets(view, finished)):
            last = None if row else self._prediction
            parts = parts.learn(examples[row : row + 1], load, gap_noise[row], last)
        return replace(self, parts=parts, view=view, example=examples[-1:])

    @property
    def tuned(self) -> Plain:
        parts = [[each.weights.tolist(), each.sizes.tolist()] for each in self.parts.covariances]
        layout, prior = asdict(self.encoder.layout), asdict(self.prior)
        return {"layout": layout, "prior": prior, "parts": parts, "due": self.due}

    def _forecast(self, view: View) -> tuple[Array, Array]:
        return self._latest if view is self.view else self._what_if(view)

    @lru_cache(maxsize=2)  # noqa: B019 - its forecast and its difficulty are asked for in turn
    def _what_if(self, view: View) -> tuple[Array, Array]:
        return self._joined(view, self.parts.predict(self.encoder.at(view)))

    @cached_property
    def _prediction(self) -> Prediction:
        return self.parts.predict(self.example)

    @cached_property
    def _latest(self) -> tuple[Array, Array]:
        return self._joined(self.view, self._prediction)

    def _joined(self, view: View, prediction: Prediction) -> tuple[Array, Array]:
        layout, cells = self.encoder.layout, self.parts.columns
        shares = self.encoder.partition.shares[self.parts.process.parts, cells]
        scaled, error = (
            np.bincount(cells, shares * x) for x in (prediction.load, prediction.error)
        )
        load = layout.restored(view, scaled)
        return load, at_steps(view, error) * layout.unit * np.hypot(load, layout.knee)


def _near(view: View, inside: Mask) -> Array:
    """Weights that average each of some columns with its neighbours in time."""
    starts = columns(view)[0][inside]
    near = np.abs(starts - starts[:, None]) <= NEAR_HOURS * view.slots / 24
    return near / near.sum(axis=1, keepdims=True)
