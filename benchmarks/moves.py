"""The CPU time that one move of a slider costs the server and the browser.

    python -m benchmarks.moves [--against CHECKOUT] [--pages vmd what_if]

Unlike the times of `benchmarks.pages`, these hold on a busy machine. Each move goes to a new
position, so no result is cached. With `--against`, the two checkouts take turns.
"""

import argparse
import os
import sys
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, suppress
from pathlib import Path

import numpy as np
import pandas as pd
import psutil
from playwright.sync_api import Browser, sync_playwright

from benchmarks import gestures
from benchmarks.pages import TEST_FUNCTION, WARM_UP_SECONDS
from benchmarks.report import print_table
from tests.browser.driver import Dashboard, launch_chromium
from tests.browser.server import STREAMLIT_RUN, Server, serving

SLIDERS = {
    "vmd": "vmd.modes",
    "clusters": "clusters.count",
    "pca": "pca.share",
    "ranking": "ranking.until",
    "phase_space": "phase.until",
    "optimizer_lab": "lab.dimensions",
    "what_if": "what_if.temperature",
}
WARMING = (0.95, 0.03)  # shares of the track
MOVES = (0.14, 0.63, 0.28, 0.74, 0.39, 0.85, 0.52)
SETTLING_MS = 400  # for the last frames to be painted


class Side:
    """One checkout's server, and a browser tab on it."""

    def __init__(self, browser: Browser, server: Server) -> None:
        self.server, self.app = server, Dashboard(browser, server.url)
        self.session = self.app.page.context.new_cdp_session(self.app.page)
        self.session.send("Performance.enable", {"timeDomain": "threadTicks"})

    def move(self, key: str, share: float) -> np.ndarray:
        """Milliseconds of the server, the browser's main thread, and the whole browser."""
        slider = self.app.control(key)
        _, height, left, width = gestures.place(slider)
        position = slider.get_by_role("slider").first
        was, before = position.input_value(), self._seconds()
        gestures.start_stopwatch(self.app)
        self.app.page.mouse.click(left + share * width, height)
        if position.input_value() == was:
            return np.full(len(before), np.nan)
        gestures.read_stopwatch(self.app)
        self.app.page.wait_for_timeout(SETTLING_MS)
        return 1000 * (self._seconds() - before)

    def _seconds(self) -> np.ndarray:
        metrics = self.session.send("Performance.getMetrics")["metrics"]
        main_thread = next(each["value"] for each in metrics if each["name"] == "TaskDuration")
        browser = 0.0
        for process in psutil.Process().children(recursive=True):
            with suppress(psutil.NoSuchProcess):
                browser += _cpu(process) if "chrom" in process.name() else 0
        return np.array([_cpu(self.server.process), main_thread, browser])


def _cpu(process: psutil.Process) -> float:
    times = process.cpu_times()
    return float(times.user + times.system)


def rows(pages: Sequence[str], against: Path | None) -> Iterator[tuple[object, ...]]:
    with sync_playwright() as playwright, ExitStack() as stack:
        browser = launch_chromium(playwright)
        sides = {"this": Side(browser, stack.enter_context(serving(STREAMLIT_RUN)))}
        if against:
            command = (sys.executable, "-m", "streamlit", "run", "app.py")
            env = os.environ | {"PYTHONPATH": str(against.resolve())}
            sides["other"] = Side(
                browser, stack.enter_context(serving(command, cwd=against, env=env))
            )
        for side in sides.values():
            side.app.open("vmd")
        side.app.page.wait_for_timeout(1000 * WARM_UP_SECONDS)
        for page in pages:
            for side in sides.values():
                side.app.open(f"{page}?" + TEST_FUNCTION * (page == "optimizer_lab"))
            costs = [
                [side.move(SLIDERS[page], share) for side in sides.values()]
                for share in (*WARMING, *MOVES)
            ]
            for name, cost in zip(sides, np.nanmedian(costs[len(WARMING) :], axis=0), strict=True):
                yield page, name, *cost


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description="Measure the CPU time of a slider's move.")
    parser.add_argument("--pages", nargs="+", choices=SLIDERS, default=list(SLIDERS))
    parser.add_argument("--against", type=Path, help="a checkout of another version")
    columns = ["page", "checkout", "server, ms", "browser's main thread, ms", "whole browser, ms"]
    table = pd.DataFrame(rows(**vars(parser.parse_args())), columns=columns)
    print_table(table.set_index("page"), 0)
