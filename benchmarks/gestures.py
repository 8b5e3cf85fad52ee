"""A hand on a slider in Chromium, and a stopwatch on what the page does about it."""

import time
from collections.abc import Iterator

from playwright.sync_api import Locator

from tests.browser.driver import Dashboard

FLICKS = (0.2, 0.3, 0.4)  # of the track, from where the slider stood
SWEEP_SECONDS = 1.5
FRAME_SECONDS = 1 / 60

# Notes the release of the mouse, each redraw, and the frame after the page's last change.
STOPWATCH = """() => {
  window.stopwatch?.observer.disconnect();
  const app = document.querySelector('[data-testid="stApp"]');
  const watch = window.stopwatch = { released: performance.now(), drawn: null, redraws: new Map() };
  window.onpointerup = (event) => { if (event.isTrusted) watch.released = event.timeStamp; };
  const ready = () => app.dataset.testScriptState === "notRunning" && !document.body.dataset.run
    && !document.querySelector('[data-testid="stSkeleton"], .live-chart[aria-busy="true"]')
    && !document.querySelector('[data-testid="stPlotlyChart"]:not(:has(.main-svg))');
  const frame = () => {
    watch.drawn = performance.now();
    if (ready()) watch.first ??= watch.drawn;
    else if (!watch.first) setTimeout(() => { if (!watch.first) frame(); }, 20);
  };
  watch.observer = new MutationObserver((changes) => {
    for (const { target, oldValue, attributeName } of changes) {
      if (attributeName !== "aria-busy" || oldValue !== "true") continue;
      watch.redraws.set(target, (watch.redraws.get(target) ?? 0) + 1);
    }
    if (changes.some(({ target }) => target === app || target.closest?.(".js-plotly-plot"))) {
      requestAnimationFrame(frame);
    }
  });
  watch.observer.observe(app, {
    subtree: true, childList: true, attributeOldValue: true,
    attributeFilter: ["data-test-script-state", "aria-busy"],
  });
  // A run may change no chart, and end before the page shows that it began.
  window.hear ??= () => { stopwatch.heard = performance.now(); };
  window.plainSend ??= WebSocket.prototype.send;
  WebSocket.prototype.send = function (message) {
    this.addEventListener("message", hear);
    plainSend.call(this, message);
  };
  watch.ended = () => watch.drawn ?? watch.heard;
  watch.settled = () => performance.now() - Math.max(watch.ended(), watch.released) > 150 && ready()
    && !document.querySelector('[class*="st-key-running-"]');
}"""


def start_stopwatch(app: Dashboard) -> None:
    app.page.evaluate(STOPWATCH)


def read_stopwatch(app: Dashboard) -> float:
    """Seconds from the last release until the script had ended and every chart was drawn."""
    app.page.wait_for_function("stopwatch.settled()", polling=60)
    return float(app.page.evaluate("(stopwatch.ended() - stopwatch.released) / 1000"))


def read_first_content(app: Dashboard) -> float:
    """The same for the page's first run, whatever its jobs may draw later."""
    app.page.wait_for_function("stopwatch.first", polling=100)
    return float(app.page.evaluate("(stopwatch.first - stopwatch.released) / 1000"))


def sliders(app: Dashboard) -> dict[str, Locator]:
    shown = app.page.get_by_test_id("stSlider").filter(visible=True)
    names = [label.strip() for label in shown.get_by_test_id("stWidgetLabel").all_inner_texts()]
    return {name: shown.filter(has=app.page.get_by_text(name, exact=True)).first for name in names}


def flicks(app: Dashboard, slider: Locator) -> Iterator[float]:
    """The thumb jumps and is let go at once, so a live slider gets no head start."""
    start, height, left, width = place(slider)
    towards = 1 if start < left + width / 2 else -1
    position = slider.get_by_role("slider").first
    for share in FLICKS:
        before = position.input_value()
        app.page.mouse.move(place(slider)[0], height)
        app.page.mouse.down()
        start_stopwatch(app)
        app.page.mouse.move(start + towards * share * width, height)
        app.page.mouse.up()
        if position.input_value() != before:  # a coarse slider may not have moved
            yield read_stopwatch(app)


def redraws_a_second(app: Dashboard, slider: Locator) -> float:
    """Of the chart that changes most, while the thumb goes to one end and then to the other."""
    start, height, left, width = place(slider)
    near, far = sorted((left, left + width), key=lambda end: abs(end - start))
    path = abs(near - start) + width
    app.page.mouse.move(start, height)
    app.page.mouse.down()
    start_stopwatch(app)
    began = time.perf_counter()
    while (elapsed := time.perf_counter() - began) < SWEEP_SECONDS:
        gone = path * elapsed / SWEEP_SECONDS - abs(near - start)
        app.page.mouse.move(near + (far - near) * abs(gone) / width, height)
        time.sleep(FRAME_SECONDS / 2)
    count = app.page.evaluate("Math.max(0, ...stopwatch.redraws.values())")
    seconds = time.perf_counter() - began
    app.page.mouse.up()
    read_stopwatch(app)
    return float(count / seconds)


def place(slider: Locator) -> tuple[float, float, float, float]:
    """The thumb's middle across and down, and the track's left end and width."""
    slider.scroll_into_view_if_needed()
    thumb = slider.get_by_test_id("stSliderThumbValue").first.locator("..")
    box, track = thumb.bounding_box(), thumb.locator("..").bounding_box()
    assert box and track
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2, track["x"], track["width"]
