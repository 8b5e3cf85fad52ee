import io
import re

import pandas as pd
import pytest

from forecasting.study.study import Study
from tests.made_up import town
from tests.mornings import morning, rows

pytestmark = [pytest.mark.browser, pytest.mark.slow]

TOWN = town(80)


def test_an_operators_morning(app, new_user, tmp_path):
    yesterday = Study(morning(TOWN, 70), limit=1275)
    yesterday.with_outlook(yesterday.outlook()).save(tmp_path / "town.study")
    (tmp_path / "cut.study").write_bytes((tmp_path / "town.study").read_bytes()[:900])
    rows(TOWN, 70, "load").to_csv(tmp_path / "load.csv", index=False)
    rows(TOWN, 71, "temperature").to_csv(tmp_path / "weather.csv", index=False)

    app.open("studies")
    app.upload(tmp_path / "cut.study", key="open")
    assert app.errors == ["cut.study is damaged, or is not a Loadscope study."]
    app.upload(tmp_path / "town.study", key="open")
    app.upload(tmp_path / "load.csv", tmp_path / "weather.csv", key="new-rows")
    assert "Added 24 load values" in app.text
    assert "Over 1 day, auto was off by" in app.sentence("track-record")

    app.go("Outlook")
    peak = re.search(r"highest load, ([\d,]+) MW, on Tue 11 May", app.sentence("outlook"))
    assert float(peak[1].replace(",", "")) == pytest.approx(
        TOWN.load[71 * 24 :][:24].max(), rel=0.03
    )
    assert "passing 1,275 MW" in app.sentence("limit")

    app.go("What-if")
    app.click("Keep this scenario")
    app.click("Keep")
    app.page.keyboard.press("Escape")
    app.click("Added load")
    app.slide("what_if.demand_response", +5)
    app.page.reload()
    app.idle()
    compared = pd.read_csv(io.BytesIO(app.download("CSV", "comparison")))
    base, hot, relieved = compared["energy"]
    assert list(compared.scenario) == ["Base", "'+3 °C", "'+3 °C, demand response"]
    assert base < relieved < hot

    report = tmp_path / "report.html"
    report.write_bytes(app.download("Report"))
    assert not app.errors
    app.go("Studies")
    saved = Study.from_bytes(app.download("Save study"), "saved.study")
    assert (len(saved.bulletins), [s.name for s in saved.scenarios]) == (2, ["+3 °C"])

    app.page.context.set_offline(True)
    app.page.goto(report.as_uri())
    app.page.locator(".js-plotly-plot .main-svg").last.wait_for()
    assert saved.data.digest in app.page.inner_text("body")
    assert app.page.locator(".js-plotly-plot").count() == app.page.locator("figure").count()

    stranger = new_user()
    stranger.open("studies")
    assert "Town" not in stranger.text
