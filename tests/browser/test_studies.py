import io
import re
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from forecasting.cli import main
from forecasting.study.file import from_bytes
from forecasting.study.study import Study
from tests.browser.driver import Dashboard
from tests.browser.server import STREAMLIT_RUN, serving
from tests.mornings import morning, rows
from tests.study.steps import TOWN, history

pytestmark = [pytest.mark.browser, pytest.mark.slow]

QUICK = "outlook?outlook.method=last-week"


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    history(weather_days=0).to_csv("north.csv", index=False)
    history(72, weather_days=0).to_csv("full export.csv", index=False)
    rows(TOWN, 70, "load", "temperature").to_csv("load.csv", index=False)
    rows(TOWN, 71, "temperature").to_csv("weather.csv", index=False)
    rows(TOWN, 101, "load").to_csv("typo.csv", index=False)


def drop(app, *names):
    app.upload(*map(Path, names), key="upload")


def open_study(app):
    return app.control("source").get_by_role("combobox").input_value()


def downloaded(app):
    return from_bytes(app.download("Download"), "downloaded.study")


def set_limit(app, limit):
    app.control("outlook.limit").get_by_role("spinbutton").fill(str(limit))
    app.page.keyboard.press("Enter")
    app.page.wait_for_timeout(300)
    app.idle()


def test_an_operators_morning(app, new_user, tmp_path):
    yesterday = Study(morning(TOWN, 70), limit=1275)
    yesterday.with_outlook(yesterday.outlook()).save("town.study")
    Path("cut.study").write_bytes(Path("town.study").read_bytes()[:9000])

    app.open("studies")
    drop(app, "cut.study")
    assert app.errors[0].endswith("cut.study is damaged, or is not a Loadscope study.")
    drop(app, "town.study")
    drop(app, "load.csv", "weather.csv")
    assert "Added 24 load values" in app.text
    assert "Over 1 day, auto had an MAE of" in app.sentence("track-record")
    app.control("missed").scroll_into_view_if_needed()  # a scroll would close the open menu
    app.idle()
    app.control("missed").get_by_role("combobox").click()
    app.page.get_by_role("option").first.click()
    app.idle()
    assert app.sentence("miss").startswith("On Mon 10 May 2021 the MAE was")

    app.go("Outlook")
    peak = re.search(r"highest load, ([\d,]+) MW, on Tue 11 May", app.sentence("outlook"))
    assert float(peak[1].replace(",", "")) == pytest.approx(
        TOWN.load[71 * 24 :][:24].max(), rel=0.03
    )
    assert "exceeding 1,275 MW" in app.sentence("limit")
    assert "Not issued yet" in app.text
    app.click("Edit and issue")
    app.control("edit.load").get_by_role("spinbutton").fill("40")
    app.page.get_by_label("Reason").fill("a **late** match")
    app.click("Issue with this edit")
    app.page.keyboard.press("Escape")
    assert "with an edit: a **late** match" in app.text
    shown = pd.read_csv(io.BytesIO(app.download("Forecast CSV")))
    assert shown.manual_edit.sum() == 3 * 40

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
    saved, address = downloaded(app), app.page.url
    assert (len(saved.issued), [s.name for s in saved.scenarios]) == (2, ["+3 °C"])
    np.testing.assert_allclose(saved.issued[-1].forecast, shown.model)
    np.testing.assert_allclose(saved.outlook().forecast, shown.model)

    app.page.context.set_offline(True)
    app.page.goto(report.as_uri())
    app.page.locator(".js-plotly-plot .main-svg").last.wait_for()
    assert saved.data.digest in app.page.inner_text("body")
    assert app.page.locator(".js-plotly-plot").count() == app.page.locator("figure").count()

    stranger = new_user()
    stranger.open(address.rpartition("/")[2])
    assert "Town" not in stranger.text
    assert "another browser made it" in stranger.page.inner_text("body")


def test_an_upload_and_a_changed_sample_are_studies_of_their_own(app):
    app.open("data")
    drop(app, "north.csv")
    drop(app, "load.csv")
    app.choose("data-unit", "kW")
    app.choose("source", "Sample: Victoria, Australia")
    app.click("Exclude")
    assert open_study(app) == "Victoria, Australia (copy)"
    assert "The load is excluded" in app.text
    app.choose("source", "Sample: Victoria, Australia")
    assert "The load is excluded" not in app.text
    app.choose("source", "north")
    assert "in kW" in app.text and "to 2021-05-10 23:00" in app.text

    drop(app, "typo.csv")
    assert "Is a date mistyped?" in app.text
    app.click("The rows are right: add them")
    assert "to 2021-06-10 23:00" in app.text
    app.click("Undo")
    assert "to 2021-05-10 23:00" in app.text

    drop(app, "full export.csv")
    assert "Add full export.csv to “north”, or start a new study?" in app.text
    app.click("Add to this study")
    assert "in kW" in app.text and "to 2021-05-11 23:00" in app.text

    app.go("Studies")
    app.click("Copy")
    app.click("Rename")
    app.page.get_by_label("Name", exact=True).fill("<b>South</b> *1*")
    app.click("Save the name")
    app.page.keyboard.press("Escape")
    assert (open_study(app), downloaded(app).data.unit) == ("<b>South</b> *1*", "kW")
    app.click("Delete")
    app.click("Delete for ever")
    assert open_study(app) == "north"
    assert not app.errors


def test_the_last_choice_holds_and_looking_issues_nothing(app):
    app.open("data")
    drop(app, "north.csv")
    app.open(QUICK)
    assert "Chance of exceeding" not in app.text
    app.choose("outlook.method", "yesterday")
    set_limit(app, 9000)
    for hour in ("06:00", "22:00"):
        app.choose("outlook.issued", hour)
    app.go("What-if")
    set_limit(app, 9500)
    app.choose("source", "Sample: Synthetic city", jobs=False)
    app.choose("source", "north")
    app.go("Studies")
    app.page.reload()
    app.idle()
    saved = downloaded(app)
    assert (saved.limit, saved.variant.name, saved.issued) == (9500, "yesterday", ())


def test_work_outlasts_a_restart_and_is_shared_with_the_shell(chromium, tmp_path):
    folder, log = tmp_path / "studies", tmp_path / "log"
    with serving(studies=folder) as first:
        app = Dashboard(chromium, first.url)
        app.open("data")
        drop(app, "north.csv")
        app.open(
            "compare?compare.methods=knn&compare.days=3&compare.view=Variants&compare.base=knn"
        )
        app.slide("knn.learner.knn.neighbours", -3)
        app.click("Add to the comparison")
        app.choose("compare.view", "Forecasts")
        board = app.download("CSV", "leaderboard")
        app.go("Studies")
        workers = first.process.children(recursive=True)
        for process in (first.process, *workers):
            process.kill()

    port = int(first.url.rpartition(":")[2])
    with serving(studies=folder, port=port):
        app.page.locator('[data-test-connection-state="CONNECTED"]').wait_for()
        app.idle()
        for _ in range(2):  # in the tab that was open, with no refresh
            drop(app, "load.csv")
        assert "Nothing new" in app.text
        assert downloaded(app).data.end == 71 * 24
        app.click("Undo")

    with log.open("w") as printed, serving(studies=folder, stdout=printed) as third:
        app.url = third.url.replace("localhost", "127.0.0.1")
        app.open("compare")
        assert open_study(app) == "north"
        assert app.download("CSV", "leaderboard") == board  # its run times too

        assert main(["study", str(folder / "shell.study"), "north.csv", "--method=last-week"]) == 0
        app.open("outlook?study=shell", jobs=False)
        assert open_study(app) == "north"
        app.open(re.search(r"\?token=\S+", log.read_text())[0], jobs=False)
        assert "token" not in app.page.url
        app.open("outlook?study=shell")
        set_limit(app, 1300)
        assert main(["forecast", str(folder / "shell.study"), "load.csv", "--out=f.csv"]) == 0
        app.page.get_by_text("Issued on").wait_for()
        app.idle()
        shown = pd.read_csv(io.BytesIO(app.download("Forecast CSV")))
        pd.testing.assert_frame_equal(shown, pd.read_csv("f.csv"))
        assert Study.open(folder / "shell.study").limit == 1300
    app.page.context.close()


def test_a_guest_is_told_the_quota_and_the_lifetime(chromium, monkeypatch):
    monkeypatch.setenv("STREAMLIT_SERVER_BASE_URL_PATH", "load")
    monkeypatch.setenv("LOADSCOPE_OPEN", "1")
    with serving([*STREAMLIT_RUN, "--server.allowedHosts=*.school.example"]) as server:
        app = Dashboard(chromium, f"{server.url}/load")
        app.open("studies")
        drop(app, "north.csv")
        assert "You have 1 of 20 studies" in app.text
        assert "30 days after your last visit" in app.text
        app.page.context.close()
