"""The pipeline as a forecasting method: any parts, chosen by their settings."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np

from forecasting.core.arrays import Array
from forecasting.core.settings import setting
from forecasting.data.view import View
from forecasting.learners.catalog import AnyLearner
from forecasting.learners.networks import Network, missing_torch
from forecasting.learners.regressor import as_learner
from forecasting.methods.contract import Context, Method, Model, Plain
from forecasting.methods.limits import lowest
from forecasting.methods.pipeline.catalog import AnyDecomposer
from forecasting.methods.pipeline.cluster import DensityPeaks
from forecasting.methods.pipeline.decompose import Forecaster, Vmd, Whole
from forecasting.methods.pipeline.everyday import EVERYDAY
from forecasting.methods.pipeline.learn import Learn
from forecasting.methods.pipeline.reduce import Pca, Rfe, SubsetSearch
from forecasting.methods.pipeline.rows import Baseline, OriginRows, training_origins
from forecasting.methods.pipeline.stage import Stage
from forecasting.optimizers.catalog import AnyOptimizer

GROWTH = 1.25  # a short history is learnt again early, once it has grown by this ratio
REVISION = 2  # of what the stages keep; values that another revision tuned are found afresh
MODES_SHARE = 0.5  # of the progress bar, for the search of K and alpha


class Pipeline(Method):
    decompose: AnyDecomposer | None = setting(
        None, "Forecast each group of modes apart, and add them up.", label="Decomposition"
    )
    cluster: DensityPeaks | None = setting(
        None, "Reduce, tune and fit for each kind of day.", label="Clustering"
    )
    reduce: Pca | Rfe | SubsetSearch | None = setting(
        None, "Give the learner fewer factors.", label="Feature reduction"
    )
    optimizer: AnyOptimizer | None = setting(None, "What tunes the learner, once.")
    budget: int = setting(100, "Candidates that each search scores.", low=4, high=20_000, log=True)
    learner: AnyLearner = setting(EVERYDAY["mkelm"], "What learns the change in load.")
    window: int = setting(
        1095,
        "The most recent days to learn from.",
        low=14,
        high=3650,
        unit="days",
        log=True,
        label="Training window",
    )
    refit: int = setting(
        28, "Days between fits.", low=1, high=91, unit="days", log=True, label="Refit every"
    )

    def fit(self, view: View, context: Context) -> PipelineModel:
        factors = context.tuned.get("factors", [])
        if context.tuned.get("signature") != self._signature(view, factors):
            context = replace(context, tuned={})
        origins = training_origins(view, self.window)
        rows = OriginRows(view, origins, Baseline.fit(view, origins), [*view.factors])
        rows = replace(rows, factors=factors if context.tuned else rows.telling_factors())
        stage: Stage = Learn(self.learner, self.optimizer, self.budget)
        for outer in (self.reduce, self.cluster):
            stage = outer.wrap(stage) if outer else stage
        decompose, searched = self.decompose, {}
        if isinstance(decompose, Vmd) and decompose.optimizer:
            search = context.tuned.get("decomposition")
            if not search:
                untuned, first = Learn(self.learner, None, 0), context.during(0, MODES_SHARE)
                search = decompose.search(decompose.optimizer, untuned, rows, first)
                context = context.during(MODES_SHARE, 1)
            decompose, searched = decompose.changed(search["tuned"]), {"decomposition": search}
        forecaster = (decompose or Whole).fit(stage, rows, context)
        return PipelineModel(
            self,
            rows.baseline,
            forecaster,
            view.origin,
            kept={"signature": self._signature(view, rows.factors), "factors": rows.factors}
            | searched,
            found={"rows": len(origins), "inputs": [*rows.inputs.names]} | searched,
        )

    def window_days(self) -> int:
        return self.window

    def slow(self) -> bool:
        return isinstance(self.learner, Network)

    def missing_extra(self) -> str | None:
        return missing_torch() if isinstance(self.learner, Network) else None

    def changed(self, changes: Mapping[str, Any]) -> Self:
        """A learner chosen by name comes with its everyday settings, not its paper's."""
        kind = changes.get("learner")
        if isinstance(kind, str) and kind != self.learner.kind:
            changes = {**changes, "learner": EVERYDAY.get(kind, kind)}
        elif kind is not None and not isinstance(kind, str):
            changes = {**changes, "learner": as_learner(kind)}
        return super().changed(changes)

    def idle(self) -> Mapping[str, str]:
        in_modes = self.decompose.idle() if isinstance(self.decompose, Vmd) else {}
        idle = {f"decompose.{path}": reason for path, reason in in_modes.items()}
        if self.optimizer is None:
            paths = ["budget", *(f"learner.{name}" for name in self.learner.search_only)]
            return idle | dict.fromkeys(paths, "there is no optimizer")
        paths = [f"learner.{name}" for name in self.learner.searched]
        idle |= dict.fromkeys(paths, "the optimizer chooses it, unless that is set to none")
        return idle | {"optimizer.iterations": "'budget' sets the length of the search"}

    def _signature(self, view: View, factors: Sequence[str]) -> str:
        """Tuned values fit only the settings and the shape of rows that they were found for."""
        columns = [f and (f.kind, f.known_ahead) for f in map(view.factors.get, factors)]
        shape = f"{view.slots} {view.horizon} {view.stride} {columns}"
        return f"{REVISION} {shape} {self.model_dump_json()}"


@dataclass(frozen=True, eq=False)
class PipelineModel(Model):
    method: Pipeline
    baseline: Baseline
    forecaster: Forecaster
    fitted_at: int
    kept: Plain
    found: Plain

    def rows(self, view: View) -> OriginRows:
        """The one row at the view's origin."""
        return OriginRows(view, np.array([view.origin]), self.baseline, self.kept["factors"])

    def predict(self, view: View) -> Array:
        rows = self.rows(view)
        forecast = (rows.anchor + rows.level * self.forecaster.predict(rows))[0]
        return forecast.clip(min=lowest(view))

    def update(self, view: View, context: Context) -> PipelineModel:
        due = self.fitted_at + self.method.refit * view.slots
        if view.origin < min(due, GROWTH * self.fitted_at):
            return self
        return self.method.fit(view, replace(context, tuned=self.tuned))

    @property
    def findings(self) -> Plain:
        return {**self.found, **self.forecaster.findings}

    @property
    def tuned(self) -> Plain:
        return {**self.kept, **self.forecaster.tuned}
