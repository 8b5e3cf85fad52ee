"""The pages' speed as a user meets it, in Chromium: start, first content, and every slider.

    python -m benchmarks.pages [--pages vmd pca] [--data victoria]

A slider is dragged with the mouse, and timed from its release until the script has ended and every
chart is drawn. Each goes to three new positions; the median counts, and a page's worst is shown.
"""

import argparse
import tempfile
import time
from collections.abc import Iterator, Sequence
from pathlib import Path
from statistics import median

import numpy as np
import pandas as pd
from playwright.sync_api import Locator, sync_playwright

from benchmarks.report import Measurement, show
from forecasting.data.reading import tidy
from forecasting.data.samples import load_sample
from tests.browser.driver import Dashboard, launch_chromium
from tests.browser.server import serving

TITLES = {
    "home": "Home",
    "data": "Data",
    "vmd": "VMD modes",
    "clusters": "Clusters",
    "pca": "PCA",
    "ranking": "Feature ranking",
    "phase_space": "Phase space",
    "optimizer_lab": "Optimiser lab",
    "compare": "Compare",
    "papers": "Papers",
    "outlook": "Outlook",
    "what_if": "What-if",
    "studies": "Studies",
}
WITH_SLIDERS = ("vmd", "clusters", "pca", "ranking", "phase_space", "what_if")
TENFOLD = "tenfold"
SLIDER_BUDGETS = {"victoria": 0.3, "synthetic": 0.3, TENFOLD: 1.0}
WARM_UP_SECONDS = 8  # a visitor's time on Home
DRAGS = (0.1, 0.15, 0.2)  # of the track, from where the slider stood

# Times the next release of the mouse. Jobs count as part of a slider's answer, not of a page's.
STOPWATCH = """(jobs) => {
  const app = document.querySelector('[data-testid="stApp"]');
  const running = () => app.dataset.testScriptState !== "notRunning";
  const undrawn = () => document.querySelector('[data-testid="stSkeleton"]')
    || (jobs && document.querySelector('[class*="st-key-running-"]'))
    || [...document.querySelectorAll('[data-testid="stPlotlyChart"]')]
      .some((chart) => chart.offsetParent && !chart.querySelector(".main-svg"));
  window.stopwatch = { ran: false, released: performance.now(), drawn: null };
  const watch = window.stopwatch;
  document.addEventListener("pointerup", () => { watch.released = performance.now(); }, true);
  const observer = new MutationObserver(() => { watch.ran = true; });
  observer.observe(app, { attributeFilter: ["data-test-script-state"] });
  const frame = () => {
    if (watch.ran && !running() && !undrawn()) watch.drawn = performance.now();
    if (watch.drawn || window.stopwatch !== watch) observer.disconnect();
    else requestAnimationFrame(frame);
  };
  frame();
}"""


def measure(
    pages: Sequence[str] = tuple(TITLES), data: Sequence[str] = tuple(SLIDER_BUDGETS)
) -> Iterator[Measurement]:
    with sync_playwright() as playwright, tempfile.TemporaryDirectory() as folder:
        browser, started = launch_chromium(playwright), time.perf_counter()
        with serving() as server:
            app = Dashboard(browser, server.url)
            app.page.goto(server.url)
            app.page.locator(".main-svg").first.wait_for()
            seconds = time.perf_counter() - started
            yield Measurement("From start to the first chart", seconds, "s", at_most=5)
            app.idle()
            app.page.wait_for_timeout(1000 * WARM_UP_SECONDS)
            for name in data:
                if name == TENFOLD:
                    app.open("data")
                    app.upload(tenfold(Path(folder)))
                app.open("studies" if name == TENFOLD else f"studies?sample={name}")
                yield from _visit(app, pages, name)


def _visit(app: Dashboard, pages: Sequence[str], data: str) -> Iterator[Measurement]:
    opening = {}
    for page in pages:
        app.page.evaluate(STOPWATCH, False)
        app.go(TITLES[page], jobs=False)
        opening[page] = _reading(app)
        if page in WITH_SLIDERS:
            app.idle()
            yield _sliders(app, page, data)
        elif (cancel := app.page.get_by_role("button", name="Cancel")).count():
            cancel.first.dispatch_event("click")  # its jobs would slow the next page
            app.idle(jobs=False)
        if app.errors:
            raise RuntimeError(f"{page} on {data}: {app.errors}")
    slowest = sorted(opening.items(), key=lambda item: -item[1])
    yield Measurement(
        f"First content of the slowest page, {data}",
        slowest[0][1],
        "s",
        at_most=None if data == TENFOLD else 1.5,
        detail=", ".join(f"{page} {seconds:.2f}" for page, seconds in slowest),
    )


def _sliders(app: Dashboard, page: str, data: str) -> Measurement:
    sliders = app.page.get_by_test_id("stSlider").filter(visible=True)
    names = [label.strip() for label in sliders.get_by_test_id("stWidgetLabel").all_inner_texts()]
    times = {}
    for name in names:
        slider = sliders.filter(has=app.page.get_by_text(name, exact=True)).first
        if taken := list(_drags(app, slider)):
            times[name] = median(taken)
        app.click("Reset")
    return Measurement(
        f"Slowest slider of {TITLES[page]}, {data}",
        max(times.values()),
        "s",
        at_most=SLIDER_BUDGETS[data],
        detail=", ".join(f"{name} {seconds:.2f}" for name, seconds in times.items()),
    )


def _drags(app: Dashboard, slider: Locator) -> Iterator[float]:
    slider.scroll_into_view_if_needed()
    thumb, track = (
        slider.get_by_test_id("stSliderThumbValue").first.locator(".."),
        slider.bounding_box(),
    )
    start = thumb.bounding_box()
    assert track and start
    towards = 1 if start["x"] < track["x"] + track["width"] / 2 else -1
    for share in DRAGS:
        before, box = slider.inner_text(), thumb.bounding_box()
        assert box
        height = box["y"] + box["height"] / 2
        app.page.mouse.move(box["x"] + box["width"] / 2, height)
        app.page.mouse.down()
        app.page.mouse.move(start["x"] + towards * share * 2 * track["width"], height, steps=3)
        app.page.wait_for_timeout(100)
        app.page.evaluate(STOPWATCH, True)
        app.page.mouse.up()
        if slider.inner_text() != before:  # a coarse slider may not have moved
            yield _reading(app)
        app.idle()


def _reading(app: Dashboard) -> float:
    app.page.wait_for_function("window.stopwatch.drawn", polling=200)
    return float(app.page.evaluate("(stopwatch.drawn - stopwatch.released) / 1000"))


def tenfold(folder: Path) -> Path:
    """Victoria's three years ten times over, in whole weeks and with fresh noise."""
    sample = tidy(load_sample("victoria")).dropna(subset="load").tail(156 * 7 * 48)
    table = pd.concat([sample] * 10, ignore_index=True)
    table["timestamp"] = pd.date_range(end="2014-12-30 23:30", periods=len(table), freq="30min")
    table["load"] *= np.random.default_rng(0).normal(1, 0.003, len(table))
    table.to_parquet(folder / "tenfold.parquet")
    return folder / "tenfold.parquet"


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description="Time the pages in Chromium.")
    parser.add_argument("--pages", nargs="+", choices=TITLES, default=list(TITLES))
    parser.add_argument("--data", nargs="+", choices=SLIDER_BUDGETS, default=list(SLIDER_BUDGETS))
    show(measure(**vars(parser.parse_args())))
