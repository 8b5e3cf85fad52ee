"""Fewer factors for the next stage. Each keeps its time axis; the load and calendar always stay."""

from abc import abstractmethod
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from forecasting.analysis.columns import correlations
from forecasting.analysis.pca import PcaSettings, pca
from forecasting.analysis.rfe import RfeSettings, rfe
from forecasting.analysis.subset import SubsetSettings, penalties
from forecasting.core.arrays import Array, Mask
from forecasting.core.errors import SettingError
from forecasting.core.settings import Settings, setting
from forecasting.learners.base import Examples, Inputs
from forecasting.methods.contract import Context, Plain
from forecasting.methods.pipeline.relevance import effects, unexplained
from forecasting.methods.pipeline.stage import FittedStage, Stage
from forecasting.optimizers.binary import minimize_mask

CHOICE_SHARE = 0.1  # of the progress bar


class Reduction(Settings):
    @abstractmethod
    def choose(self, examples: Examples, context: Context) -> Plain:
        """What to keep, and why, as plain data."""

    @staticmethod
    def apply(choice: Plain, inputs: Inputs) -> Inputs:
        kept = [inputs.names.index(name) for name in choice["selected"]]
        return Inputs(inputs.series[:, kept], tuple(choice["selected"]), inputs.plain)

    def wrap(self, inner: Stage) -> Stage:
        return Reduce(self, inner)


class Pca(PcaSettings, Reduction):
    """Every step of every row is one observation of the factors."""

    kind: Literal["pca"] = "pca"
    without: str = setting(
        "", "Inputs to leave out, by name, with semicolons between.", label="Inputs to leave out"
    )

    def choose(self, examples: Examples, context: Context) -> Plain:
        names = np.array(examples.inputs.names[1:])
        used = ~np.isin(names, [name.strip() for name in self.without.split(";")])
        if not used.any():
            raise SettingError("'without' leaves PCA no input. Keep at least one.")
        others = examples.inputs.series[:, 1:][:, used].swapaxes(1, 2)
        found = pca(others.reshape(-1, others.shape[2]), self)
        components = np.zeros((found.kept, len(names)))
        components[:, used] = found.loadings[: found.kept] / found.scales
        parts = zip(names[used].tolist(), found.contributions.tolist(), strict=True)
        return {
            "shares": found.shares.tolist(),
            "contributions": dict(parts),
            "components": components.tolist(),
        }

    @staticmethod
    def apply(choice: Plain, inputs: Inputs) -> Inputs:
        scores = np.array(choice["components"]) @ inputs.series[:, 1:]
        names = (inputs.names[0], *(f"PC{n + 1}" for n in range(scores.shape[1])))
        return Inputs(np.hstack([inputs.series[:, :1], scores]), names, inputs.plain)


class Rfe(RfeSettings, Reduction):
    kind: Literal["rfe"] = "rfe"

    def choose(self, examples: Examples, context: Context) -> Plain:
        names = examples.inputs.names
        found = rfe(*effects(examples), self, seed=context.seed, progress=context.progress)
        return {
            "ranking": [names[factor] for factor in found.order],
            "errors_by_count": found.errors.tolist(),
            "selected": [names[factor] for factor in np.union1d(0, found.selected)],
        }


class SubsetSearch(SubsetSettings, Reduction):
    """Paper A's objective, with the unexplained variance estimated for rows not yet seen."""

    kind: Literal["subset"] = "subset"

    def choose(self, examples: Examples, context: Context) -> Plain:
        names, share = np.array(examples.inputs.names), unexplained(examples)
        similarity, load = correlations(effects(examples)[0]), np.arange(len(names)) == 0

        def costs(masks: Mask) -> Array:
            return [share(mask) for mask in masks | load] + penalties(
                masks | load, similarity, self
            )

        best = minimize_mask(
            self.optimizer, costs, len(names), seed=context.seed, progress=context.progress
        )
        return {
            "subset_convergence": best.curve.tolist(),
            "selected": names[(best.x > 0) | load].tolist(),
        }


@dataclass(frozen=True)
class Reduce:
    reduction: Reduction
    inner: Stage

    def fit(self, examples: Examples, context: Context) -> FittedStage:
        choice = context.tuned.get("reduction") or self.reduction.choose(
            examples, context.during(0, CHOICE_SHARE)
        )
        fewer = replace(examples, inputs=self.reduction.apply(choice, examples.inputs))
        inner = self.inner.fit(fewer, context.during(CHOICE_SHARE, 1))
        return Reduced(self.reduction, choice, inner)


@dataclass(frozen=True, eq=False)
class Reduced(FittedStage):
    reduction: Reduction
    choice: Plain
    inner: FittedStage

    def predict(self, inputs: Inputs) -> Array:
        return self.inner.predict(self.reduction.apply(self.choice, inputs))

    @property
    def findings(self) -> Plain:
        return {**self.choice, **self.inner.findings}

    @property
    def tuned(self) -> Plain:
        return {"reduction": self.choice, **self.inner.tuned}
