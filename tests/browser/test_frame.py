import io

import pandas as pd
import pytest
from PIL import Image

from tests.browser.driver import Dashboard
from tests.browser.server import serving

pytestmark = [pytest.mark.browser, pytest.mark.slow]

QUICK = "compare?compare.methods=last-week&compare.methods=yesterday"


def days_shown(app):
    return len(app.traces("curves")[-1]["x"]) // 48


def test_a_control_lives_in_the_url_outlasts_a_switch_and_a_refresh_and_resets(app):
    app.open(f"{QUICK}&compare.days=7&compare.seeds=-5&compare.to=soon&compare.view=%00&sample=x")
    assert days_shown(app) == 7
    app.slide("compare.days", +2)
    assert days_shown(app) == 21
    assert "compare.days=21" in app.page.url
    app.go("PCA")
    app.page.reload()
    app.idle()
    app.go("Compare")
    assert days_shown(app) == 21
    assert "compare.days=21" in app.page.url
    app.click("Reset", jobs=False)
    assert days_shown(app) == 14
    assert "compare." not in app.page.url
    assert not app.errors


def test_a_chart_downloads_for_print_even_from_a_dark_page(new_user):
    app = new_user(dark=True)
    app.open(f"{QUICK}&sample=synthetic")
    assert "Synthetic data" in app.text
    svg = app.download("SVG", "curves").decode()
    assert "Load (MW)" in svg and "Synthetic data" in svg
    picture = Image.open(io.BytesIO(app.download("PNG", "curves"))).convert("L")
    assert picture.width > 2000
    assert picture.getpixel((0, 0)) == 255 and picture.getextrema()[0] < 40
    assert len(pd.read_csv(io.BytesIO(app.download("CSV", "curves")))) == 2 * 14 * 24
    assert b"last-week & " in app.download("LaTeX", "leaderboard")


def test_a_class_enters_with_the_passphrase_and_nothing_leaves_the_server(chromium, monkeypatch):
    monkeypatch.setenv("LOADSCOPE_PASSPHRASE", "chalk")
    with serving() as server:
        listening = [c for c in server.process.net_connections() if c.status == "LISTEN"]
        assert {connection.laddr.ip for connection in listening} == {"127.0.0.1"}
        app, asked = Dashboard(chromium, server.url), []
        app.page.on("request", lambda request: asked.append(request.url))
        app.page.goto(f"{server.url}/{QUICK}&compare.days=3")
        app.page.get_by_label("Class passphrase").fill("chalk")
        app.page.get_by_role("button").click()
        app.page.get_by_test_id("stApp").wait_for()
        app.idle()
        assert days_shown(app) == 3
        assert "loadscope" not in app.page.evaluate("document.cookie")
        assert [url for url in asked if not url.startswith((server.url, "data:", "blob:"))] == []
        app.page.context.close()


def test_dates_chosen_on_one_dataset_do_no_harm_on_another(app):
    app.open(f"{QUICK}&compare.to=2013-05-05")
    app.go("VMD modes")
    app.slide("vmd.until", -1)
    app.choose("source", "Sample: Synthetic city")
    assert "sample=synthetic" in app.page.url
    assert "2022, before the test days" in app.text
    app.go("Compare")
    assert "31 Dec 2022" in app.sentence("curves")
    assert not app.errors
