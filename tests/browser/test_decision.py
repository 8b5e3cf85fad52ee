import pytest

pytestmark = [pytest.mark.browser, pytest.mark.slow]

A4_PRINTABLE_PIXELS = 180 / 25.4 * 96


def test_compare_gives_a_decision_whose_report_draws_offline_and_fits_the_paper(app, tmp_path):
    app.open("compare?compare.methods=vanilla&compare.days=28&compare.view=Decision")
    assert "vanilla had a mean absolute error (MAE) of" in app.text
    for key, typed in (("over_price", "12"), ("under_price", "20"), ("title", "<b>Board</b>")):
        box = app.control(f"compare.{key}").locator("input")
        box.fill(typed)
        box.blur()
        app.page.wait_for_url(f"**compare.{key}=*")
        app.idle()
    app.page.reload()
    app.idle()
    assert "At 12 for each MWh forecast too high and 20 for each too low" in app.text
    assert not app.errors

    (tmp_path / "report.html").write_bytes(app.download("Decision report"))
    app.page.context.set_offline(True)
    app.page.goto((tmp_path / "report.html").as_uri())
    app.page.emulate_media(media="print")
    assert app.page.locator("h1").inner_text() == "<b>Board</b>"
    charts = app.page.locator("figure .main-svg:first-child")
    charts.nth(3).wait_for()
    assert all(400 < chart.bounding_box()["width"] <= A4_PRINTABLE_PIXELS for chart in charts.all())
