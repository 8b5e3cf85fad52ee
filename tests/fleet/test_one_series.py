"""A series has one forecast, whether it is asked for alone or with its fleet."""

from dataclasses import replace

import numpy as np
import pytest

import forecasting
from forecasting.core.backends import Serial
from forecasting.fleet.one_series import series_outlooks
from forecasting.methods.auto.kernel import DayKernel
from forecasting.methods.registry import choose
from forecasting.outlook.explanation import waterfall
from forecasting.outlook.scenario import Scenario
from forecasting.outlook.what_if import what_if
from forecasting.study.study import Study
from tests.fleet.feeders import feeders
from tests.made_up import town

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")
ASKED = {"quantiles": [0.95], "backend": "serial"}
CURVES = ["forecast", "q10", "q90", "q95"]


def with_total(table):
    return Study.of_series(forecasting.read(table, series="all")).with_total("Town")


def in_fleet(study):
    return series_outlooks(study, choose(["ridge"]), Serial())[0][0]


def assert_same_alone(study, name, method, path):
    study.save(path)
    every = forecasting.forecast(path, method, **ASKED)
    alone = forecasting.forecast(path, method, series=name, **ASKED)
    np.testing.assert_allclose(alone[CURVES], every[every.series == name][CURVES], rtol=1e-9)
    own = study.on(name).outlook(choose([method])[0], progress=False)
    assert not np.allclose(alone.forecast, own.forecast, rtol=1e-6)


@pytest.mark.parametrize("name", ["South", "Town"])
def test_a_series_alone_is_reconciled(name, tmp_path):
    assert_same_alone(with_total(feeders(total="Town")), name, "ridge", tmp_path / "a.study")


def old_and_young():
    old = town(201)
    old = replace(old, load=np.where(np.arange(201 * 24) < 200 * 24, old.load, np.nan))
    return Study.of_series({"old": old, "young": old.between(160, 201)})


@pytest.mark.slow
def test_a_young_series_alone_learns_from_the_others(tmp_path):
    assert_same_alone(old_and_young(), "young", "day-kernel", tmp_path / "a.study")


@pytest.mark.slow
def test_with_a_total_a_young_series_has_each_donor_tuned_once(monkeypatch):
    donors, tune = [], DayKernel.tuned_prior

    def counted(method, view):
        donors.append(view.load.sum())
        return tune(method, view)

    monkeypatch.setattr(DayKernel, "tuned_prior", counted)
    study = old_and_young().with_total("Both").on("young")
    (made,), _ = series_outlooks(study, choose(["day-kernel"]), Serial())
    assert len(donors) == len(set(donors)) > 0
    assert made.reconciled
    assert made.warm_starts[0].tuned["prior"]["groups"]


def test_a_what_if_and_the_explanation_start_from_the_reconciled_forecast():
    made = in_fleet(with_total(feeders(total="Town")).on("South"))
    assert np.abs(made.reconciling).max() > 0.01
    nearly_same = what_if(made, Scenario(temperature=1e-6))
    np.testing.assert_allclose(nearly_same.forecast, made.forecast, atol=1e-3)
    steps = waterfall(made, made.days[0])
    causes = steps.calendar + steps.weather + steps.recent_level + steps.reconciling
    assert steps.normal + causes == pytest.approx(made.forecast.max())


def test_a_stale_series_is_forecast_from_its_own_end_and_says_so():
    table = feeders(total="Town")
    table.loc[48 * 24 :, "East"] = np.nan
    made = in_fleet(with_total(table).on("East"))
    assert (made.origin, made.reconciled) == (48 * 24, None)
    assert "is not reconciled" in made.notices[0]
