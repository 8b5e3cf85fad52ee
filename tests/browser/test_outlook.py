import io
import re

import pandas as pd
import pytest

pytestmark = [pytest.mark.browser, pytest.mark.slow]


def test_the_outlook_opens_with_a_result_and_takes_typed_weather(app):
    app.open("outlook?outlook.method=ridge&outlook.horizon=2d&outlook.limit=100")
    assert "No forecast of temperature for Thu 01 Jan" in app.text
    assert "over 99%" in app.sentence("limit")
    assert sum(app.traces("peak-hour")[0]["y"]) == pytest.approx(100)
    before = pd.read_csv(io.BytesIO(app.download("Forecast CSV")))

    app.choose("outlook.view", "Why this forecast")
    *steps, total = app.traces("waterfall")[0]["y"]
    assert sum(steps) == pytest.approx(total) == before.forecast[:48].max()

    app.choose("outlook.view", "Weather and new load")
    grid = app.page.get_by_test_id("stDataFrame").first
    grid.scroll_into_view_if_needed()
    grid.click(position={"x": grid.bounding_box()["width"] - 40, "y": 50})
    for key in ["Enter", "4", "0", "Enter", "Enter", "2", "5", "Enter"]:
        app.page.keyboard.press(key)
        app.page.wait_for_timeout(250)
    app.idle()
    app.click("Use this weather")
    assert not re.search("No forecast of", app.text)
    after = pd.read_csv(io.BytesIO(app.download("Forecast CSV")))
    assert after.forecast[48:].max() > before.forecast[48:].max() + 500
    assert not app.errors


def test_a_floor_is_saved_and_shows_its_chance_and_hours_on_both_pages(app):
    app.open("outlook?outlook.method=last-week")
    box = app.control("outlook.floor").get_by_role("spinbutton")
    box.fill("9000")
    box.blur()
    app.control("chart-floor").wait_for()
    app.idle()
    assert "falling below 9,000 MW is over 99%" in app.sentence("floor")
    assert "Expect 24.0 hours" in app.sentence("floor-hours")
    app.go("What-if")
    assert app.traces("scenarios")[-1]["y"] == [9000, 9000]
    assert not app.errors
