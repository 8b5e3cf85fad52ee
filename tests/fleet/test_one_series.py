"""A series has one forecast, whether it is asked for alone or with its fleet."""

from dataclasses import replace

import numpy as np
import pytest

import forecasting
from forecasting.core.backends import Serial
from forecasting.core.progress import silent
from forecasting.fleet.one_series import outlooks_in_fleet
from forecasting.methods.bands import LEVELS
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
    return outlooks_in_fleet(study, choose(["ridge"]), Serial(), silent, levels=LEVELS)[0][0]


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


@pytest.mark.slow
def test_a_young_series_alone_learns_from_the_others(tmp_path):
    old = town(201)
    old = replace(old, load=np.where(np.arange(201 * 24) < 200 * 24, old.load, np.nan))
    study = Study.of_series({"old": old, "young": old.between(160, 201)})
    assert_same_alone(study, "young", "day-kernel", tmp_path / "a.study")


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
