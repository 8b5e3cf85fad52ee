from itertools import product

import numpy as np
import pytest

from forecasting.analysis.rfe import RfeSettings, rfe
from forecasting.analysis.subset import SubsetSettings, subset, subset_objective


def planted(seed, rows=400):
    """Columns 0-2 are signals, 3 and 4 near-copies of 0 and 1, and 5-8 noise."""
    rng = np.random.default_rng(seed)
    table = rng.normal(size=(rows, 9))
    table[:, 3:5] = table[:, :2] + 0.05 * table[:, 3:5]
    return table, table[:, :3] @ [3, 2, 1.5] + rng.normal(0, 0.3, rows)


@pytest.mark.parametrize("estimator", ["ridge", "lasso", "forest"])
def test_rfe_ranks_signals_above_noise_whatever_their_units(estimator):
    table, target = planted(0)
    table = table[:, [5, 2, 6, 0, 7, 1]] * [1e-4, 1e4, 1, 1, 1, 1]
    found = rfe(table, target, RfeSettings(estimator=estimator))
    assert found.order[:3].tolist() == [3, 5, 1]


def test_rfe_keeps_the_fewest_features_that_validate_as_well_as_any():
    table, target = planted(0)
    assert rfe(table[:, [5, 2, 6, 0, 7, 1]], target, RfeSettings()).selected.tolist() == [1, 3, 5]


def test_rfe_errors_are_out_of_sample_and_in_the_targets_unit():
    table, target = planted(0)
    found = rfe(table, target, RfeSettings(count=30))
    design = np.c_[np.ones(400), table[:, found.order[:2]]]
    weights = np.linalg.lstsq(design[:300], target[:300])[0]
    assert found.errors[1] == pytest.approx(np.abs(design @ weights - target)[300:].mean(), 1e-3)
    assert found.count == 9


@pytest.mark.parametrize("seed", range(10))
def test_the_colony_matches_exhaustive_search_and_keeps_one_copy_of_each_signal(seed):
    table, target = planted(seed)
    masks = np.array(list(product([False, True], repeat=9))[1:])
    costs = subset_objective(table, target, SubsetSettings())(masks)
    found = subset(table, target, SubsetSettings(), seed=seed)
    assert found.selected.tolist() == np.flatnonzero(masks[costs.argmin()]).tolist()
    assert sorted(np.array([0, 1, 2, 0, 1, 5, 6, 7, 8])[found.selected]) == [0, 1, 2]


def test_subset_cost_follows_its_formula():
    table, target = planted(0)
    kept = [0, 3, 5]
    joint = np.corrcoef(np.c_[target, table[:, kept]].T)
    c, psi = joint[0, 1:], joint[1:, 1:]
    expected = 1 - c @ np.linalg.inv(psi + 0.001 * np.eye(3)) @ c
    expected += 0.2 * (psi[np.triu_indices(3, 1)] ** 2).mean() + 0.01 * 3 / 9
    objective = subset_objective(table, target, SubsetSettings(redundancy=0.2))
    assert objective(np.isin(np.arange(9), kept)[None]) == pytest.approx([expected])


@pytest.mark.parametrize(("choose", "settings"), [(rfe, RfeSettings()), (subset, SubsetSettings())])
def test_constant_columns_are_kept_only_when_there_is_nothing_else(choose, settings):
    table, target = planted(0)
    flat = np.full((400, 2), 0.1)
    assert choose(np.c_[flat, table[:, 0]], target, settings).selected.tolist() == [2]
    assert choose(flat, target, settings).selected.tolist() == [0]
    assert len(choose(table, flat[:, 0], settings).selected) == 1
