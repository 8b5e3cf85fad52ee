import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.neighbors import NearestNeighbors

from forecasting.analysis.phase_space.embedding import embed, tracks
from forecasting.analysis.phase_space.neighbours import (
    hannan_quinn,
    local_linear,
    plain_neighbours,
    tracked_neighbours,
)


def test_a_track_is_a_state_and_the_states_before_it():
    series = np.arange(10.0)
    assert embed(series, delay=3, dimension=3).tolist()[0] == [0, 3, 6]
    track = tracks(series, np.array([9]), delay=3, dimension=3, trace=1)[0]
    assert track.tolist() == [[3, 6, 9], [2, 5, 8]]


@given(st.integers(0, 999), st.integers(1, 40))
def test_plain_neighbours_match_scikit_learn(seed, count):
    library, queries = np.split(np.random.default_rng(seed).normal(size=(45, 3, 4)), [40])
    _, expected = NearestNeighbors(n_neighbors=count).fit(library[:, 0]).kneighbors(queries[:, 0])
    np.testing.assert_array_equal(plain_neighbours(library, queries, count=count), expected)


@given(st.integers(0, 999), st.integers(1, 60))
def test_no_neighbour_comes_from_a_querys_future(seed, count):
    library = np.random.default_rng(seed).normal(size=(40, 3, 2))
    rows = np.arange(20, 40)
    found = tracked_neighbours(library, library[rows], count=count, usable=rows)
    assert (found < rows[:, None]).all()
    assert found.shape == (20, min(count, 20))


def test_tracking_drops_states_that_are_heading_the_other_way():
    wave = np.sin(np.arange(3000) / 7.7)
    ends = np.arange(2, 2900)
    library = tracks(wave, ends, delay=1, dimension=1, trace=2)
    query = tracks(wave, np.array([2951]), delay=1, dimension=1, trace=2)
    rising = wave[ends + 1] > wave[ends]
    assert wave[2952] > wave[2951]
    assert rising[plain_neighbours(library, query, count=30)].mean() < 0.6
    assert rising[tracked_neighbours(library, query, count=30)].mean() > 0.8


def test_a_local_linear_fit_recovers_a_plane():
    states, queries = np.split(np.random.default_rng(0).normal(size=(5, 11, 3)), [10], axis=1)
    slopes = np.array([1, -2, 0.5])
    found = local_linear(states, 4 + states @ slopes, queries[:, 0], ridge=1e-12)
    np.testing.assert_allclose(found, 4 + queries[:, 0] @ slopes)


def test_hannan_quinn_wants_more_neighbours_to_pay_their_way():
    choice = hannan_quinn((10, 20, 30), np.outer([1.0, 0.9, 0.895], np.ones(1152)))
    assert choice.scores[0] == pytest.approx(20 * np.log(np.log(1152)) / 1152)
    assert choice.best == 20
