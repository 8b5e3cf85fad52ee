import pytest

pytestmark = [pytest.mark.browser, pytest.mark.slow]


def test_it_opens_on_a_quick_run_whose_leaky_half_can_be_switched_off(app):
    app.open("papers?sample=synthetic&papers.paper=C")
    assert "A quick run" in app.text
    assert b"Leaky: VMD-RF beats RF" in app.download("CSV", "claims")
    app.choose("papers.view", "Charts")
    both = {trace["name"]: trace["y"] for trace in app.traces("paper-0")}
    app.click("Also run what looks ahead")
    causal = {trace["name"]: trace["y"] for trace in app.traces("paper-0")}
    assert causal == {name: curve for name, curve in both.items() if "leaky" not in name}
    assert len(causal) == len(both) - 2
    assert not app.errors
