import pytest

pytestmark = [pytest.mark.browser, pytest.mark.slow]


def test_the_planted_drivers_show_and_follow_the_count(app):
    app.open("ranking?sample=synthetic")
    assert "found 4 of the 4 planted drivers, and kept no other" in app.sentence("ranking")
    app.slide("ranking.count", +3)
    assert app.sentence("ranking").startswith("RFE keeps 3 of")
    assert app.traces("errors")[1]["x"] == [3]
    app.choose("ranking.view", "Correlations")
    assert "temperature and temperature_copy" in app.sentence("correlations")
    app.choose("ranking.view", "Attention")
    assert sum(app.traces("attention")[0]["x"]) == pytest.approx(100, abs=0.1)
    assert not app.errors
