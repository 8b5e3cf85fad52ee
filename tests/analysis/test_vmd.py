import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from vmdpy import VMD

from forecasting.analysis import vmd as module
from forecasting.analysis.vmd import VmdSettings, trailing_groups, vmd
from forecasting.core.errors import DataError, SettingError
from tests.made_up import town

TIME = np.arange(1, 1001) / 1000
TONES = np.array([np.cos(2 * np.pi * hz * TIME) / a for hz, a in [(2, 1), (24, 4), (288, 16)]])
LOAD = town(days=14).load


def test_three_tones_are_separated():
    signal = TONES.sum(axis=0)
    found = vmd(signal, 3)
    assert found.converged
    assert found.frequencies * 1000 == pytest.approx([2, 24, 288], abs=0.1)
    for mode, tone in zip(found.modes, TONES, strict=True):
        assert np.corrcoef(mode, tone)[0, 1] > 0.99
    assert np.linalg.norm(found.residual) < 0.01 * np.linalg.norm(signal)


@pytest.mark.parametrize(("modes", "alpha", "tau"), [(5, 2000, 0), (3, 300, 0), (4, 2000, 0.3)])
def test_equals_vmdpy_after_the_same_passes(modes, alpha, tau):
    theirs, _, history = VMD(LOAD, alpha, tau, modes, False, 1, 1e-7)
    ours = vmd(LOAD, modes, alpha, tau=tau, tolerance=0, iterations=len(history) - 1)
    order = np.argsort(history[-1])
    assert ours.frequencies == pytest.approx(history[-1, order], abs=1e-9)
    # vmdpy fills the Nyquist bin, which should be empty, from its neighbour.
    assert np.abs(ours.modes - theirs[order]).max() < 1e-4 * LOAD.max()


@given(st.integers(2, 101), st.integers(1, 12), st.sampled_from([1e-200, -3, 1e200]))
def test_any_length_is_kept_and_modes_scale_with_the_signal(length, modes, scale):
    plain, scaled = vmd(LOAD[:length], modes), vmd(LOAD[:length] * scale, modes)
    assert plain.modes.shape == (modes, length)
    assert (np.diff(plain.frequencies) >= 0).all()
    assert scaled.modes / scale == pytest.approx(plain.modes, abs=1e-3)


@pytest.mark.parametrize("level", [0, 7.3])
def test_a_constant_is_its_own_first_mode(level):
    found = vmd(np.full(51, level))
    assert found.converged
    assert found.modes[0] == pytest.approx(level)
    assert found.modes[1:] == pytest.approx(0)


def test_stopping_early_is_reported_and_gives_the_latest_pass():
    found = vmd(LOAD, iterations=1)
    assert (found.iterations, found.converged) == (1, False)
    assert found.modes[0].mean() == pytest.approx(LOAD.mean())


def test_dual_ascent_shrinks_the_residual():
    signal = TONES.sum(axis=0)
    assert vmd(signal, 3, tau=1).residual.std() < 0.5 * vmd(signal, 3).residual.std()


@pytest.mark.parametrize("signal", [[], [1], [[1, 2], [3, 4]], [1, np.nan, 2], ["a", "b"]])
def test_a_bad_signal_is_refused(signal):
    with pytest.raises(DataError):
        vmd(signal)


@pytest.mark.parametrize("options", [{"modes": 0}, {"modes": 2.5}, {"alpha": -1}, {"tau": 5}])
def test_bad_options_are_refused(options):
    with pytest.raises(SettingError):
        vmd(LOAD, **options)


def test_default_groups_are_the_papers():
    found = vmd(LOAD)
    one, two, three, four, five = found.modes
    expected = np.array([one, two + three, four + five + found.residual])
    assert found.grouped(VmdSettings().membership) == pytest.approx(expected)


@given(st.integers(1, 12), st.integers(1, 12))
def test_every_group_has_a_mode(modes, groups):
    membership = VmdSettings(modes=modes, groups=groups).membership
    assert len(membership) == modes
    assert list(dict.fromkeys(membership)) == list(range(min(modes, groups)))


def test_trailing_windows_match_single_runs_and_ignore_the_future(monkeypatch):
    monkeypatch.setattr(module, "BATCH_VALUES", 200)
    origins, settings = np.array([96, 120, 121, 200, 240]), VmdSettings()
    blanked = np.where(np.arange(len(LOAD)) < 240, LOAD, np.nan)
    groups = trailing_groups(blanked, origins, settings, window=96, keep=30)
    for origin, found in zip(origins, groups, strict=True):
        single = vmd(LOAD[origin - 96 : origin]).grouped(settings.membership)
        assert found == pytest.approx(single[:, -30:])
        assert found.sum(axis=0) == pytest.approx(LOAD[origin - 30 : origin])


def test_a_window_cannot_wrap_round_to_the_future():
    with pytest.raises(ValueError, match="whole window"):
        trailing_groups(LOAD, np.array([50]), VmdSettings(), window=96, keep=1)
