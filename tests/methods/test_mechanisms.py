"""Each paper's mechanism, in its everyday method, on data planted for it."""

import json
from dataclasses import replace

import numpy as np
import pytest
from scipy.signal import lfilter

from forecasting.analysis.phase_space.embedding import Shape
from forecasting.core.errors import SettingError
from forecasting.data.dataset import Factor
from forecasting.data.view import view_at
from forecasting.methods.contract import Context
from forecasting.methods.local.states import Trajectory
from forecasting.methods.registry import METHODS
from tests.made_up import town

pytestmark = pytest.mark.slow


def method(name, **changes):
    return METHODS[name].method.changed({k.replace("__", "."): v for k, v in changes.items()})


def view_on(data, day, horizon=None):
    return view_at(data, day * data.slots, horizon or data.slots)


def findings(method, data, seed=0):
    return method.fit(view_on(data, data.days - 1), Context(seed)).findings


def error(method, data, first, horizon=None):
    """The MAE of one fit over the remaining days."""
    model = method.fit(view_on(data, first, horizon), Context())
    forecasts = [model.predict(view_on(data, day, horizon)) for day in range(first, data.days)]
    return np.abs(forecasts - data.load.reshape(data.days, -1)[first:, :horizon]).mean()


def with_wind(data, effect, seed):
    """A daily factor that adds `effect` times its value to the load."""
    wind = np.random.default_rng(seed).normal(size=data.days).repeat(data.slots)
    return replace(data.with_factors({"wind": Factor(wind, True)}), load=data.load + effect * wind)


@pytest.mark.parametrize(("days", "memory"), [(120, 0), (200, 0.95), (400, 0)])
def test_the_subset_search_drops_noise_and_keeps_drivers(days, memory):
    draws = np.random.default_rng(days).normal(size=(5, days * 8))
    noise = {f"noise {n}": Factor(lfilter([1], [1, -memory], x), True) for n, x in enumerate(draws)}
    data = with_wind(town(days, 180, seed=days), 15, seed=1).with_factors(noise)
    for cluster in findings(method("idpc-mkelm", budget=12), data)["clusters"]:
        assert {"load", "wind"} <= set(cluster["selected"])
        assert {"temperature", "cooling degrees"} & set(cluster["selected"])
        assert not noise.keys() & set(cluster["selected"])


def week_regimes(seed):
    """Wind raises the load on workdays, and lowers it on days off."""
    data = town(220, 180, seed=seed)
    day_off = data.calendar.is_day_off(data.dates).repeat(data.slots)
    return with_wind(data, np.where(day_off, -30, 30), seed + 50)


def weather_regimes(seed):
    """Wind raises the load in cold spells, and lowers it in hot ones."""
    data = town(220, 180, weather=False, seed=seed)
    mild = town(220, 180, seed=seed).factors["temperature"]
    hot = (np.arange(data.days) // 11 % 2 == 1).repeat(data.slots)
    spells = replace(mild, values=(mild.values - 20) / 2 + np.where(hot, 28, 5))
    heat = 8 * np.maximum(spells.values - 18, 0) - 18 * np.maximum(mild.values - 18, 0)
    data = replace(data.with_factors({"temperature": spells}), load=data.load + heat)
    return with_wind(data, np.where(hot, -30, 30), seed + 50)


@pytest.mark.parametrize("regimes", [week_regimes, weather_regimes])
def test_clustering_helps_where_regimes_differ(regimes):
    clustered, whole = (
        sum(error(each, regimes(seed), 185) for seed in range(4))
        for each in (method("idpc-mkelm"), method("idpc-mkelm", cluster="none"))
    )
    assert clustered < 0.85 * whole


def test_the_clusters_follow_the_week_only_where_the_regimes_do():
    def shares(data):
        clusters = findings(method("idpc-mkelm", budget=12), data)["clusters"]
        return {round(cluster["days_off_share"], 1) for cluster in clusters}

    assert shares(week_regimes(1)) == {0, 1}
    assert shares(weather_regimes(1)) <= {0.2, 0.3, 0.4}


@pytest.mark.parametrize("seed", range(3))
def test_the_swarms_start_lowers_bps_training_loss(seed):
    data = town(130, 180, seed=seed)
    swarm, plain = (
        np.array(findings(method(name), data, seed)["training_loss"]) for name in ("fa-bp", "bp")
    )
    assert swarm[0] < 0.95 * plain[0]
    assert swarm.mean() < plain.mean()


def test_the_bats_improve_on_a_poor_forest():
    data, poor = town(150, 180), method("rf", learner__trees=48, learner__mtry=1)
    assert error(method("ba-rf"), data, 130) < 0.75 * error(poor, data, 130)


def crossing_paths():
    """A surge at noon, on half of the days, heralds one after midnight. By evening it is gone."""
    rng, data = np.random.default_rng(0), town(200, 180, weather=False)
    heralded = rng.random(data.days) < 0.5
    load = 1000 + rng.normal(0, 2, (data.days, data.slots))
    load[heralded, 3:5] += 100
    load[1:, 0] += 100 * heralded[:-1]
    return replace(data, load=load.ravel(), factors={}), heralded


def test_tracking_drops_false_neighbours():
    data, heralded = crossing_paths()

    def false_share(trace):
        false = []
        for day in range(170, 200):
            path = Trajectory(view_on(data, day), data.days)
            library = path.library(path.origin - 1, 1, Shape(1, 3, 20, trace))
            days = library.ends[library.neighbours(20)] // data.slots
            false += [*(heralded[days] != heralded[day - 1])]
        return np.mean(false)

    assert false_share(0) > 0.4
    assert false_share(2) < 0.25
    shape = {"delay": 3, "dimension": 3, "neighbours": 20}
    tracked, plain = (error(method("acpso-lssvr", **shape, trace=n), data, 170, 1) for n in (2, 0))
    assert tracked < 0.75 * plain


def test_the_optimiser_tunes_k_and_alpha_once_and_the_modes_follow():
    data = town(60, 180)
    untuned = method("vmd-rf", learner="knn")
    tuning = untuned.changed({"decompose.optimizer": "bat", "decompose.budget": 12})
    assert untuned.changes_from(tuning)["decompose.optimizer"] == "none"
    model = tuning.fit(view_on(data, 59), Context())
    search = model.findings["decomposition"]
    assert len(search["convergence"]) == 12
    assert search["convergence"][-1] < search["convergence"][0]
    assert len(model.findings["modes"]) == search["tuned"]["modes"]

    by_hand = untuned.changed(
        {f"decompose.{name}": value for name, value in search["tuned"].items()}
    )
    messages = set()
    context = Context(0, lambda _, message="", partial=None: messages.add(message))
    again = tuning.fit(
        view_on(data, 59), replace(context, tuned=json.loads(json.dumps(model.tuned)))
    )
    for other in (by_hand.fit(view_on(data, 59), Context()), again):
        np.testing.assert_array_equal(
            other.predict(view_on(data, 59)), model.predict(view_on(data, 59))
        )
    assert "Searching" not in messages


@pytest.mark.parametrize(
    ("name", "changes"),
    [
        ("vmd-ba-rf", {"decompose__budget": 10}),
        ("vmd-ba-rf", {"decompose__optimizer": "bat", "decompose__modes": 4}),
    ],
)
def test_a_vmd_setting_that_would_be_ignored_is_refused(name, changes):
    with pytest.raises(SettingError, match="would change nothing"):
        method(name, **changes)
