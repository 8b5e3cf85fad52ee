import numpy as np
import pytest

from forecasting.fleet.mint import gap_shares, shrinkage

# What hierarchicalforecast 1.5.3's MinTrace("mint_shrink") adds to each part for a gap of 1.
THEIRS = {
    (3, 40): [0.16942411, 0.38258813, 0.03563919],
    (6, 500): [0.15986392, 0.2346372, 0.04540446, -0.00190107, 0.02483134, 0.16004638],
}


def mixed_errors(parts, count):
    rng = np.random.default_rng(parts)
    errors = rng.normal(size=(parts + 1, parts + 1)) @ rng.normal(size=(parts + 1, count))
    return errors - errors.mean(axis=1, keepdims=True)


@pytest.mark.parametrize(("parts", "count"), THEIRS)
def test_the_shares_are_those_of_hierarchicalforecast(parts, count):
    assert gap_shares(mixed_errors(parts, count)) == pytest.approx(THEIRS[parts, count], abs=1e-7)


def test_the_shares_are_those_of_the_textbook_formula():
    errors = mixed_errors(20, 60) + 1
    sample, weight = errors @ errors.T, shrinkage(errors, 60)
    inverse = np.linalg.inv((1 - weight) * sample + weight * np.diag(np.diag(sample)))
    summing = np.vstack([np.ones(20), np.eye(20)])
    mapping = np.linalg.solve(summing.T @ inverse @ summing, summing.T @ inverse)
    assert gap_shares(errors) == pytest.approx(mapping[:, 0])


def test_repeating_an_error_for_hours_adds_no_certainty():
    errors = mixed_errors(3, 40)
    assert gap_shares(errors.repeat(24, axis=1), 40) == pytest.approx(gap_shares(errors))
    assert gap_shares(errors.repeat(24, axis=1)) != pytest.approx(gap_shares(errors), rel=0.01)


def test_the_gap_goes_to_whoever_errs_and_a_short_record_counts_as_much():
    errors = np.random.default_rng(0).normal(size=(4, 4000)) * [[0.01], [1], [1], [0]]
    errors[2, :3000] = np.nan
    assert gap_shares(errors) == pytest.approx([0.5, 0.5, 0], abs=0.03)
    assert not gap_shares(np.zeros((3, 50))).any()
