import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import adjusted_rand_score

from forecasting.analysis.density_peaks import (
    MOST_POINTS,
    DensityPeaksSettings,
    PairDistances,
    bonferroni,
    density_peaks,
)


def blobs(count, dimensions=2, size=50, seed=0):
    """Unit Gaussians: on a ring with neighbours 8 apart, or in more dimensions all 12 apart.

    In 24 dimensions the points of one blob are themselves about 7 apart.
    """
    angles = 2 * np.pi * np.arange(count) / count
    ring = np.c_[np.cos(angles), np.sin(angles)] * 4 / np.sin(np.pi / count)
    centres = ring if dimensions == 2 else np.eye(count, dimensions) * 12 / np.sqrt(2)
    truth = np.arange(count).repeat(size)
    return centres[truth] + np.random.default_rng(seed).normal(size=(len(truth), dimensions)), truth


@pytest.mark.parametrize(
    ("values", "index"), [([3, 3, 3], 0), ([0, 0, 0, 1], 1), ([4, 2, 1, 3], 0.4), ([0, 0], 0)]
)
def test_bonferroni_index(values, index):
    assert bonferroni(np.array(values, float)) == pytest.approx(index)


def test_decision_graph_by_hand():
    # Pair distances are 1, 1, 2, 8, 9 and 10, so their 40th percentile is 2.
    points = np.array([[0.0], [1], [2], [10]])
    graph = PairDistances(points, "step").graph(40)
    assert graph.cutoff == 2
    assert graph.density.tolist() == [1, 2, 1, 0]
    assert graph.separation.tolist() == [1, 9, 1, 8]
    assert graph.parents.tolist() == [1, 1, 1, 2]
    smooth = PairDistances(points, "gaussian").graph(40).density[0]
    assert smooth == pytest.approx(np.exp(-0.25) + np.exp(-1) + np.exp(-25))


@pytest.mark.parametrize("dimensions", [2, 24])
@pytest.mark.parametrize("count", range(2, 8))
def test_blobs_are_counted_and_recovered(count, dimensions):
    points, truth = blobs(count, dimensions)
    found = density_peaks(points, DensityPeaksSettings())
    assert found.count == count
    assert adjusted_rand_score(truth, found.labels) > 0.99


def test_the_colony_finds_nearly_the_best_cutoff():
    landscape = PairDistances(blobs(4)[0], "gaussian")
    scanned = landscape.inequality(np.linspace(2, 10, 41))
    found = landscape.inequality(np.array([landscape.best_percentile(seed=0)]))[0]
    assert found > scanned.max() - 0.05 * np.ptp(scanned)


def test_new_rows_are_routed_to_their_blob():
    found = density_peaks(blobs(3)[0], DensityPeaksSettings())
    assert (found.route(blobs(3, seed=1)[0]) == found.labels).mean() > 0.99


def test_a_long_table_is_sampled_but_wholly_labelled():
    points, truth = blobs(3, size=2000)
    found = density_peaks(points, DensityPeaksSettings(cutoff=2))
    assert len(found.graphed) == MOST_POINTS
    assert adjusted_rand_score(truth, found.labels) > 0.99
    assert found.labels[found.centres].tolist() == [0, 1, 2]


def test_a_small_cluster_joins_its_nearest_neighbour():
    points = blobs(2)[0]
    points = np.vstack([points, points[:20] + np.array([12, 0])])
    apart = density_peaks(points, DensityPeaksSettings(count=3, smallest=20))
    merged = density_peaks(points, DensityPeaksSettings(count=3, smallest=21))
    assert (apart.count, merged.count) == (3, 2)
    assert set(merged.labels[100:]) == {merged.labels[0]}


def test_chosen_centres_need_not_include_the_densest_point():
    points, truth = blobs(3)
    settings = DensityPeaksSettings()
    densest, *others = density_peaks(points, settings).centres
    found = density_peaks(points, settings, centres=others)
    assert found.centres.tolist() == others
    kept = truth != truth[densest]
    assert adjusted_rand_score(truth[kept], found.labels[kept]) > 0.99
    assert set(found.labels) == {0, 1}


@given(
    st.lists(st.tuples(st.integers(0, 3), st.integers(0, 3)), min_size=2, max_size=30),
    st.integers(0, 10),
    st.sampled_from([0, 0.01, 30]),
    st.sampled_from(["gaussian", "step"]),
)
def test_ties_and_repeats_still_give_every_cluster_its_centre(points, count, cutoff, kernel):
    settings = DensityPeaksSettings(count=count, cutoff=cutoff, kernel=kernel, smallest=1)
    found = density_peaks(np.array(points, float), settings)
    assert set(found.labels) == set(range(found.count))
    assert found.route(found.centre_points).tolist() == list(range(found.count))
