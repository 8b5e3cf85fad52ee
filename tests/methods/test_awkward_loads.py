"""No forecast or band may be one that an operator would laugh at."""

import numpy as np
import pytest

import forecasting
from forecasting.data.view import view_at
from forecasting.methods.limits import plausible
from forecasting.methods.registry import METHODS, NAIVE, Variant
from forecasting.outlook.outlook import outlook
from forecasting.outlook.scenario import Scenario
from forecasting.outlook.what_if import what_if
from tests import awkward_loads as loads
from tests.awkward_loads import KINDS, awkward, coarser, hourly
from tests.made_up import town
from tests.methods.every_method import EVERY_METHOD

QUICK = ("auto", "ridge", *NAIVE)


def outlook_of(name, data):
    return outlook(data, Variant(name, name))


def assert_sane(result):
    low, high = result.data.load.min(), result.data.load.max()
    margin = (high - low) / 5 + 1e-9
    assert low - margin <= result.forecast.min() <= result.forecast.max() <= high + margin
    for outcome in (result, what_if(result, Scenario(day="holiday", growth=-30))):
        (q10, q90), paths = outcome.quantiles(), outcome.days[0].paths
        assert (q10 < q90).all()
        assert np.abs(paths).max() < 4 * max(high, -low)
        assert low < 0 or min(q10.min(), outcome.forecast.min(), paths.min()) > -1e-9


@pytest.mark.parametrize("name", QUICK)
@pytest.mark.parametrize("kind", KINDS)
def test_the_everyday_methods_are_sane_on_every_awkward_load(name, kind):
    assert_sane(outlook_of(name, awkward(kind, days=23)))


@pytest.mark.parametrize("name", EVERY_METHOD)
def test_every_method_is_sane_on_an_awkward_load(name):
    """One load each, as all pass through the same limits and some are slow."""
    seed = list(METHODS).index(name)
    assert_sane(outlook_of(name, coarser(awkward(KINDS[seed % len(KINDS)], seed), 4)))


def test_a_wild_forecast_is_held_near_the_record_unless_the_weather_passes_its_own():
    data = town(30)
    view = view_at(data, 29 * 24, 24).with_ahead({"temperature": np.full(24, 20.0)})
    wild, top = np.array([-1e6, 1e6]), view.load.max() + np.ptp(view.load) / 5
    assert plausible(view, wild)[1] == pytest.approx(top)
    low, high = plausible(view.with_ahead({"temperature": np.full(24, 60.0)}), wild)
    assert (low, high > 1.5 * top) == (0, True)


@pytest.mark.parametrize("name", ["auto", "ridge"])
@pytest.mark.parametrize("days", [30, 59])
def test_a_late_evening_does_not_scale_the_next_day(name, days):
    result = outlook_of(name, awkward(loads.overtime, days, days))
    assert result.forecast[7:19].mean() == pytest.approx(600, rel=0.07)
    assert result.forecast[:7].max() < 70
    assert result.days[0].chance_above(750) < 0.1


def test_a_new_night_shift_is_learnt_sooner_than_last_week_shows_it():
    errors = forecasting.backtest(awkward(loads.night_shift, days=58), days=9).leaderboard.MAE
    assert errors["auto"] < 0.7 * errors["last-week"]


@pytest.mark.slow
def test_a_new_night_shift_is_kept_whichever_day_the_models_are_fitted_again():
    data = awkward(loads.night_shift, days=58)
    tables = [
        forecasting.backtest(data, "auto", days=days).table.tail(5 * 24) for days in range(5, 17)
    ]
    errors = [(table.forecast - table.actual).abs().mean() for table in tables]
    assert max(errors) < 1.5 * min(errors)


def test_a_pump_that_has_started_gets_a_band_no_narrower_than_its_noise():
    result = outlook_of("auto", awkward(loads.long_zeros, days=90))
    assert_sane(result)
    assert np.ptp(result.quantiles(), axis=0).mean() > 5


def test_a_pump_that_started_this_week_keeps_running_on_its_first_saturday():
    load = np.random.default_rng(0).normal(80, 4, (47, 24))
    load[:43] = 0
    assert outlook_of("auto", hourly(load)).forecast.mean() == pytest.approx(80, rel=0.1)


@pytest.mark.parametrize("factor", [0.15, 2.5])
def test_a_new_level_is_covered_on_its_first_day_and_followed_from_its_second(factor):
    def after(hours):
        load = loads.feeder(np.random.default_rng(0), 60).ravel()
        load[-hours:] *= factor
        return outlook_of("auto", hourly(load)).days[0].peak

    unsure, sure = after(14), after(38)
    assert unsure.low < 26 * min(factor, 1) * 1.1
    assert unsure.high > 26 * max(factor, 1) * 0.9
    assert sure.value == pytest.approx(26 * factor, rel=0.3)


def test_a_shutdown_is_covered_at_once_and_then_believed():
    load = loads.feeder(np.random.default_rng(0), 60)
    load[48:] = 0
    unsure = outlook_of("auto", hourly(load[:49])).days[0].peak
    assert (unsure.low < 1e-9, unsure.high > 25) == (True, True)
    for days in (52, 60):
        assert outlook_of("auto", hourly(load[:days])).forecast.max() < 1


def test_a_new_level_is_still_followed_once_the_models_take_over():
    load = loads.feeder(np.random.default_rng(1), 114)
    load[100:] *= 2.5
    errors = forecasting.backtest(hourly(load), days=12).leaderboard.MAE
    assert errors["auto"] < 0.08 * 50


def test_expected_energy_and_peak_and_their_chances_are_unbiased_on_spiky_load():
    truth = loads.spikes(np.random.default_rng(99), 5000)
    peaks = truth.max(axis=1)
    days = [outlook_of("auto", awkward(loads.spikes, seed, 70)).days[0] for seed in range(12)]
    found = [
        (day.energy.expected, day.peak.expected, day.chance_above(np.median(peaks))) for day in days
    ]
    wanted = (24 * truth.mean(), peaks.mean(), 0.5)
    np.testing.assert_allclose(np.mean(found, axis=0), wanted, rtol=0.15)
    assert all(day.energy.value < 0.8 * day.energy.expected for day in days)


def test_idle_hours_and_days_do_not_dilute_a_depots_chances():
    peaks = loads.depot(np.random.default_rng(99), 7000).max(axis=1)
    limits = (210, 250, 290)
    days = [outlook_of("auto", awkward(loads.depot, seed, 72)).days[0] for seed in range(8)]
    stated = np.mean([[day.chance_above(limit) for limit in limits] for day in days], axis=0)
    np.testing.assert_allclose(stated, [np.mean(peaks[peaks > 0] > x) for x in limits], atol=0.2)


def test_paths_respect_a_base_load():
    rng = np.random.default_rng(0)
    sun = np.sin(np.pi * (np.arange(24) - 6) / 12).clip(0) * rng.random((60, 24)) ** 3
    day = outlook_of("auto", hourly(-15 + 30 * sun + rng.normal(0, 0.05, sun.shape))).days[0]
    assert day.minimum.low > -15.5
