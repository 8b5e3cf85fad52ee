import io

import pandas as pd
import pytest

from tests.browser.driver import Dashboard
from tests.browser.server import serving
from tests.weather_service import load_table, service  # noqa: F401

pytestmark = [pytest.mark.browser, pytest.mark.slow]


def test_from_a_load_file_alone_to_the_outlook(service, chromium, tmp_path):  # noqa: F811
    load_table().to_csv(tmp_path / "load.csv", index=False)
    with serving() as server:
        app = Dashboard(chromium, server.url)
        app.open("data")
        app.upload(tmp_path / "load.csv")
        assert "non-commercial" in app.text
        app.page.screenshot(path=tmp_path / "data.png")
        app.go("Outlook")
        assert "No weather forecast for" in app.text
        assert not service.asked
        app.page.screenshot(path=tmp_path / "before.png")

        for typed in ("Atlantis", "Austin, Texas"):
            app.page.get_by_role("textbox", name="Where is this load?").fill(typed)
            app.click("Fetch weather")
            assert bool(app.errors) == (typed == "Atlantis")
        assert "No weather forecast" not in app.text
        assert "temperature (Austin)" in [trace["name"] for trace in app.traces("outlook")]
        link = app.page.get_by_role("link", name="Weather data by Open-Meteo.com")
        assert link.get_attribute("href") == "https://open-meteo.com/"
        assert set(pd.read_csv(io.BytesIO(app.download("Forecast CSV"))).quality) == {"ok"}

        service.asked.clear()
        app.open("outlook")
        app.page.screenshot(path=tmp_path / "after.png")
        assert not service.asked
        service.fault = lambda kind: 429
        app.click("Fetch the latest weather")
        assert "too many requests" in app.page.locator("body").inner_text()
        assert "127.0.0.1" not in app.page.locator("body").inner_text()
        app.page.context.close()
