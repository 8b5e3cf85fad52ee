from itertools import combinations

import numpy as np
import pytest

from forecasting.analysis.phase_space.cc import RADII, Embedding, cc_method
from forecasting.analysis.phase_space.embedding import embed
from forecasting.analysis.phase_space.systems import lorenz
from forecasting.core.errors import HistoryError


def by_definition(series, delay):
    """S(m, r) from every pair of states, one at a time."""

    def integral(values, dimension):
        pairs = combinations(embed(values, delay=1, dimension=dimension), 2)
        distances = np.array([np.abs(first - second).max() for first, second in pairs])
        return (distances[:, None] <= RADII * series.std()).mean(axis=0)

    subseries = [series[start::delay][: len(series) // delay] for start in range(delay)]
    return np.mean(
        [[integral(x, m) - integral(x, 1) ** m for m in range(2, 6)] for x in subseries], axis=0
    )


def test_the_curves_match_their_definition():
    series = np.random.default_rng(0).normal(size=65).cumsum()
    curves = cc_method(series)
    assert len(curves.mean) == 10
    for delay in (1, 3, 10):
        s = by_definition(series, delay)
        assert curves.mean[delay - 1] == pytest.approx(s.mean())
        assert curves.range[delay - 1] == pytest.approx(np.ptp(s, axis=1).mean())
        assert curves.deviation[delay - 1] == pytest.approx(s.std(axis=1).mean())


@pytest.mark.parametrize(
    ("parameters", "delays", "windows"),
    [({"sigma": 16, "rho": 45.92, "beta": 4}, (10, 11), (46, 47)), ({}, (17, 18), (76, 77))],
)
def test_lorenz_gives_the_known_delay_and_window(parameters, delays, windows):
    # Any one stretch of 3,000 points can be a step or more out, so the median of nine decides.
    found = [cc_method(x).improved for x in lorenz(27000, **parameters).reshape(9, 3000)]
    assert np.median([each.delay for each in found]) in delays
    assert np.median([each.window for each in found]) in windows


@pytest.mark.parametrize("seed", range(3))
def test_a_noisy_half_hourly_load_has_a_window_of_one_day(seed):
    angle = 2 * np.pi * np.arange(2832) / 48
    noise = np.random.default_rng(seed).normal(0, 15, len(angle))
    load = 700 + 80 * np.sin(angle) + 30 * np.sin(2 * angle + 1) + noise
    assert cc_method(load).improved.window == 48


def test_the_dimension_spans_the_window():
    assert Embedding(delay=16, window=48).dimension == 4


def test_a_constant_series_has_flat_curves():
    curves = cc_method(np.full(100, 3.0))
    assert not curves.score.any()
    assert curves.improved == curves.classic == Embedding(1, 1)


def test_too_short_a_series_is_refused():
    with pytest.raises(HistoryError, match="24 points"):
        cc_method(np.arange(23.0))
