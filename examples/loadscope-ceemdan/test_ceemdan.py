import numpy as np
from loadscope_ceemdan import Ceemdan

import forecasting


def test_it_keeps_the_contract():
    forecasting.check_method("ceemdan-rf", {"decompose.trials": 1, "window": 14})


def test_a_fast_wave_is_parted_from_a_slow_one():
    steps = np.arange(96)
    slow, fast = np.sin(2 * np.pi * steps / 48), np.sin(2 * np.pi * steps / 6) / 2
    groups = Ceemdan(groups=2).split((slow + fast)[None])[:, 0]
    np.testing.assert_allclose(groups.sum(axis=0), slow + fast, atol=1e-12)
    np.testing.assert_allclose(groups[:, 12:-12], [slow[12:-12], fast[12:-12]], atol=0.1)
