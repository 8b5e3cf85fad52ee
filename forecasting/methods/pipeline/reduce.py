"""Fewer factors for the next stage. Each keeps its time axis; the load and calendar always stay."""

from abc import abstractmethod
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from forecasting.analysis.pca import PcaSettings, pca
from forecasting.analysis.rfe import RfeSettings, rfe
from forecasting.analysis.subset import SubsetSettings, subset
from forecasting.core.arrays import Array
from forecasting.core.settings import Settings
from forecasting.learners.base import Examples, Inputs
from forecasting.methods.contract import Context, Plain
from forecasting.methods.pipeline.learn import validation_split
from forecasting.methods.pipeline.stage import FittedStage, Scaler, Stage

CHOICE_SHARE = 0.1  # of the progress bar
LEADS = 8  # steps of the horizon at which factors are compared
RIDGE = 0.1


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

    def choose(self, examples: Examples, context: Context) -> Plain:
        others = examples.inputs.series[:, 1:].swapaxes(1, 2)
        found = pca(others.reshape(-1, others.shape[2]), self)
        names = examples.inputs.names[1:]
        return {
            "shares": found.shares.tolist(),
            "contributions": dict(zip(names, found.contributions.tolist(), strict=True)),
            "components": (found.loadings[: found.kept] / found.scales).tolist(),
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
    kind: Literal["subset"] = "subset"

    def choose(self, examples: Examples, context: Context) -> Plain:
        found = subset(*effects(examples), self, seed=context.seed, progress=context.progress)
        return {
            "subset_convergence": found.curve.tolist(),
            "selected": [examples.inputs.names[n] for n in np.union1d(0, found.selected)],
        }


def effects(examples: Examples) -> tuple[Array, Array]:
    """One column for each factor, and one target, as the selection methods need them.

    A column is the factor's term in a ridge regression of the whole curve on all the inputs,
    fitted to the earlier rows. The target is what the calendar leaves to explain.
    """
    inputs = Scaler.fit(examples.inputs)(examples.inputs)
    horizon = examples.targets.shape[1]
    leads = np.linspace(0, horizon - 1, min(LEADS, horizon)).astype(int)
    targets = (examples.targets - examples.targets.mean(axis=0))[:, leads]
    train, _ = validation_split(Examples(inputs, targets))
    points = train.inputs.points
    gram = points.T @ points + RIDGE * np.eye(points.shape[1])
    slopes = np.linalg.solve(gram, points.T @ train.targets) * np.c_[inputs.weights]
    _, factors, steps = inputs.series.shape
    by_factor, by_calendar = np.split(slopes, [factors * steps])
    terms = np.einsum("rfs,fsl->rlf", inputs.series, by_factor.reshape(factors, steps, -1))
    return terms.reshape(-1, factors), (targets - inputs.plain @ by_calendar).ravel()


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
