import pytest

pytestmark = [pytest.mark.browser, pytest.mark.slow]


def test_the_sliders_reshape_the_attractor_and_lorenz_shows_its_exponent(app):
    app.open("phase_space?sample=synthetic")
    before = app.traces("attractor")
    app.slide("phase.delay", +2)
    assert app.traces("attractor") != before
    assert "delay of 5 steps" in app.sentence("attractor")
    app.click("Turn it by dragging")
    assert {trace["type"] for trace in app.traces("attractor")} == {"scatter3d"}
    app.choose("phase.view", "C-C curves")
    assert "repeats every 24 steps" in app.sentence("improved")
    app.open("phase_space?phase.series=Lorenz&phase.view=Divergence")
    exponent = float(app.sentence("divergence").split("comes out at ")[1].split()[0])
    assert 0.7 < exponent < 1
    assert not app.errors


def test_use_in_forecast_puts_a_different_curve_in_compare(app):
    app.open("phase_space?sample=synthetic&phase.view=Neighbours&phase.delay=3&phase.dimension=2")
    app.slide("phase.neighbours", +1)
    assert "of 31 neighbours" in app.sentence("neighbours")
    app.click("Use in forecast")
    app.click("Save variant")
    app.open("compare?compare.methods=acpso-lssvr")
    curves = {trace["name"]: trace["y"] for trace in app.traces("curves")}
    assert curves["local τ3 m2"] != curves["acpso-lssvr"]
    assert not app.errors
