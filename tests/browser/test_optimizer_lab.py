import io

import numpy as np
import pandas as pd
import pytest

pytestmark = [pytest.mark.browser, pytest.mark.slow]


def curves(app, key):
    return {trace["name"]: (trace["x"], trace["y"]) for trace in app.traces(key)}


def test_a_change_leaves_the_previous_forecast_behind_and_a_pin_outlasts_a_refresh(app):
    app.open("optimizer_lab?lab.budget=200")
    first = curves(app, "forecast")["Current"]
    app.click("Pin")
    app.drag("lab.iabc.population", 0.1, 0.2, 0.3)
    shown = curves(app, "forecast")
    assert shown["Previous"] == shown["Pin 1"] == first != shown["Current"]
    assert curves(app, "convergence").keys() == {"Current", "Previous", "Pin 1"}
    actual, now, before = (np.array(shown[n][1]) for n in ("Actual", "Current", "Previous"))
    gap = np.abs(before - actual).mean() - np.abs(now - actual).mean()
    table = pd.read_csv(io.BytesIO(app.download("CSV", "tuned")), index_col="Curve")
    assert table.loc["Previous", "Against current (MW)"] == pytest.approx(gap, abs=0.06)
    assert table.loc["Current", "Penalty"] > 0
    assert "than with the previous setting" in app.sentence("forecast")

    app.page.goto(f"{app.page.url}&lab.pins=wasps")
    app.idle()
    assert curves(app, "forecast")["Pin 1"] == first
    assert "Pin 2 is left out. There is no optimiser 'wasps'" in app.text
    assert not app.errors


def test_the_convergence_is_drawn_while_the_search_runs(app):
    app.open("optimizer_lab?lab.budget=2000&lab.seed=7")  # so that Plotly is there in time
    app.page.evaluate("""window.ends = new Set();
      setInterval(() => document.querySelector(".st-key-chart-convergence .js-plotly-plot")
        ?._fullData?.forEach(({ x }) => ends.add(x.at(-1))), 20)""")
    app.slide("lab.budget", +1)
    assert set(app.page.evaluate("[...ends]")) - {2000, 3000}
    assert curves(app, "convergence")["Current"][0][-1] == 3000


def test_a_slider_adds_an_entrant_and_the_swarm_steps_plays_and_pauses(app):
    app.open("optimizer_lab")
    app.click("Test functions")
    app.slide("lab.iabc.population", -10)
    race = curves(app, "race")
    assert race["Improved bee colony (IABC), as set"] != race["Improved bee colony (IABC)"]

    def press(button, iteration=None):
        app.control("chart-swarm").locator(".updatemenu-button", has_text=button).click()
        if iteration is not None:
            app.page.get_by_text(f"Iteration {iteration}", exact=True).wait_for()
        app.page.wait_for_timeout(500)
        return curves(app, "swarm")

    app.choose("lab.view", "Swarm")
    first, second = press("Step", 1), press("Step", 2)
    assert first["Onlooker"] != second["Onlooker"]
    assert press("Back", 1) == first
    press("Play")
    app.page.get_by_text("Iteration 1", exact=True).wait_for(state="detached")
    assert app.control("chart-swarm").locator(".imagelayer image").is_visible()  # the contours
    assert press("Pause") == press("Pause") != first
    assert not app.errors


def test_use_in_forecast_changes_the_compared_curve(app):
    app.open("optimizer_lab?sample=synthetic&lab.problem=Paper B: starting weights")
    app.click("Use in forecast")
    app.click("Save variant")
    app.open("compare?compare.methods=fa-bp&compare.days=1")
    shown = curves(app, "curves")
    assert shown["tuned by iabc"] != shown["fa-bp"]
