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
ROWS = KernelRows(RNG.normal(size=(40, 3)), RNG.choice([0, 0.6, 1], 40))
TARGETS = np.sin(ROWS.inputs[:, :2]) + RNG.normal(0, 0.05, (40, 2))
COVARIANCE = Covariance(RNG.uniform(0.05, 0.5, (5, 3)), np.array([1, 0.3, 0.5, 0.1]))


def noisy(covariance, rows):
    return covariance(rows, rows) + covariance.noise * np.eye(len(rows.special))


def test_days_learnt_one_by_one_give_the_textbook_posterior():
    factor = np.linalg.cholesky(noisy(COVARIANCE, ROWS[:30]))
    process = Process(COVARIANCE, ROWS[:30], packed(factor), whitened(factor, TARGETS[:30]), 1e9)
    for day in range(30, 39):
        process = process.learn(process.project(ROWS[day : day + 1]), TARGETS[day], doubt=0)
    found = process.project(ROWS[39:])

    whole = noisy(COVARIANCE, ROWS)
    weights = np.linalg.solve(whole[:39, :39], whole[:39, 39])
    np.testing.assert_allclose(found.mean, weights @ TARGETS[:39], atol=1e-3)
    assert found.variance == pytest.approx(whole[39, 39] - weights @ whole[:39, 39], rel=1e-2)


def test_the_covariance_made_in_strips_is_the_whole_ones_lower_triangle():
    rows = ROWS + ROWS[::-1] + ROWS
    whole = np.tril(COVARIANCE(rows, rows))
    np.testing.assert_allclose(np.tril(COVARIANCE.lower(rows)), whole, atol=1e-6)


def test_the_gradient_is_that_of_the_marginal_likelihood():
    def cost(covariance):
        matrix = covariance(ROWS, ROWS) + (covariance.sizes[-1] + JITTER) * np.eye(40)
        fit = np.trace(TARGETS.T @ np.linalg.solve(matrix, TARGETS))
        return (np.linalg.slogdet(matrix)[1] + 40 * np.log(fit)) / 2

    by_weight, by_size, _ = likelihood_gradient(COVARIANCE, ROWS, TARGETS, np.ones(40))
    for name, gradient in (("weights", by_weight), ("sizes", by_size)):
        for place in np.ndindex(gradient.shape):
            moved = getattr(COVARIANCE, name).copy()
            moved[place] *= np.exp(1e-6)
            slope = (cost(replace(COVARIANCE, **{name: moved})) - cost(COVARIANCE)) / 1e-6
            assert gradient[place] == pytest.approx(slope, abs=1e-3)


def test_tuning_weights_the_input_that_matters():
    rows = KernelRows(RNG.normal(size=(150, 2)), np.zeros(150))
    targets = np.sin(2 * rows.inputs[:, :1]) + RNG.normal(0, 0.05, (150, 1))
    found = tune_covariance(rows, targets, ["driver", "noise"], Prior(), 20, lambda share: None)
    driver, noise = found.weights[SIMILAR]
    assert driver > 20 * noise
