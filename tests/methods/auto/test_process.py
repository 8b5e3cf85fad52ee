"""The Gaussian process against the textbook formulas, and its gradient against differences."""

from dataclasses import replace

import numpy as np
import pytest

from forecasting.methods.auto.covariance import (
    JITTER,
    SIMILAR,
    Covariance,
    KernelRows,
)
from forecasting.methods.auto.prior import Prior
from forecasting.methods.auto.process import Process, packed, whitened
from forecasting.methods.auto.tuning import likelihood_gradient, tune_covariance

RNG = np.random.default_rng(0)
ROWS = KernelRows(RNG.normal(size=(150, 3)), RNG.choice([0, 0.6, 1], 150))  # two strips
TARGETS = np.sin(ROWS.inputs[:, :2]) + RNG.normal(0, 0.05, (150, 2))
COVARIANCE = Covariance(RNG.uniform(0.05, 0.5, (5, 3)), np.array([1, 0.3, 0.5, 0.1]))


def textbook(covariance, rows):
    """The formula in the module's docstring, with the noise."""
    x, weights, sizes = rows.inputs, covariance.weights, covariance.sizes
    r = np.sqrt((x[:, None] - x) ** 2 @ weights[:3].T).T.clip(1e-4)
    matern = (1 + r) * np.exp(-r)
    similar = (sizes[0] + x * weights[3] @ x.T) * matern[0]
    holidays = sizes[2] * np.outer(rows.special, rows.special) * matern[2]
    noise = (sizes[3] + JITTER) * np.eye(len(x))
    return similar + sizes[1] * np.exp(-r[1]) + holidays + x * weights[4] @ x.T + 1 + noise


def test_days_learnt_one_by_one_give_each_part_the_textbook_posterior():
    covariances = [COVARIANCE, Covariance(COVARIANCE.weights[::-1], COVARIANCE.sizes[::-1])]
    rows = KernelRows(
        np.stack([ROWS.inputs[:40], ROWS.inputs[40:80]]), ROWS.special[:80].reshape(2, 40)
    )
    wholes = [textbook(each, rows.of_part(k)) for k, each in enumerate(covariances)]
    factors = [np.linalg.cholesky(whole[:30, :30]) for whole in wholes]
    process = Process(
        Covariance.of_parts(covariances).over(rows[:30]),
        np.stack([packed(factor) for factor in factors]),
        np.column_stack([whitened(factor, TARGETS[:30, k]) for k, factor in enumerate(factors)]),
        parts=np.arange(2),
        usual=np.full(2, 1e9),
    )
    for day in range(30, 39):
        process = process.learn(process.project(rows[day : day + 1]), TARGETS[day], np.zeros(2))
    found = process.project(rows[39:])

    for k, whole in enumerate(wholes):
        weights = np.linalg.solve(whole[:39, :39], whole[:39, 39])
        assert found.mean[k] == pytest.approx(weights @ TARGETS[:39, k], abs=1e-3)
        left = whole[39, 39] - weights @ whole[:39, 39]
        assert found.variance[k] == pytest.approx(left, rel=1e-2)


@pytest.mark.parametrize("rows", [ROWS, replace(ROWS, special=np.zeros(150))])
def test_the_covariance_made_in_strips_is_the_whole_ones_lower_triangle(rows):
    gram = COVARIANCE.over(rows)
    made = gram.lower(gram.strips(), gram.holidays()) + COVARIANCE.noise * np.eye(150)
    np.testing.assert_allclose(np.tril(made), np.tril(textbook(COVARIANCE, rows)), atol=1e-6)


def test_the_gradient_is_that_of_the_marginal_likelihood():
    def cost(covariance):
        matrix = textbook(covariance, ROWS)
        fit = np.trace(TARGETS.T @ np.linalg.solve(matrix, TARGETS))
        return (np.linalg.slogdet(matrix)[1] + 150 * np.log(fit)) / 2

    by_weight, by_size, _ = likelihood_gradient(COVARIANCE.over(ROWS), TARGETS, np.ones(150))
    for name, gradient in (("weights", by_weight), ("sizes", by_size)):
        for place in np.ndindex(gradient.shape):
            moved = getattr(COVARIANCE, name).copy()
            moved[place] *= np.exp(1e-6)
            slope = (cost(replace(COVARIANCE, **{name: moved})) - cost(COVARIANCE)) / 1e-6
            assert gradient[place] == pytest.approx(slope, abs=1e-3)


def test_tuning_weights_the_input_that_matters():
    rows = KernelRows(RNG.normal(size=(150, 2)), np.zeros(150))
    targets = np.sin(2 * rows.inputs[:, :1]) + RNG.normal(0, 0.05, (150, 1))
    found = tune_covariance(
        rows, targets, ["factor heat", "factor noise"], Prior(), 20, lambda share: None
    )
    driver, noise = found.weights[SIMILAR]
    assert driver > 20 * noise
