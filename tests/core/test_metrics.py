import numpy as np
import pytest

from forecasting.core import metrics

ACTUAL = np.array([100, 200, np.nan, 400.0])
FORECAST = np.array([110, 180, 999, 400.0])


def test_known_answers_leave_out_what_was_not_observed():
    assert metrics.mae(ACTUAL, FORECAST) == 10
    assert metrics.rmse(ACTUAL, FORECAST) == pytest.approx((500 / 3) ** 0.5)
    assert metrics.mape(ACTUAL, FORECAST) == pytest.approx(20 / 3)
    assert metrics.bias(ACTUAL, FORECAST) == pytest.approx(-10 / 3)
    assert metrics.pinball(ACTUAL, FORECAST, 0.9) == pytest.approx((1 + 18) / 3)
    assert metrics.coverage(ACTUAL, FORECAST - 15, FORECAST + 15) == pytest.approx(200 / 3)


def test_mape_is_withheld_near_zero():
    assert np.isnan(metrics.mape(ACTUAL - 99, FORECAST))
