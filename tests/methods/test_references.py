import sys
from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pytest

import forecasting
from forecasting.data.view import view_at
from forecasting.methods import chronos
from forecasting.methods.contract import Context
from tests.made_up import town


def test_vanilla_recovers_a_load_of_its_own_form():
    data = town(120)
    heat, weekday = data.factors["temperature"].values, data.timestamps.day_of_week.to_numpy()
    load = 900 + 40 * (weekday < 5) * np.sin(data.timestamps.hour.to_numpy()) + (heat - 18) ** 2
    result = forecasting.backtest(replace(data, load=load), "vanilla", days=7)
    assert result.leaderboard.MAE["vanilla"] < 1


def test_chronos_without_its_extra_gives_the_install_line(monkeypatch):
    monkeypatch.setitem(sys.modules, "chronos", None)
    assert ".[chronos]" in forecasting.backtest(town(), "chronos", days=1).failures["chronos"]


def test_chronos_is_given_the_past_and_only_the_known_future(monkeypatch):
    tasks = []

    def predict_quantiles(given, prediction_length, quantile_levels):
        tasks.extend(given)
        quantiles = np.tile([1.0, 2.0, 4.0], (prediction_length, 1))
        return [[SimpleNamespace(numpy=lambda: quantiles)]], None

    pipeline = SimpleNamespace(predict_quantiles=predict_quantiles)
    monkeypatch.setattr(chronos, "_pipeline", lambda source: pipeline)
    data = town()
    view = view_at(data, 240, 24)
    model = chronos.Chronos(context=100).fit(view, Context())
    assert (model.predict(view).tolist(), model.difficulty(view).tolist()) == ([2] * 24, [3] * 24)
    (task,) = tasks
    np.testing.assert_allclose(task["target"], data.load[140:240], rtol=1e-6)
    temperature, _day_off = task["future_covariates"].values()  # and no price
    assert temperature == pytest.approx(data.factors["temperature"].values[240:264])
