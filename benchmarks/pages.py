"""The pages' speed as a user meets it, in Chromium: first content, and every slider.

    python -m benchmarks.pages [--against CHECKOUT] [--pages vmd pca] [--data victoria]

A slider is timed from its release until the script has ended and every chart is drawn. Each goes to
three new positions; the median counts, and a page's worst is shown. `--against` serves another
checkout beside this one, and gives each slider the same moves there.
"""

import argparse
import compileall
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from pathlib import Path
from statistics import median

import numpy as np
import pandas as pd
from playwright.sync_api import sync_playwright

from benchmarks import gestures
from benchmarks.report import Measurement, show
from forecasting.core.files import APP_ROOT
from forecasting.data.reading import tidy
from forecasting.data.samples import load_sample
from forecasting.papers.problems import TUNING
from tests.browser.driver import Dashboard, launch_chromium
from tests.browser.server import LOADSCOPE, serving, serving_checkout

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
WITH_SLIDERS = ("vmd", "clusters", "pca", "ranking", "phase_space", "optimizer_lab", "what_if")
FOLLOWING = ("vmd", "clusters", "pca", "optimizer_lab", "what_if")  # must keep up with a drag
TEST_FUNCTION = "lab.problem=Rastrigin function"
TENFOLD = "tenfold"
SLIDER_BUDGETS = {"victoria": 0.15, "synthetic": 0.15, TENFOLD: 1.0}
WARM_UP_SECONDS = 25  # until both servers have warmed their workers


def measure(
    pages: Sequence[str] = tuple(TITLES),
    data: Sequence[str] = tuple(SLIDER_BUDGETS),
    against: Path | None = None,
) -> Iterator[Measurement]:
    compileall.compile_dir(APP_ROOT / "forecasting", quiet=1)  # as pip does when it installs
    with sync_playwright() as playwright, ExitStack() as stack:
        browser = launch_chromium(playwright)
        app, other = Dashboard(browser, stack.enter_context(serving(LOADSCOPE)).url), None
        app.open()
        if against:
            other = Dashboard(browser, stack.enter_context(serving_checkout(against)).url)
            other.open("vmd")
        app.page.wait_for_timeout(1000 * WARM_UP_SECONDS)
        for name in data:
            if name == TENFOLD:
                app.open("data")
                app.upload(
                    tenfold(Path(stack.enter_context(tempfile.TemporaryDirectory()))), key="upload"
                )
            yield _first_content(app, pages, name)
            for page in filter(WITH_SLIDERS.__contains__, pages):
                yield from _sliders(app, None if name == TENFOLD else other, page, name)
            if "optimizer_lab" in pages:
                yield _lab(app, name)
            if "compare" in pages and name != TENFOLD:
                yield _compare_again(app, name)


def _open(app: Dashboard, page: str, data: str, query: str = "") -> None:
    app.open(f"{page}?{query}" + f"&sample={data}" * (data != TENFOLD))
    if app.errors:
        raise RuntimeError(f"{page} on {data}: {app.errors}")


def _first_content(app: Dashboard, pages: Sequence[str], data: str) -> Measurement:
    _open(app, "studies", data)
    opening = {}
    for page in pages:
        gestures.start_stopwatch(app)
        app.go(TITLES[page], jobs=False)
        opening[page] = gestures.read_first_content(app)
        if page in WITH_SLIDERS:
            app.idle()
        elif (cancel := app.page.get_by_role("button", name="Cancel")).count():
            cancel.first.dispatch_event("click")  # its jobs would slow the next page
            app.idle(jobs=False)
    return Measurement(
        f"First content of the slowest page, {data}",
        max(opening.values()),
        "s",
        at_most=None if data == TENFOLD else 1.5,
        detail=_listed(opening),
    )


def _sliders(
    app: Dashboard, other: Dashboard | None, page: str, data: str
) -> Iterator[Measurement]:
    query, work = TEST_FUNCTION * (page == "optimizer_lab"), f"{TITLES[page]}, {data}"
    times = _flicked(app, page, data, query)
    slowest = max(times.values())
    yield Measurement(
        f"Slowest slider of {work}", slowest, "s", SLIDER_BUDGETS[data], detail=_listed(times)
    )
    if other:
        theirs = _flicked(other, page, data, query)
        ratio = slowest / max(theirs.values())
        yield Measurement("The same, over the other's", ratio, "x", 0.6, detail=_listed(theirs))
    if page in FOLLOWING and data != TENFOLD:
        rates = {}
        for name, slider in gestures.sliders(app).items():
            rates[name] = gestures.redraws_a_second(app, slider)
            _restore(app, query)
        yield Measurement(
            f"Fewest redraws a second of {work}",
            min(rates.values()),
            at_least=4,
            detail=_listed(rates),
        )


def _flicked(app: Dashboard, page: str, data: str, query: str) -> dict[str, float]:
    _open(app, page, data, query)
    times = {}
    for name, slider in gestures.sliders(app).items():
        if taken := list(gestures.flicks(app, slider)):
            times[name] = median(taken)
        _restore(app, query)
    return times


def _restore(app: Dashboard, query: str) -> None:
    gestures.start_stopwatch(app)
    app.control("reset").get_by_role("button").dispatch_event("click")
    gestures.read_stopwatch(app)
    if query:
        app.choose("lab.problem", query.partition("=")[2])


def _lab(app: Dashboard, data: str) -> Measurement:
    times = {}
    for name, tuning in TUNING.items():
        _open(app, "optimizer_lab", data, f"lab.problem={tuning.title}")
        times[name] = median(gestures.flicks(app, gestures.sliders(app)["Population"]))
    work = f"The lab's slowest problem, from release to the new forecast, {data}"
    return Measurement(work, max(times.values()), "s", at_most=2, detail=_listed(times))


def _compare_again(app: Dashboard, data: str) -> Measurement:
    _open(app, "compare", data)
    app.go("Studies")
    gestures.start_stopwatch(app)
    app.go("Compare", jobs=False)
    seconds = gestures.read_stopwatch(app)
    if app.control("running-compare").count():
        raise RuntimeError("Compare is running methods that it has run before.")
    return Measurement(f"Compare's seven methods, seen before, {data}", seconds, "s", at_most=1.5)


def _listed(values: dict[str, float]) -> str:
    return ", ".join(f"{name} {value:.2f}" for name, value in values.items())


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
    parser.add_argument("--against", type=Path, help="a checkout of another version")
    show(measure(**vars(parser.parse_args())))
