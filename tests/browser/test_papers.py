import pytest

pytestmark = [pytest.mark.browser, pytest.mark.slow]

DAY = "forecasts-of-the-test-day"


def test_the_reader_switches_between_readings_and_sees_their_verdicts_side_by_side(app):
    app.open("papers?sample=synthetic&papers.paper=C&papers.seeds=2")
    assert "A quick run" in app.text
    assert b"What it hangs on" in app.download("CSV", "claims")
    app.choose("papers.view", "Charts")
    leaky = {trace["name"]: trace["y"] for trace in app.traces(DAY)}
    app.choose("papers.reading", "Causal (not in the paper)")
    causal = {trace["name"]: trace["y"] for trace in app.traces(DAY)}
    assert causal["RF"] == leaky["RF"]
    assert causal["VMD-RF"] != leaky["VMD-RF"]
    assert b"Time,Actual: Load (MW),VMD-BA-RF: Load (MW)" in app.download("CSV", DAY)

    app.choose("papers.view", "Readings")
    assert app.download("CSV", "verdicts").splitlines()[0].count(b"(leaky)") == 2
    app.click("Offer readings that look ahead")
    assert b"leaky" not in app.download("CSV", "verdicts")
    app.choose("papers.view", "Claims")
    app.choose("papers.paper", "B")
    assert "Paper B, by-day: Claims" in app.text
    assert not app.errors
