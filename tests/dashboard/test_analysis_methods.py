from dataclasses import replace

import numpy as np
import pytest

from forecasting.analysis.density_peaks import DensityPeaksSettings
from forecasting.analysis.factors import daily_factors
from forecasting.analysis.pca import PcaSettings
from forecasting.analysis.rfe import RfeSettings
from forecasting.analysis.vmd import VmdSettings
from forecasting.core.errors import HistoryError, SettingError
from forecasting.dashboard.views.analysis_methods import as_inputs, as_stage, attention_weights
from forecasting.data.view import view_at
from forecasting.methods.contract import Context
from forecasting.methods.registry import Variant
from tests.made_up import town


@pytest.mark.parametrize(
    ("stage", "settings"),
    [
        ("decompose", VmdSettings(modes=7, tau=0.1)),
        ("cluster", DensityPeaksSettings(count=4, kernel="step")),
        ("reduce", PcaSettings(share=0.5)),
        ("reduce", RfeSettings(estimator="lasso", count=2)),
    ],
)
def test_a_pages_settings_arrive_whole_in_the_method(stage, settings):
    method = Variant("mine", "rf", as_stage(stage, settings)).method
    assert getattr(method, stage).model_dump().items() >= settings.model_dump().items()


@pytest.mark.slow
def test_attention_is_shared_among_named_factors():
    weights = attention_weights(town(), range(20, 60), RfeSettings(count=30))
    assert {"load", "temperature"} <= set(weights)
    assert sum(weights.values()) == pytest.approx(1, abs=1e-4)


def test_attention_says_how_long_a_window_it_needs():
    with pytest.raises(HistoryError, match="at least"):
        attention_weights(town(), range(5), RfeSettings())


def fitted_without(data, inputs):
    changes = {"reduce": "pca", "reduce.without": "; ".join(inputs)}
    view = view_at(data, 60 * data.slots, data.slots)
    model = Variant("mine", "knn", changes).method.fit(view, Context())
    return set(model.findings["contributions"]), model.predict(view)


def test_each_factor_left_out_of_pca_takes_its_input_out_of_the_method_or_is_named():
    data = town()
    table, (every, _) = daily_factors(data, range(60), (1, 7)), fitted_without(data, [])
    named = []
    for name in table.names:
        inputs, unmatched = as_inputs(data, table, [name])
        assert every - fitted_without(data, inputs)[0] == set(inputs)
        assert len(inputs) + len(unmatched) == 1
        named += unmatched
    assert named == ["day's highest temperature", "day's lowest temperature", "day off"]


def test_a_factor_left_out_has_no_say_in_the_forecast():
    data = town()
    price = data.factors["price"]
    other = data.with_factors({"price": replace(price, values=price.values[::-1].copy())})
    assert np.allclose(fitted_without(data, ["price"])[1], fitted_without(other, ["price"])[1])
    assert not np.allclose(fitted_without(data, [])[1], fitted_without(other, [])[1])
    with pytest.raises(SettingError, match="no input"):
        fitted_without(data, fitted_without(data, [])[0])


def test_the_methods_one_temperature_goes_only_with_every_thermometer():
    data = town()
    data = data.with_factors({"airport": data.factors["temperature"]})
    table = daily_factors(data, range(60), (1, 7))
    assert as_inputs(data, table, ["airport"]) == ([], ["airport"])
    assert as_inputs(data, table, ["airport", "temperature"]) == (["temperature"], [])
