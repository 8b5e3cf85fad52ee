import numpy as np
import pandas as pd
import pytest

from forecasting.evaluation.significance import diebold_mariano, holm, leads


def test_holm_known_answer():
    np.testing.assert_allclose(holm(np.array([0.04, 0.01, 0.03, 0.5])), [0.09, 0.04, 0.09, 0.5])


def test_diebold_mariano_worked_by_hand():
    # Mean 1, variance 1, lag-one covariance -7/8: t = sqrt(8 * (5.25 / 8) / (1 / 8)) = 6.48, 7 df.
    assert diebold_mariano(np.array([0.0, 2] * 4)) == pytest.approx(3.40e-4, rel=0.01)
    assert np.isnan(diebold_mariano(np.arange(3.0)))


def test_equal_methods_are_seldom_called_different():
    rng = np.random.default_rng(0)
    p_values = [diebold_mariano(rng.normal(size=28)) for _ in range(1000)]
    assert 0.03 < np.mean(np.less(p_values, 0.05)) < 0.08


def test_a_clear_lead_is_real_and_a_tie_is_not():
    rng = np.random.default_rng(1)
    best = rng.gamma(4, size=60)
    losses = pd.DataFrame({"best": best, "twin": best, "poor": best + rng.normal(2, 1, 60)})
    assert leads(losses, "best").real.to_dict() == {"twin": False, "poor": True}
