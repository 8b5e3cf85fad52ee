import numpy as np
import pandas as pd
import pytest
from scipy import stats

from benchmarks.significance import Errors, alarms
from forecasting.evaluation import significance
from forecasting.evaluation.significance import equal_accuracy, holm, leads


def test_holm_known_answer():
    np.testing.assert_allclose(holm(np.array([0.04, 0.01, 0.03, 0.5])), [0.09, 0.04, 0.09, 0.5])


def test_weighted_holm_hands_a_rejected_hypothesis_share_to_the_others():
    adjusted = holm(np.array([0.02, 0.024, 0.5]), np.array([2, 1, 1]))
    np.testing.assert_allclose(adjusted, [0.04, 0.048, 0.5])


def test_a_lead_on_most_days_is_no_lead_if_the_mean_is_higher():
    steady = np.random.default_rng(0).uniform(9, 11, 200)
    risky = np.where(np.arange(200) % 20, steady / 2, 200)
    assert leads(pd.DataFrame({"steady": steady, "risky": risky}), "steady").p.item() == 1


@pytest.mark.filterwarnings("error")
def test_faultless_days_and_methods_have_a_p_value():
    poor = np.random.default_rng(0).uniform(1, 2, 28) * (np.arange(28) % 7 > 0)
    found = leads(pd.DataFrame({"exact": 0.0, "twin": 0.0, "poor": poor}), "exact")
    assert found.real.to_dict() == {"twin": False, "poor": True}


def test_with_days_known_to_be_independent_it_is_students_test(monkeypatch):
    monkeypatch.setattr(significance, "_autocorrelations", lambda _: np.zeros(1))
    monkeypatch.setattr(significance, "_cosine_waves", significance._cosine_waves.__wrapped__)
    differences = np.random.default_rng(0).normal(0.4, 1, (5, 20))
    expected = stats.ttest_1samp(differences, 0, axis=1).pvalue
    np.testing.assert_allclose(equal_accuracy(differences), expected)


@pytest.mark.parametrize(("days", "horizon_days"), [(6, 1), (13, 7)])
def test_too_few_days_give_no_p_value(days, horizon_days):
    assert np.isnan(equal_accuracy(np.ones((1, days)), horizon_days=horizon_days)).all()


@pytest.mark.parametrize(
    ("errors", "methods", "days"),
    [
        (Errors(), 7, 14),
        (Errors(0.5), 7, 14),
        (Errors(0.5), 2, 14),
        (Errors(0.5, skewed=True), 20, 91),
        (Errors(0.5, horizon_days=7), 7, 28),
    ],
)
def test_the_leader_among_equal_methods_is_seldom_called_better(errors, methods, days):
    assert alarms(errors, methods, days, runs=300) <= 6


def test_a_true_lead_is_mostly_found():
    assert alarms(Errors(0.2, lead=1), 2, 28, runs=100) > 80
    assert alarms(Errors(0.2, skewed=True, lead=2), 7, 14, runs=100) > 80
    assert alarms(Errors(0.2, lead=1), 7, 91, runs=100) > 80


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("scale", [1e-6, 1, 1e9])
def test_a_clear_lead_is_significant_and_a_tie_is_not_in_any_unit(scale):
    rng = np.random.default_rng(1)
    best = rng.gamma(4, size=60)
    losses = {"best": best, "twin": best, "poor": best + rng.normal(2, 1, 60), "shifted": best + 1}
    found = leads(scale * pd.DataFrame(losses), "best")
    assert found.real.to_dict() == {"twin": False, "poor": True, "shifted": True}
