"""A server that has just started, in Chromium: its first chart, and Compare's seven methods.

    python -m benchmarks.cold [--against CHECKOUT] [--repeats 3]

Each run has a new server and an empty browser cache. Versions take turns, and the median counts.
"""

import argparse
import compileall
import tempfile
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import AbstractContextManager
from functools import partial
from pathlib import Path
from statistics import median

from playwright.sync_api import Browser, sync_playwright

from benchmarks.report import Measurement, show
from forecasting.core.files import APP_ROOT
from tests.browser.driver import Dashboard, launch_chromium
from tests.browser.server import LOADSCOPE, Server, serving, serving_checkout

CHART = "document.querySelector('.js-plotly-plot:not([aria-busy=true]) .main-svg') !== null"
BARE_APP = """
import plotly.graph_objects as go
import streamlit as st

st.plotly_chart(go.Figure(go.Scatter(y=[1, 3, 2])))
"""
OURS, OTHER, BARE = "ours", "the other's", "a bare Streamlit app's"

type Serve = Callable[[], AbstractContextManager[Server]]


def measure(against: Path | None = None, repeats: int = 3) -> Iterator[Measurement]:
    servers: dict[str, Serve] = {OURS: partial(serving, LOADSCOPE)}
    if against:
        servers[OTHER] = partial(serving_checkout, against)
    for checkout in filter(None, (APP_ROOT, against)):
        compileall.compile_dir(checkout / "forecasting", quiet=1)  # as pip does when it installs
    with sync_playwright() as playwright, tempfile.TemporaryDirectory() as folder:
        browser = launch_chromium(playwright)
        Path(folder, "app.py").write_text(BARE_APP)
        bare = {BARE: partial(serving_checkout, Path(folder))}
        seconds = _in_turns(partial(_first_chart, browser), servers | bare, repeats)
        yield from _compared("From start to the first chart", seconds, most_seconds=3)
        seconds = _in_turns(partial(_compare, browser), servers, repeats)
        yield from _compared("Compare's seven methods, cold", seconds, most_ratio=0.5)


def _first_chart(browser: Browser, serve: Serve) -> float:
    started = time.perf_counter()
    with serve() as server:
        app = Dashboard(browser, server.url)
        with app.page.context:
            app.page.goto(app.url)
            app.page.wait_for_function(CHART, polling=20)  # a locator looks twice a second
            return time.perf_counter() - started


def _compare(browser: Browser, serve: Serve) -> float:
    """From asking for the page until all its methods are drawn. No worker has started before."""
    with serve() as server:
        app, started = Dashboard(browser, server.url), time.perf_counter()
        with app.page.context:
            app.open("compare")
            if app.errors:
                raise RuntimeError(f"Compare failed: {app.errors}")
            return time.perf_counter() - started


def _in_turns(
    timed: Callable[[Serve], float], servers: Mapping[str, Serve], repeats: int
) -> dict[str, list[float]]:
    rounds = [{name: timed(serve) for name, serve in servers.items()} for _ in range(repeats)]
    return {name: [each[name] for each in rounds] for name in servers}


def _compared(
    work: str,
    seconds: Mapping[str, list[float]],
    most_seconds: float | None = None,
    most_ratio: float | None = None,
) -> Iterator[Measurement]:
    ours = median(seconds[OURS])
    for name, runs in seconds.items():
        listed = ", ".join(f"{run:.1f}" for run in runs) + " s"
        if name == OURS:
            yield Measurement(work, ours, "s", most_seconds, detail=listed)
        else:
            ratio = ours / median(runs)
            yield Measurement(f"The same, over {name}", ratio, "x", most_ratio, detail=listed)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description="Time a server that has just started.")
    parser.add_argument("--against", type=Path, help="a checkout of another version")
    parser.add_argument("--repeats", type=int, default=3)
    show(measure(**vars(parser.parse_args())))
