import pytest

pytestmark = [pytest.mark.browser, pytest.mark.slow]


def test_the_components_follow_the_share_the_factors_and_the_scaling(app):
    app.open("pca?sample=synthetic")
    kept = len(app.traces("shares")[0]["x"])
    app.slide("pca.share", -10)
    assert len(app.traces("shares")[0]["x"]) < kept
    app.choose("pca.without", "noise_1")
    app.choose("pca.view", "Loadings")
    factors = app.traces("loadings")[0]["y"]
    assert "noise_2" in factors
    assert "noise_1" not in factors
    leaders = app.sentence("loadings")
    app.click("Standardise")
    assert app.sentence("loadings") != leaders
    app.choose("pca.view", "Variance is not effect")
    assert "explains the most load" in app.sentence("contributions")
    assert not app.errors


def test_factors_left_out_are_carried_into_the_forecast(app):
    app.open("pca?sample=synthetic&pca.without=noise_1&pca.without=day off")
    assert "no such input: day off" in app.text
    app.click("Use in forecast")
    assert "reduce.without = noise_1" in app.page.locator("body").inner_text()
