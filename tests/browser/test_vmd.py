import pytest

pytestmark = [pytest.mark.browser, pytest.mark.slow]


def test_the_planted_periods_show_and_follow_the_number_of_modes(app):
    app.open("vmd?sample=synthetic")
    assert "Found 3 of the planted periods" in app.sentence("modes")
    assert len(app.traces("modes")) == 1 + 5 + 1
    app.slide("vmd.modes", -2)
    assert len(app.traces("modes")) == 1 + 3 + 1
    assert "Found 2 of the planted periods" in app.sentence("modes")
    for view, chart in [("Groups", "groups"), ("Spectrum and K", "centres"), ("Edge", "edge")]:
        app.choose("vmd.view", view)
        assert app.traces(chart)
    app.choose("vmd.view", "Against vmdpy")
    assert "times as fast" in app.sentence("vmdpy")
    assert not app.errors


def test_use_in_forecast_changes_the_curve_in_compare(app):
    app.open("vmd")
    app.slide("vmd.modes", +2)
    app.click("Use in forecast")
    app.click("Save variant")
    app.open("compare?compare.methods=vmd-rf&compare.days=1")
    curves = {trace["name"]: trace["y"] for trace in app.traces("curves")}
    assert len(curves["vmd K7"]) == len(curves["vmd-rf"])
    assert curves["vmd K7"] != curves["vmd-rf"]
    assert not app.errors
