import numpy as np
import pytest

from forecasting.learners import lssvr
from forecasting.learners.base import Examples, Holdout, Inputs, Learner, squared_distances
from forecasting.learners.lssvr import LSSVR, leave_one_out

SWARM = np.array([[2.0, 0.5], [1000.0, 0.05], [300.0, 10.0]])


def wavy(rows, seed=0):
    rng = np.random.default_rng(seed)
    points = rng.uniform(size=(rows, 3))
    targets = np.column_stack([np.sin(4 * points[:, 0]), 5 + points[:, 1] * points[:, 2]])
    return Examples(Inputs.of(points), targets + rng.normal(0, 0.01, targets.shape))


def test_the_solution_meets_the_optimality_conditions():
    examples = wavy(30)
    fitted = LSSVR(penalty=50, width=0.7).fit(examples)
    np.testing.assert_allclose(fitted.weights.sum(axis=0), 0, atol=1e-9)
    errors = examples.targets - fitted.predict(examples.inputs)
    np.testing.assert_allclose(fitted.weights, 50 * errors, atol=1e-8)


def test_it_learns_a_smooth_function():
    unseen = wavy(50, seed=1)
    forecast = LSSVR(penalty=1000, width=1).fit(wavy(200)).predict(unseen.inputs)
    assert np.abs(forecast - unseen.targets).mean() < 0.015


def test_closed_form_leave_one_out_equals_refitting():
    examples = wavy(30)
    points = examples.inputs.points
    closed = leave_one_out(squared_distances(points, points), examples.targets, SWARM)
    for errors, candidate in zip(closed, SWARM, strict=True):
        for row in range(30):
            left = np.arange(30) == row
            forecast = LSSVR().at(candidate).fit(examples[~left]).predict(examples[left].inputs)
            np.testing.assert_allclose(errors[left], examples.targets[left] - forecast, atol=1e-8)


@pytest.mark.parametrize("cells", [1, 2000, 10**6])
def test_a_batched_swarm_costs_the_same_as_single_fits(monkeypatch, cells):
    monkeypatch.setattr(lssvr, "BATCH_CELLS", cells)
    train, check = wavy(30), wavy(10, seed=1)
    one_by_one = Learner.objective(LSSVR(), Holdout(train, check))(SWARM)
    np.testing.assert_allclose(LSSVR().objective(Holdout(train, check))(SWARM), one_by_one)


def test_identical_rows_give_their_mean():
    examples = Examples(Inputs.of(np.zeros((4, 2))), np.array([[1.0], [2.0], [3.0], [6.0]]))
    np.testing.assert_allclose(LSSVR(penalty=1e5).fit(examples).predict(examples.inputs), 3)
