import pytest

pytestmark = [pytest.mark.browser, pytest.mark.slow]


def curves(app, key):
    return {trace["name"]: (trace["x"], trace["y"]) for trace in app.traces(key)}


def test_a_slider_adds_an_entrant_and_the_swarm_steps_plays_and_pauses(app):
    app.open("optimizer_lab")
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
    app.open("compare?sample=synthetic&compare.methods=fa-bp&compare.days=1")
    shown = curves(app, "curves")
    assert shown["tuned by iabc"] != shown["fa-bp"]
