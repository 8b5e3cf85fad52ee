from dataclasses import replace

import numpy as np
import pytest
from scipy.stats import norm

from forecasting.data.view import view_at
from forecasting.methods.bands import error_paths, quantiles
from forecasting.methods.record import Issued, Record
from tests.made_up import town

Z = 1.2816  # the 90% point of a standard normal
DAYS = 200


def after_errors(errors, difficulty=1.0):
    """The record and the view of a method that always said 1000, and missed by these."""
    data = replace(town(DAYS), load=1000 + errors.ravel())
    issued = [Issued(day * 24, np.full(24, 1000.0), np.ones(24)) for day in range(DAYS)]
    today = Issued(DAYS * 24, np.full(24, 1000.0), np.full(24, difficulty))
    return Record((*issued, today)), view_at(data, DAYS * 24, 24)


def half_width(errors, difficulty=1.0):
    low, high = quantiles(*after_errors(errors, difficulty))
    return (high - low) / 2


@pytest.fixture
def noise():
    return np.random.default_rng(0).normal(size=(DAYS, 24))


def test_normal_errors_give_the_normal_band_at_each_hour(noise):
    sizes = np.linspace(4, 12, 24)
    np.testing.assert_allclose(half_width(noise * sizes), Z * sizes, rtol=0.2)
    assert half_width(noise * 5).mean() == pytest.approx(Z * 5, rel=0.06)


def test_the_band_follows_recent_errors_and_the_days_difficulty(noise):
    usual = half_width(noise * 5)
    np.testing.assert_allclose(half_width(noise * 5, difficulty=2), 2 * usual)
    noise[-20:] *= 2
    assert 1.4 < half_width(noise * 5).mean() / usual.mean() < 2


def test_paths_keep_the_errors_that_last_all_day(noise):
    paths = error_paths(*after_errors(5 * noise[:, :1] + noise))
    assert np.corrcoef(paths[:, 3], paths[:, 20])[0, 1] == pytest.approx(25 / 26, abs=0.03)


def test_a_forecast_is_scored_only_as_far_as_the_load_has_come(noise):
    data = replace(town(DAYS), load=1000 + noise.ravel())
    view = view_at(data, DAYS * 24, 48)

    def band(still_to_come):
        forecasts = np.full((DAYS + 1, 48), 1000.0)
        forecasts[-2, 24:] = still_to_come
        issued = (Issued(day * 24, row, np.ones(48)) for day, row in enumerate(forecasts))
        return quantiles(Record(tuple(issued)), view)

    np.testing.assert_array_equal(band(1000), band(5000))


def test_a_band_from_sixty_errors_holds_the_next_one_as_often_as_it_says():
    rng, inside = np.random.default_rng(1), []
    for _ in range(40):
        record, view = after_errors(rng.normal(size=(DAYS, 24)))
        low, high = quantiles(Record(record.issued[-61:]), view) - 1000
        inside.append(np.mean(norm.cdf(high) - norm.cdf(low)))
    assert np.mean(inside) == pytest.approx(0.8, abs=0.005)
