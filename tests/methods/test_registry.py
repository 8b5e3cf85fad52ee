"""One set of checks, run on every registered method."""

import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest

from forecasting.core.errors import HistoryError, SettingError
from forecasting.data.view import view_at
from forecasting.methods.contract import Context
from forecasting.methods.registry import METHODS, Variant, choose
from forecasting.methods.run import run_method
from forecasting.methods.schedule import schedule_for
from forecasting.plugins.checks import assert_copes_with_net_load, assert_keeps_constant
from forecasting.plugins.leaks import TRIALS, assert_blind_to_the_future
from tests.made_up import town
from tests.methods.every_method import EVERY_METHOD, skip_if_missing
from tests.methods.leak_check import shortened


def run_at(name, data, origin, horizon="24h", slot=None, context=None):
    schedule = schedule_for(data.step, horizon, slot)
    (run,) = run_method(METHODS[name].method, data, schedule, origin, origin, context or Context())
    return run


@pytest.mark.parametrize("name", EVERY_METHOD)
@pytest.mark.parametrize("trial", TRIALS)
def test_scrambling_the_future_changes_neither_forecast_nor_band(name, trial):
    assert_blind_to_the_future(shortened(name), TRIALS[trial])


@pytest.mark.parametrize("name", EVERY_METHOD)
def test_four_weeks_of_net_load_without_weather_are_enough(name):
    assert_copes_with_net_load(METHODS[name].method)


@pytest.mark.parametrize("name", EVERY_METHOD)
@pytest.mark.parametrize(("minutes", "horizon"), [(1440, "7d"), (360, "1step")])
def test_a_constant_load_is_forecast_at_any_step_and_horizon(name, minutes, horizon):
    assert_keeps_constant(METHODS[name].method, minutes, horizon)


@pytest.mark.parametrize(
    "name", [pytest.param(name, marks=skip_if_missing(name)) for name in METHODS]
)
def test_too_little_history_says_how_much_is_needed(name):
    with pytest.raises(HistoryError, match=r"Needs \d+ days .* has 2\."):
        run_at(name, town(3), 48)


@pytest.mark.parametrize("trial", TRIALS)
@pytest.mark.parametrize("column", ["load", "price", "temperature"])
def test_the_leak_check_catches_a_peek_at_one_step(monkeypatch, trial, column):
    def leaky_view(data, origin, *schedule):
        view = view_at(data, origin, *schedule)
        values = data.load if column == "load" else data.factors[column].values
        first_hidden = len(view.load if column == "load" else view.factors[column].values)
        return replace(view, load=view.load + np.nan_to_num(values[first_hidden]))

    monkeypatch.setattr("forecasting.methods.run.view_at", leaky_view)
    with pytest.raises(AssertionError, match="changes with data from after its origin"):
        assert_blind_to_the_future(shortened("yesterday"), TRIALS[trial])


def test_the_registry_holds_the_public_names():
    assert {"yesterday", "last-week", "vanilla", "ridge", "boosting", "day-kernel"} < set(METHODS)
    assert sum(entry.family.startswith("Paper") for entry in METHODS.values()) == 20
    assert {name for name, entry in METHODS.items() if entry.headline} == {
        *("auto", "idpc-mkelm", "fa-bp", "vmd-ba-rf", "acpso-lssvr", "rfe-lstm-attention")
    }


def test_variants_are_named_and_take_their_own_settings():
    chosen = choose(["RF", "k7=vmd-rf"], {"k7.decompose.modes": "7"})
    assert chosen == [Variant("rf", "rf"), Variant("k7", "vmd-rf", {"decompose.modes": "7"})]
    assert chosen[1].method.decompose.modes == 7
    with pytest.raises(SettingError, match="no method 'prophet'"):
        choose("prophet")


@pytest.mark.slow
def test_listing_the_methods_loads_no_heavy_library():
    script = "import sys, forecasting.methods.registry; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert not {"torch", "sklearn", "numba", "streamlit"} & set(loaded)
