"""With the pages' defaults, the analyses find what was planted in the synthetic sample."""

import numpy as np
import pytest
from sklearn.metrics import adjusted_rand_score

from forecasting.analysis import day_types, drivers, modes
from forecasting.analysis.density_peaks import DensityPeaksSettings
from forecasting.analysis.rfe import RfeSettings
from forecasting.analysis.subset import SubsetSettings
from forecasting.analysis.vmd import VmdSettings
from forecasting.data.samples import PLANTED, load_sample

# The pages' own window ends 28 days before the load does; the others show that it is no fluke.
pytestmark = pytest.mark.parametrize("stop", [1433, 1250, 1000, 700])


@pytest.fixture(scope="module")
def data():
    return load_sample("synthetic")


def test_periods(data, stop):
    found = modes.decompose(modes.window_load(data, range(stop - 28, stop)), VmdSettings())
    periods = modes.period_hours(found, data.slots)
    assert periods[0] == np.inf
    for planted in PLANTED.periods:
        assert np.abs(periods / planted - 1).min() < 0.03


def test_day_types(data, stop):
    days = range(stop - 365, stop)
    members = day_types.gather(data, days, day_types.MemberSettings())
    found = day_types.find_groups(members, DensityPeaksSettings())
    truth = PLANTED.day_type(data.dates[members.table.positions // 24], data.calendar)
    assert adjusted_rand_score(truth, found.clustering.labels) == 1
    assert {found.traits[trait] for trait in found.contrasts.argmax(axis=1)} == {*PLANTED.day_types}


def test_drivers(data, stop):
    table = drivers.candidates(data, range(stop - 365, stop), drivers.CandidateSettings())
    ranking = drivers.rank(table, "ridge")
    found = drivers.find_drivers(table, ranking, RfeSettings(), SubsetSettings())
    for kept in (found.kept_by_rfe, found.kept_by_subset):
        assert {table.sources.get(name) for name in kept} == set(PLANTED.drivers)
    redundant = {(other, one) for one, other, _ in found.redundant}
    assert redundant >= set(PLANTED.copies.items())
