"""What each factor tells of the load's change, by a ridge regression on all its steps."""

from collections.abc import Callable

import numpy as np

from forecasting.core.arrays import Array, Mask
from forecasting.learners.base import Examples
from forecasting.methods.pipeline.learn import validation_split
from forecasting.methods.pipeline.stage import Scaler

LEADS = 8  # steps of the horizon at which factors are compared
RIDGE = 0.1
STRICTNESS = 3


def effects(examples: Examples) -> tuple[Array, Array]:
    """One column for each factor, and one target, as RFE needs them.

    A column is the factor's term in a regression on all the inputs, fitted to the earlier rows.
    The target is what the calendar leaves to explain.
    """
    scaled = _scaled(examples)
    inputs, (train, _) = scaled.inputs, validation_split(scaled)
    points = train.inputs.points
    gram = points.T @ points + RIDGE * np.eye(points.shape[1])
    slopes = np.linalg.solve(gram, points.T @ train.targets) * np.c_[inputs.weights]
    _, factors, steps = inputs.series.shape
    by_factor, by_calendar = np.split(slopes, [factors * steps])
    terms = np.einsum("rfs,fsl->rlf", inputs.series, by_factor.reshape(factors, steps, -1))
    return terms.reshape(-1, factors), (scaled.targets - inputs.plain @ by_calendar).ravel()


def unexplained(examples: Examples) -> Callable[[Mask], float]:
    """The share of the variance that some factors and the calendar would leave on new rows.

    A factor has several steps, so even noise explains some of the rows that it is fitted to.
    With d the regression's degrees of freedom, generalised cross-validation (Craven and Wahba
    1979) corrects for that by 1 / (1 - d/n)². A search of many subsets still finds lucky
    ones, so the power here is `STRICTNESS`.
    """
    scaled = _scaled(examples)
    points, (rows, _, steps) = scaled.inputs.points, scaled.inputs.series.shape
    gram, moments = points.T @ points, points.T @ scaled.targets
    total, calendar = np.square(scaled.targets).sum(), np.ones(scaled.inputs.plain.shape[1], bool)

    def share(factors: Mask) -> float:
        kept = np.flatnonzero(np.append(factors.repeat(steps), calendar))
        inverse = np.linalg.inv(gram[np.ix_(kept, kept)] + RIDGE * np.eye(len(kept)))
        slopes = inverse @ moments[kept]
        left = total - (slopes * (moments[kept] + RIDGE * slopes)).sum()
        freedom = len(kept) - RIDGE * inverse.trace()
        return float(left / (total or 1) / (1 - freedom / rows) ** STRICTNESS)

    return share


def expected_error(examples: Examples) -> float:
    """The squared error that all the factors would leave on new rows."""
    every_factor = np.ones(len(examples.inputs.names), bool)
    return unexplained(examples)(every_factor) * float(examples.targets.var(axis=0).mean())


def _scaled(examples: Examples) -> Examples:
    horizon = examples.targets.shape[1]
    leads = np.linspace(0, horizon - 1, min(LEADS, horizon)).astype(int)
    targets = (examples.targets - examples.targets.mean(axis=0))[:, leads]
    return Examples(Scaler.fit(examples.inputs)(examples.inputs), targets)
