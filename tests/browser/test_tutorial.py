"""The steps of docs/tutorial.md in the dashboard, but for Compare, which has its own tests."""

import pytest

from tests.own_files import write_own_files

pytestmark = [pytest.mark.browser, pytest.mark.slow]


def test_the_tutorial_leads_from_a_file_to_a_scored_forecast(app, tmp_path):
    write_own_files(tmp_path)
    app.open("data")
    app.upload(tmp_path / "load.csv")
    assert "Started the study “load”" in app.text
    app.choose("data-unit", "MW")
    app.choose("data-timezone", "Australia/Melbourne")

    app.go("Outlook")
    limit = app.control("outlook.limit").get_by_role("spinbutton")
    limit.fill("4500")
    limit.blur()
    app.page.get_by_text("4,500 MW").first.wait_for()
    app.idle()
    app.click("Issue")

    app.go("What-if")
    assert "+3" in app.text

    app.go("Data")
    app.upload(tmp_path / "meter.csv", tmp_path / "weather.csv")
    app.go("Outlook")
    assert "No forecast of" not in app.text
    app.click("Issue")
    app.go("Studies")
    assert app.control("table-scores").count() == 1
    assert not app.errors
