"""Charts that are redrawn in place, and sliders that send while they are dragged."""

from contextlib import contextmanager
from urllib.parse import parse_qs, urlsplit

import pytest
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg

from benchmarks import gestures
from tests.browser.printing import print_chart

pytestmark = [pytest.mark.browser, pytest.mark.slow]

PAGES_WITH_SLIDERS = [
    "vmd",
    "clusters",
    "pca",
    "ranking",
    "phase_space?phase.view=Divergence",
    "optimizer_lab?lab.budget=100",
    "optimizer_lab?lab.problem=Sphere function",
    "what_if",
]


class StallingNetwork:
    """Stands between a page and the server, and can keep the server's messages waiting."""

    def __init__(self, page):
        self.page, self.waiting = page, None
        page.route_web_socket("**/stream", self.connect)

    def connect(self, browser):
        self.browser = browser
        browser.connect_to_server().on_message(lambda message: self.pass_on(message))

    def pass_on(self, message):
        if self.waiting is None:
            self.browser.send(message)
        else:
            self.waiting.append(message)

    @contextmanager
    def stalled(self):
        self.waiting = []
        yield
        for message in self.waiting:
            self.browser.send(message)
            self.page.wait_for_timeout(2)
        self.waiting = None


def plot(app, key):
    return app.control(f"chart-{key}").locator(".js-plotly-plot")


def zoom(app, key):
    """Drag a box over the middle of the first panel; returns the range that it gives."""
    box = plot(app, key).locator(".nsewdrag").first.bounding_box()
    height = box["y"] + box["height"] / 2
    app.page.mouse.move(box["x"] + 0.4 * box["width"], height)
    app.page.mouse.down()
    app.page.mouse.move(box["x"] + 0.6 * box["width"], height, steps=5)
    app.page.mouse.up()
    app.page.wait_for_function(
        "(plot) => plot.layout.xaxis.autorange === false", arg=plot(app, key).element_handle()
    )
    return x_range(app, key)


def x_range(app, key):
    return plot(app, key).evaluate("(plot) => plot._fullLayout.xaxis.range")


def modes(app):
    """What the slider says, and what the chart shows between the load and the residual."""
    position = app.control("vmd.modes").get_by_role("slider").input_value()
    return int(position), len(app.traces("modes")) - 2


def test_the_chart_follows_a_held_slider_and_keeps_its_zoom(app):
    app.open("vmd")
    whole, zoomed = x_range(app, "modes"), zoom(app, "modes")
    assert whole[0] < zoomed[0] < zoomed[1] < whole[1]
    app.drag("vmd.modes", 0.1, 7 / 11, release=False)
    plot(app, "modes").get_by_text("Mode 8 ·").wait_for()
    app.page.mouse.up()
    app.idle()
    assert modes(app) == (8, 8)
    assert x_range(app, "modes") == zoomed

    app.drag("vmd.until", 0.5)  # to other days, where the zoom would show nothing
    assert x_range(app, "modes")[0][:10] == app.traces("modes")[0]["x"][0][:10]


def test_a_hidden_curve_stays_hidden_when_another_takes_its_place(app):
    app.open("optimizer_lab?lab.problem=Sphere function")
    plot(app, "race").locator(".traces", has_text="Grey wolves").locator(".legendtoggle").click()
    hidden = "(plot) => plot._fullData.filter((t) => t.visible !== true).map((t) => t.legendgroup)"
    app.page.wait_for_function(
        f"(p) => ({hidden})(p).length", arg=plot(app, "race").element_handle()
    )
    app.drag("lab.iabc.population", 0.3)
    assert any("as set" in trace["name"] for trace in app.traces("race"))
    assert set(plot(app, "race").evaluate(hidden)) == {"Grey wolves (IGWO)"}


def test_a_busy_server_misses_the_steps_between_but_not_the_last_position(app):
    held, reruns, busy = [], [], [False]

    def relay(browser):
        server = browser.connect_to_server()

        def ask(message):
            reruns.append(BackMsg.FromString(message).HasField("rerun_script"))
            server.send(message)

        browser.on_message(ask)
        server.on_message(lambda m: held.append((browser, m)) if busy[0] else browser.send(m))

    app.page.route_web_socket("**/stream", relay)
    app.open("vmd")
    app.page.evaluate("Date.now = () => 0")  # so that the slider's patience never runs out
    busy[0], before = True, sum(reruns)
    app.drag("vmd.modes", 1, 0, 2 / 11)
    assert sum(reruns) - before == 2  # the first step, and the release
    busy[0] = False
    for browser, message in held:
        browser.send(message)
    plot(app, "modes").get_by_text("Mode 4 ·").wait_for(state="detached")
    app.idle()
    assert modes(app) == (3, 3)
    assert "vmd.modes=3" in app.page.url


def test_a_slow_run_is_not_held_back_until_it_ends(app):
    stalled = [False]

    def relay(browser):
        def answer(message):
            if not (stalled[0] and ForwardMsg.FromString(message).HasField("script_finished")):
                browser.send(message)

        browser.connect_to_server().on_message(answer)

    app.page.route_web_socket("**/stream", relay)
    app.open("vmd")
    stalled[0] = True
    app.control("vmd.modes").get_by_role("slider").press("End")
    plot(app, "modes").get_by_text("Mode 12 ·").wait_for()


def test_a_quick_run_is_rendered_once_and_timed_even_if_it_changes_no_chart(app):
    app.open("clusters?sample=synthetic&clusters.count=3")  # as many as it finds by itself
    app.page.evaluate("""() => {
      window.states = [];
      new MutationObserver((changes) => states.push(...changes.map((c) => c.attributeName)))
        .observe(document.body, { subtree: true, attributeFilter: ["data-stale", "aria-busy"] });
      const wait = setTimeout;  // a busy machine must not make the run a slow one
      window.setTimeout = (call, ms, ...more) => wait(call, ms === 400 ? 60000 : ms, ...more);
    }""")
    gestures.start_stopwatch(app)
    app.control("clusters.count").get_by_role("slider").press("Home")
    assert gestures.read_stopwatch(app) > 0
    assert "clusters.count" not in app.page.url
    assert app.page.evaluate("states") == []


def test_a_chart_below_the_window_is_drawn_at_the_release(app):
    app.open("what_if")
    before = app.traces("differences")
    app.drag("what_if.temperature", 1, release=False)
    plot(app, "scenarios").get_by_text("+10 °C").wait_for()
    assert app.traces("differences") == before
    app.page.mouse.up()
    app.idle()
    assert app.traces("differences") != before


def test_a_slider_can_return_to_an_earlier_chart_while_answers_are_on_their_way(app):
    network = StallingNetwork(app.page)
    app.open("vmd")
    app.slide("vmd.modes", 1)
    with network.stalled():
        for key in ("ArrowRight", "ArrowLeft", "ArrowLeft"):
            app.page.keyboard.press(key)
            app.page.wait_for_timeout(1000)
    app.page.wait_for_timeout(500)
    assert "Connection error" not in app.page.inner_text("body")
    app.idle()
    assert modes(app) == (5, 5)


def test_the_load_is_light_on_a_dark_page_and_dark_on_paper(new_user):
    app = new_user(dark=True)
    app.open("vmd")
    light, dark = "rgb(230, 233, 239)", "rgb(27, 31, 39)"
    assert plot(app, "modes").locator(".js-line").first.evaluate("(l) => l.style.stroke") == light
    printed = print_chart(app, "modes")[1].decode()
    assert f"stroke: {dark}" in printed
    assert light not in printed


def test_a_drag_that_ends_where_it_began_leaves_the_chart_as_it_was(app):
    app.open("vmd")
    app.drag("vmd.modes", 1, 0, 4 / 11)
    assert modes(app) == (5, 5)
    assert "vmd.modes" not in app.page.url


@pytest.mark.parametrize("page", PAGES_WITH_SLIDERS)
def test_the_keyboard_alone_reaches_and_moves_every_slider(app, page):
    app.open(page)
    sliders = app.page.get_by_test_id("stSlider").filter(visible=True).get_by_role("slider")
    waiting = set(sliders.evaluate_all("(all) => all.map((input) => input.ariaLabel)"))
    assert waiting and all(waiting)
    focused = "({ type, ariaLabel, value, max }) => [type, ariaLabel, value === max]"
    for _ in range(150):
        app.page.keyboard.press("Tab")
        kind, name, at_end = app.page.evaluate(f"({focused})(document.activeElement)")
        if kind == "range" and name in waiting:
            before = parse_qs(urlsplit(app.page.url).query)
            app.page.keyboard.press("ArrowLeft" if at_end else "ArrowRight")
            app.page.wait_for_url(lambda url, old=before: parse_qs(urlsplit(url).query) != old)
            app.idle()
            assert app.page.evaluate("document.activeElement.ariaLabel") == name
            waiting.remove(name)
        if not waiting:
            break
    assert not waiting
    assert not app.errors


def test_a_chart_has_a_name_follows_the_theme_and_fetches_plotly_once(app):
    app.open("pca")
    assert app.page.get_by_role("figure", name="Biplot").is_visible()
    paper = "(plot) => plot._fullLayout.paper_bgcolor"
    light = plot(app, "biplot").evaluate(paper)
    app.page.emulate_media(color_scheme="dark")
    app.page.wait_for_function(
        f"([plot, light]) => ({paper})(plot) !== light",
        arg=[plot(app, "biplot").element_handle(), light],
    )
    app.open("vmd")
    fetched = """performance.getEntriesByType("resource")
      .filter(({ name }) => /plotly/i.test(name)).map(({ transferSize }) => transferSize)"""
    assert app.page.evaluate(fetched) == [0]
    assert app.page.evaluate("Plotly.unstarted.length") > 30  # no maps, and nothing in 3D


def test_a_chart_that_changes_while_plotly_loads_is_still_drawn(app):
    held = []
    app.page.route("**/plotly.min.js", lambda route: held.append(route))
    app.page.goto(f"{app.url}/vmd")
    app.control("chart-modes").get_by_role("figure").wait_for(state="attached")
    app.control("vmd.modes").get_by_role("slider").press("Home")
    app.page.get_by_text("The strongest modes").filter(has_not_text=",").wait_for()
    held[0].continue_()
    app.idle()
    assert modes(app) == (1, 1)
