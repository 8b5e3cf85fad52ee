import numpy as np
import pytest

from forecasting.analysis import modes
from forecasting.analysis.vmd import VmdSettings

HOURS = np.arange(24 * 28)
WAVES = 1000 + 200 * np.sin(2 * np.pi * HOURS / 24) + 80 * np.sin(2 * np.pi * HOURS / 6)


def test_a_level_and_two_waves_need_three_modes():
    assert modes.sweep(WAVES, 24, 2000, 0).suggested[0] == 3
    periods = modes.period_hours(modes.decompose(WAVES, VmdSettings(modes=3)), 24)
    assert periods == pytest.approx([np.inf, 24, 6], rel=0.01)


def test_amplitudes_are_in_the_signals_unit():
    assert modes.amplitudes(WAVES)[[28 - 1, 4 * 28 - 1]] == pytest.approx([200, 80])


def test_a_mode_is_unreliable_only_at_its_edge():
    edge = modes.edge(WAVES, VmdSettings(modes=3), 1, 24)
    assert edge.cut == 21 * 24
    assert edge.change[-24:].max() > 20
    assert np.median(edge.change) < 0.5


def test_the_race_compares_like_with_like_on_an_odd_length():
    race = modes.race_vmdpy(WAVES[:335], VmdSettings(modes=3))
    assert race.ours.shape == race.theirs.shape == (3, 334)
    assert race.difference < 1e-4
