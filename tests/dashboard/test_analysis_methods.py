import pytest

from forecasting.analysis.density_peaks import DensityPeaksSettings
from forecasting.analysis.pca import PcaSettings
from forecasting.analysis.rfe import RfeSettings
from forecasting.analysis.vmd import VmdSettings
from forecasting.core.errors import HistoryError
from forecasting.dashboard.views.analysis_methods import as_stage, attention_weights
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
