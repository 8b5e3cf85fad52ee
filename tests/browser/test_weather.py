import io

import pandas as pd
import pytest

from forecasting.study.study import Study
from tests.forecast_weather import with_forecasts
from tests.made_up import town

pytestmark = [pytest.mark.browser, pytest.mark.slow]


def test_compare_shows_what_the_weather_forecast_costs_and_why_a_day_was_missed(app, tmp_path):
    Study(with_forecasts(town(80), 30, error=3)).save(tmp_path / "town.study")
    app.open("studies")
    app.upload(tmp_path / "town.study", key="upload")
    app.open("compare?compare.methods=ridge&compare.view=Weather")
    (row,) = pd.read_csv(io.BytesIO(app.download("CSV", "weathers"))).to_dict("records")
    assert row["MAE, forecast weather (MW)"] > 1.5 * row["MAE, observed weather (MW)"]

    app.choose("compare.view", "Day by day")
    app.click("Why was that day missed?")
    day = pd.read_csv(io.BytesIO(app.download("CSV", "miss")))
    rest = day.error - day["from the weather forecast"]
    assert rest.abs().mean() < day.error.abs().mean() / 2
    assert "With the weather that came" in app.sentence("miss")
    assert not app.errors
