import numpy as np
import pytest

from forecasting.data.samples import load_sample

pytestmark = [pytest.mark.browser, pytest.mark.slow]


def test_home_shows_a_true_forecast_with_no_click_and_then_a_better_one(app):
    app.open()
    curves = {}
    for trace in app.traces("home"):
        curves.setdefault(trace["name"], []).append(np.array(trace["y"]))
    data = load_sample("victoria")
    (actual,), (last_week,), (tested, ahead) = (curves[n] for n in ("Actual", "last-week", "auto"))
    np.testing.assert_allclose(actual, data.load[data.end - len(actual) : data.end])
    assert np.abs(tested - actual).mean() < np.abs(last_week - actual).mean()
    assert f"{ahead.max():,.0f} MW" in app.sentence("home")
    app.click("Load your data")
    assert app.page.url.endswith("/data")
    assert not app.errors
