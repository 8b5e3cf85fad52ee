import json
import pickle
from dataclasses import replace

import numpy as np
import pytest

from forecasting.analysis.phase_space.embedding import Shape
from forecasting.core.errors import SettingError
from forecasting.core.metrics import mae
from forecasting.data.view import view_at
from forecasting.methods.contract import Context
from forecasting.methods.local import model as local
from forecasting.methods.local.presets import ENTRIES
from forecasting.methods.local.states import Trajectory
from forecasting.optimizers.catalog import OPTIMIZERS
from tests.made_up import town

PRESETS = {entry.name: entry.method for entry in ENTRIES}
SYSTEM = PRESETS["acpso-lssvr"]
BY_HAND = local.LocalMethod(delay=4, dimension=3, neighbours=20)
TOWN = town(70)
VIEW = view_at(TOWN, 60 * 24, 24)


def forecast(method, view=VIEW):
    return method.fit(view, Context()).predict(view)


@pytest.mark.parametrize("name", ["acpso-lssvr", pytest.param("acpso-svr", marks=pytest.mark.slow)])
def test_it_has_under_half_the_error_of_last_week(name):
    model = PRESETS[name].fit(VIEW, Context())
    issued = [model.predict(view_at(TOWN, day * 24, 24)) for day in range(60, 70)]
    actual, last_week = TOWN.load[60 * 24 :], TOWN.load[53 * 24 : 63 * 24]
    assert mae(actual, np.concatenate(issued)) < mae(actual, last_week) / 2


@pytest.mark.parametrize(
    ("minutes", "slot", "horizon"),
    [(1, 601, 1), (1, 0, 90), (10, 61, 227), (45, 3, 32), (60, 10, 182), (360, 1, 7), (1440, 0, 7)],
)
def test_any_step_issue_time_and_horizon_on_the_least_history(minutes, slot, horizon):
    data = town(24, minutes, weather=False)
    origin = SYSTEM.days_needed() * data.slots + slot
    issued = forecast(SYSTEM, view_at(data, origin, horizon))
    assert issued.shape == (horizon,)
    assert mae(data.load[origin : origin + horizon], issued) < 100


@pytest.mark.parametrize("minutes", [60, 1440])
def test_the_largest_settings_are_cut_down_to_a_short_history(minutes):
    data = town(16, minutes)
    largest = SYSTEM.changed({"delay": 168, "dimension": 10, "neighbours": 200, "trace": 6})
    issued = forecast(largest, view_at(data, 14 * data.slots, data.slots))
    assert mae(data.load[14 * data.slots : 15 * data.slots], issued) < 150


@pytest.mark.parametrize("level", [0.0, -0.1, 7e8])
def test_constant_load_stays_constant(level):
    flat = replace(VIEW, load=np.full(VIEW.origin, level))
    np.testing.assert_allclose(forecast(SYSTEM, flat), level)


def test_the_forecast_follows_the_loads_unit_and_zero():
    moved = replace(VIEW, load=(VIEW.load - 1000) / 500)
    np.testing.assert_allclose(forecast(BY_HAND, moved) * 500 + 1000, forecast(BY_HAND))


def test_a_hotter_day_draws_more():
    model = SYSTEM.fit(VIEW, Context())
    mild, hot = (VIEW.with_ahead({"temperature": np.full(24, t)}) for t in (20.0, 24.0))
    assert model.predict(hot).mean() - model.predict(mild).mean() == pytest.approx(4 * 18, rel=0.5)


def test_filled_values_are_not_learnt_from():
    trusted = np.ones(VIEW.origin, bool)
    trusted[50 * 24 + 1] = False
    path = Trajectory(replace(VIEW, trusted=trusted), 730)
    ends = path.library(path.origin, 1, Shape(4, 3, 20, 2)).ends
    assert 50 * 24 not in ends
    assert {49 * 24, 51 * 24} <= set(ends)


def test_days_before_the_window_do_not_count(monkeypatch):
    monkeypatch.setattr(local, "WINDOW_DAYS", 40)
    load = VIEW.load.copy()
    load[: 20 * 24] = 0
    np.testing.assert_array_equal(forecast(SYSTEM, replace(VIEW, load=load)), forecast(SYSTEM))


def test_a_model_survives_pickling_and_refits_from_json_without_tuning(monkeypatch):
    model = SYSTEM.fit(VIEW, Context())
    findings = json.loads(json.dumps(model.findings, allow_nan=False))
    assert len(findings["convergence"]) == 160
    monkeypatch.delattr(local, "minimize")
    again = SYSTEM.fit(VIEW, Context(tuned=json.loads(json.dumps(model.tuned))))
    for other in (again, pickle.loads(pickle.dumps(model))):
        np.testing.assert_array_equal(other.predict(VIEW), model.predict(VIEW))


@pytest.mark.parametrize("kind", OPTIMIZERS)
def test_any_optimizer_tunes_it(kind):
    changes = {"optimizer": kind, "optimizer.population": 6, "optimizer.iterations": 3}
    findings = BY_HAND.changed(changes).fit(VIEW, Context()).findings
    assert findings["convergence"][-1] <= findings["convergence"][0]
    assert findings["tuned"] != BY_HAND.fit(VIEW, Context()).findings["tuned"]


@pytest.mark.parametrize(
    "change",
    [{"delay": 6}, {"dimension": 1}, {"neighbours": 1}, {"trace": 0}, {"learner.width": 1}],
)
def test_a_setting_changes_the_forecast(change):
    assert np.abs(forecast(BY_HAND.changed(change)) - forecast(BY_HAND)).max() > 0.1


def test_values_tuned_for_other_settings_are_not_reused():
    kept = Context(tuned=BY_HAND.fit(VIEW, Context()).tuned)
    assert BY_HAND.changed({"dimension": 7}).fit(VIEW, kept).findings["dimension"] == 7


def test_a_setting_that_the_optimizer_would_overwrite_is_refused():
    with pytest.raises(SettingError, match="would change nothing"):
        SYSTEM.changed({"learner.width": 3})
    assert SYSTEM.changed({"learner.width": 3, "optimizer": "none"}).learner.width == 3
