import numpy as np

from forecasting.analysis.phase_space.attractor import Attractor
from forecasting.analysis.phase_space.embedding import Shape
from forecasting.analysis.phase_space.systems import lorenz
from forecasting.learners.lssvr import LSSVR
from tests.analysis.phase_space.maps import henon


def test_the_recursion_follows_lorenz_for_half_an_orbit():
    path = lorenz(5040) / 40
    issued = Attractor(path[:5000], Shape(5, 5)).forecast(LSSVR(penalty=1e5, width=0.3), 40)
    assert np.abs(issued - path[5000:]).mean() < 0.05 * path.std()


def test_henon_needs_two_coordinates():
    one, two = (
        np.abs(Attractor(henon(2000), Shape(1, m)).errors(200, [10])).mean() for m in (1, 2)
    )
    assert two < one / 20


def test_noise_calls_for_more_neighbours():
    clean = henon(3000)
    noisy = clean + np.random.default_rng(0).normal(0, 0.1, len(clean))
    few, many = (Attractor(x, Shape(1, 2)).hannan_quinn(1152).best for x in (clean, noisy))
    assert few == 10 < many
