import json
import pickle
from dataclasses import replace

import numpy as np
import pytest

from forecasting.core.errors import Cancelled, SettingError
from forecasting.data.dataset import Factor
from forecasting.data.view import view_at
from forecasting.methods.contract import Context
from forecasting.methods.pipeline.everyday import EVERYDAY
from forecasting.methods.pipeline.presets import ENTRIES
from forecasting.optimizers.catalog import OPTIMIZERS
from tests.made_up import town

PRESETS = {entry.name: entry.method for entry in ENTRIES}
SYSTEMS = [entry.name for entry in ENTRIES if entry.headline]


def view_on(data, day, horizon=None):
    return view_at(data, day * data.slots, horizon or data.slots)


def errors_against_the_baseline(method, data, first):
    """The MAE of one fit over the remaining days, as a share of that with no learner."""
    model = method.fit(view_on(data, first), Context())
    views = [view_on(data, day) for day in range(first, data.days)]
    actual = data.load[first * data.slots :]
    forecast = np.concatenate([model.predict(view) for view in views])
    baseline = np.concatenate([model.rows(view).anchor[0] for view in views])
    return np.abs(forecast - actual).mean() / np.abs(baseline - actual).mean()


@pytest.mark.slow
@pytest.mark.parametrize("name", PRESETS)
def test_every_preset_improves_on_its_baseline(name):
    assert errors_against_the_baseline(PRESETS[name], town(150, 180), 130) < 0.9


@pytest.mark.slow
def test_vmd_rfe_lssvr_and_a_bee_colony_work_together():
    parts = {"decompose": "vmd", "reduce": "rfe", "learner": "lssvr", "optimizer": "abc"}
    method, data = PRESETS["rf"].changed(parts), town(150, 180)
    assert errors_against_the_baseline(method, data, 130) < 0.6
    found = method.fit(view_on(data, 130), Context()).findings
    assert [mode["group"] for mode in found["modes"]] == [0, 1, 1, 2, 2]
    for group in found["groups"]:
        assert set(group["tuned"]) == {"penalty", "width"}
        assert len(group["convergence"]) == method.budget
        assert "load" in group["selected"]


def mixes():
    """Every learner and optimiser at least once, among parts and schedules drawn from a seed."""
    random = np.random.default_rng(0)
    grids = [(1440, 1, 1, 0), (1440, 7, 1, 0), (60, 38, 24, 14), (360, 1, 1, 1), (5, 2016, 288, 0)]
    for turn, pair in enumerate(zip(EVERYDAY, random.permutation([*OPTIMIZERS]), strict=True)):
        changes = {
            "learner": pair[0],
            "optimizer": str(pair[1]),
            "decompose": str(random.choice(["none", "vmd"])),
            "cluster": str(random.choice(["none", "density-peaks"])),
            "reduce": str(random.choice(["none", "pca", "rfe", "subset"])),
        }
        yield pytest.param(changes, *grids[turn % len(grids)], id="+".join(changes.values()))


@pytest.mark.slow
@pytest.mark.parametrize(("parts", "minutes", "horizon", "stride", "short"), list(mixes()))
def test_any_mix_forecasts_and_is_refitted_from_its_tuned_values(
    parts, minutes, horizon, stride, short
):
    changes = parts | {"budget": 4}
    changes |= {"cluster.smallest": 5, "cluster.count": 2} if parts["cluster"] != "none" else {}
    changes |= {"learner.epochs": 3} if hasattr(EVERYDAY[parts["learner"]], "epochs") else {}
    method, data = PRESETS["knn"].changed(changes), town(36, minutes, offset=-1000)
    origin = 28 * data.slots - short
    view = view_at(data, origin, horizon, stride)
    model = pickle.loads(pickle.dumps(method.fit(view, Context(seed=1))))
    forecast = model.predict(view)
    assert np.abs(forecast - data.load[origin : origin + horizon]).mean() < 150

    messages = set()
    saved = json.loads(json.dumps(model.tuned))
    context = Context(1, lambda share, message="", partial=None: messages.add(message), saved)
    again = method.fit(view, context)
    np.testing.assert_array_equal(again.predict(view), forecast)
    assert json.dumps(again.findings) == json.dumps(model.findings)
    assert "Searching" not in messages


@pytest.mark.slow
@pytest.mark.parametrize("name", SYSTEMS)
def test_heat_raises_a_what_if_and_leaves_the_model_as_it_was(name):
    view = view_on(town(120, 180), 110)
    model = PRESETS[name].fit(view, Context())
    usual = model.predict(view)
    hotter = view.with_ahead({"temperature": view.ahead["temperature"] + 6})
    assert (model.predict(hotter) - usual).mean() > 20
    np.testing.assert_array_equal(model.predict(view), usual)


@pytest.mark.slow
@pytest.mark.parametrize("name", SYSTEMS)
@pytest.mark.parametrize("level", [0.0, -3.7])
def test_a_constant_load_stays_constant(name, level):
    data = town(22, 240)
    view = view_on(replace(data, load=np.full_like(data.load, level)), 21)
    np.testing.assert_allclose(PRESETS[name].fit(view, Context()).predict(view), level)


@pytest.mark.slow
def test_a_load_that_was_never_negative_is_not_forecast_so():
    data = town(60, 120, offset=-1000)
    data = replace(data, load=data.load.clip(min=0))
    model = PRESETS["mkelm"].fit(view_on(data, 50), Context())
    assert min(model.predict(view_on(data, day)).min() for day in range(50, 60)) == 0


@pytest.mark.slow
def test_the_forecast_does_not_depend_on_the_unit():
    data = town(60, 120)
    views = view_on(data, 59), view_on(replace(data, load=data.load * 1e-6), 59)
    large, small = (PRESETS["knn"].fit(view, Context()).predict(view) for view in views)
    np.testing.assert_allclose(small * 1e6, large)


@pytest.mark.slow
def test_it_tunes_once_and_refits_on_schedule():
    data, method = town(90, 180), PRESETS["mkelm"].changed({"refit": 5})
    first = method.fit(view_on(data, 80), Context())
    assert first.update(view_on(data, 84), Context()) is first
    later = first.update(view_on(data, 85), Context())
    assert later.findings["rows"] == first.findings["rows"] + 5
    assert later.findings["tuned"] == first.findings["tuned"]


@pytest.mark.slow
def test_tuned_values_from_other_settings_or_columns_are_found_afresh():
    data, method = town(60, 180), PRESETS["mkelm"].changed({"reduce": "rfe"})
    tuned = method.fit(view_on(data, 59), Context()).tuned
    past_only = replace(data.factors["temperature"], known_ahead=False)
    cases = [
        (method, view_on(data.with_factors({"temperature": past_only}), 59)),
        (method.changed({"learner": "lssvr"}), view_on(data, 59)),
        (method, view_on(town(60, 180, weather=False), 59)),
        (method, view_on(data, 50, horizon=56)),
    ]
    for other, view in cases:
        assert other.fit(view, Context(tuned=tuned)).tuned == other.fit(view, Context()).tuned


@pytest.mark.slow
def test_clusters_part_the_kinds_of_day_and_each_is_reduced_and_tuned():
    data = town(147, 180, weather=False)
    method = PRESETS["idpc-mkelm"].changed({"cluster.count": 2, "cluster.overlap": 1})
    found = method.fit(view_on(data, 147), Context()).findings
    assert len(found["clusters"]) >= 2
    assert sum(cluster["rows"] for cluster in found["clusters"]) == found["rows"] == 140
    assert len({json.dumps(c["tuned"]) for c in found["clusters"]}) == len(found["clusters"])
    assert all(cluster["subset_convergence"] for cluster in found["clusters"])


@pytest.mark.slow
def test_rfe_ranks_the_planted_driver_above_noise_and_attention_names_what_is_kept():
    noise = Factor(np.random.default_rng(1).normal(size=200 * 8), known_ahead=True)
    view = view_on(town(200, 180).with_factors({"noise": noise}), 199)
    found = PRESETS["rfe-lstm-attention"].fit(view, Context()).findings
    assert found["ranking"][0] == "cooling degrees"
    assert "noise" not in found["selected"]
    assert list(found["attention"]) == found["selected"]


@pytest.mark.slow
@pytest.mark.parametrize("name", SYSTEMS)
def test_a_fit_can_be_cancelled(name):
    def cancel(share, message="", partial=None):
        raise Cancelled

    with pytest.raises(Cancelled):
        PRESETS[name].fit(view_on(town(30, 240), 29), Context(progress=cancel))


@pytest.mark.slow
def test_a_search_that_fits_every_candidate_reports_after_each():
    shares = []
    method = PRESETS["lstm"].changed({"optimizer": "pso", "budget": 6, "learner.epochs": 1})
    method.fit(view_on(town(30, 240), 29), Context(progress=lambda share, *_: shares.append(share)))
    assert len(shares) > 6
    assert shares == sorted(shares)


@pytest.mark.parametrize(
    ("name", "path"),
    [
        ("ba-rf", "learner.trees"),
        ("ba-rf", "optimizer.iterations"),
        ("rf", "budget"),
        ("rf", "learner.most_trees"),
    ],
)
def test_a_setting_with_no_say_is_neither_offered_nor_accepted(name, path):
    assert path not in {control.path for control in PRESETS[name].controls()}
    with pytest.raises(SettingError, match="would change nothing"):
        PRESETS[name].changed({path: 10})


def test_a_learner_chosen_by_name_gets_its_everyday_settings():
    assert PRESETS["rf"].changed({"learner": "lstm"}) == PRESETS["lstm"]


def test_the_settings_lead_from_any_preset_to_any_other():
    for start in SYSTEMS:
        for goal in PRESETS.values():
            reached = PRESETS[start].changed(goal.changes_from(PRESETS[start]))
            assert list(reached.controls()) == list(goal.controls())
