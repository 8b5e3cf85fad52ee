import numpy as np
import pytest

pytestmark = [pytest.mark.browser, pytest.mark.slow]


def curves(app):
    return {trace["name"]: np.array(trace["y"]) for trace in app.traces("scenarios")}


def test_scenarios_from_the_sliders_and_from_a_file(app, tmp_path):
    app.open(
        "what_if?outlook.from=A+past+day&outlook.day=2014-01-16"
        "&what_if.methods=ridge&what_if.methods=last-week"
    )
    app.slide("what_if.temperature", +2)
    shown = curves(app)
    assert shown["+4 °C (ridge)"].max() > shown["Base (ridge)"].max()
    assert "last-week ignores this change of temperature" in app.text
    assert "above the highest in the history" in app.text

    (tmp_path / "cases.ini").write_text("[**New** plant]\nblock = 200")
    app.click("Scenario file")
    app.upload(tmp_path / "cases.ini", key="scenario-file")
    app.page.keyboard.press("Escape")
    np.testing.assert_allclose(curves(app)["**New** plant (ridge)"], shown["Base (ridge)"] + 200)
    assert "**New** plant: peak" in app.sentence("scenarios")

    app.choose("what_if.view", "Peak against temperature")
    assert "a day 4 °C hotter moves the peak by +" in app.sentence("response")
    assert not app.errors
