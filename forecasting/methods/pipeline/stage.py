"""A stage wraps the next one, and knows nothing of it but how to fit it."""

from abc import abstractmethod
from dataclasses import dataclass, replace
from typing import Protocol, Self

import numpy as np

from forecasting.core.arrays import Array
from forecasting.learners.base import Examples, Fitted, Inputs
from forecasting.methods.contract import Context, Plain

CLIP = 6.0  # standard deviations; further out, a cubic kernel would run away
CALENDAR_VARIANCE = 3.0  # about the total over the plain columns


class FittedStage(Fitted):
    """A fitted stage. Its findings and tuned values include those of the stages inside it."""

    @property
    @abstractmethod
    def tuned(self) -> Plain: ...


class Stage(Protocol):
    def fit(self, examples: Examples, context: Context) -> FittedStage:
        """Given `context.tuned`, a stage repeats its earlier choices and does not search."""


@dataclass(frozen=True, eq=False)
class Scaler:
    """Gives each factor unit variance, and puts rows about one unit apart."""

    series_mean: Array
    series_gain: Array
    plain_mean: Array

    @classmethod
    def fit(cls, inputs: Inputs) -> Self:
        spread = np.sqrt(inputs.series.var(axis=0).mean(axis=1, keepdims=True))
        varies = spread > 1e-9 * np.abs(inputs.series).max(axis=(0, 2))[:, None]
        gain = 1 / np.where(varies, spread, np.inf)
        return cls(inputs.series.mean(axis=0), gain, inputs.plain.mean(axis=0))

    def __call__(self, inputs: Inputs) -> Inputs:
        _, factors, steps = inputs.series.shape
        series = ((inputs.series - self.series_mean) * self.series_gain).clip(-CLIP, CLIP)
        weights = np.append(np.full(factors * steps, steps**-0.5), np.ones(len(self.plain_mean)))
        weights /= np.sqrt(2 * (factors + CALENDAR_VARIANCE))
        return Inputs(series, inputs.names, inputs.plain - self.plain_mean, weights)


@dataclass(frozen=True, eq=False)
class Shapes:
    """A curve of any length as its scores on the targets' leading principal components."""

    mean: Array
    basis: Array  # (outputs, horizon)
    size: float

    @classmethod
    def fit(cls, curves: Array, most: int) -> Self:
        mean, outputs = curves.mean(axis=0), min(most, curves.shape[1])
        _, strengths, basis = np.linalg.svd(curves - mean, full_matrices=False)
        size = np.sqrt(np.square(strengths[:outputs]).sum() / len(curves) / outputs)
        # Always as many outputs, so that tuned starting weights fit a later, larger window.
        basis = np.pad(basis[:outputs], ((0, max(outputs - len(basis), 0)), (0, 0)))
        return cls(mean, basis, float(size))

    def encode(self, curves: Array) -> Array:
        return (curves - self.mean) @ self.basis.T / (self.size or 1)

    def decode(self, scores: Array) -> Array:
        return self.size * scores @ self.basis + self.mean


def branches(context: Context, key: str, count: int) -> list[Context]:
    """A context for each of several copies of a stage, with its share of the tuned values."""
    tuned = context.tuned.get(key) or [{}] * count
    return [
        replace(context.during(number / count, (number + 1) / count), tuned=own)
        for number, own in enumerate(tuned)
    ]
