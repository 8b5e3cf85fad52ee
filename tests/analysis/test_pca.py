import numpy as np
import pytest

from forecasting.analysis.pca import PcaSettings, pca

RNG = np.random.default_rng(0)
TABLE = RNG.normal(size=(200, 4)) @ RNG.normal(size=(4, 4)) * [1, 10, 100, 1] + 50


@pytest.mark.parametrize("standardise", [True, False])
def test_matches_the_singular_value_decomposition(standardise):
    centred = (TABLE - TABLE.mean(axis=0)) / (TABLE.std(axis=0) if standardise else 1)
    left, singular, right = np.linalg.svd(centred, full_matrices=False)
    found = pca(TABLE, PcaSettings(standardise=standardise))
    assert np.abs(found.loadings) == pytest.approx(np.abs(right), abs=1e-7)
    assert found.shares == pytest.approx(singular**2 / (singular**2).sum())
    assert np.abs(found.scores(TABLE)) == pytest.approx(np.abs(left * singular), abs=1e-6)


@pytest.mark.parametrize("share", [0.3, 0.8, 0.95, 1])
def test_keeps_the_fewest_components_that_reach_the_share(share):
    found = pca(TABLE, PcaSettings(share=share))
    assert found.shares[: found.kept - 1].sum() < share <= found.shares[: found.kept].sum() + 1e-12
    assert found.transform(TABLE.reshape(10, 20, 4)).shape == (10, 20, found.kept)


def test_repeated_and_constant_columns_add_no_component():
    found = pca(np.c_[TABLE, TABLE[:, 0], np.full(200, 0.1)], PcaSettings(share=1))
    assert found.kept == 4
    assert found.contributions == pytest.approx([0.2] * 5 + [0])
    assert pca(np.ones((5, 3)), PcaSettings()).transform(np.ones((2, 3))).tolist() == [[0], [0]]


def test_variance_is_not_effect():
    table = np.random.default_rng(1).normal(size=(2000, 2)) * [10, 1]
    found = pca(table, PcaSettings(standardise=False))
    assert found.shares == pytest.approx([0.99, 0.01], abs=0.01)
    assert found.effects(table, table[:, 1]) == pytest.approx([0, 1], abs=0.01)
