import numpy as np
import pytest

from forecasting.analysis.phase_space.lyapunov import mean_period, rosenstein
from forecasting.analysis.phase_space.systems import LORENZ_STEP, lorenz
from forecasting.core.errors import HistoryError
from tests.analysis.phase_space.maps import henon, logistic


@pytest.mark.parametrize(
    ("system", "steps", "known"), [(logistic, 5, np.log(2)), (henon, 8, 0.419)]
)
def test_the_maps_give_their_known_exponents(system, steps, known):
    found = rosenstein(system(3000), delay=1, dimension=2, fitted_steps=steps)
    assert found.exponent == pytest.approx(known, abs=0.015)


@pytest.mark.parametrize(
    ("parameters", "delay", "low", "high"),
    [({"sigma": 16, "rho": 45.92, "beta": 4}, 11, 1.1, 1.6), ({}, 17, 0.7, 1.0)],
)
def test_lorenz_comes_near_its_known_exponent(parameters, delay, low, high):
    found = rosenstein(lorenz(5000, **parameters), delay=delay, dimension=5, fitted_steps=200)
    assert low < found.exponent / LORENZ_STEP < high


def test_a_sine_does_not_diverge_but_noise_makes_it_seem_to():
    sine = np.sin(np.arange(2000) / 7.7)
    noise = np.random.default_rng(0).normal(0, 0.1, len(sine))
    clean, noisy = (
        rosenstein(x, delay=12, dimension=4, fitted_steps=12).exponent for x in (sine, sine + noise)
    )
    assert abs(clean) < 0.001
    assert noisy > 0.01


def test_the_mean_period_of_a_sine_is_its_period():
    assert mean_period(5 + np.sin(2 * np.pi * np.arange(960) / 48)) == pytest.approx(48)


def test_a_constant_series_has_no_exponent():
    assert rosenstein(np.ones(100), delay=2, dimension=3, fitted_steps=5).exponent == 0


def test_too_short_a_series_is_refused():
    with pytest.raises(HistoryError, match="needs 53 points"):
        rosenstein(np.arange(50.0), delay=10, dimension=5, fitted_steps=5)
