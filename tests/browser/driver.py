"""Work the dashboard as a user would. The benchmarks use this too."""

import shutil
from pathlib import Path
from typing import Any

from playwright.sync_api import Browser, Locator, Playwright

BROWSERS = ("chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "chrome")
# With no graphics card, drawing through an emulated one is far slower than drawing directly.
FLAGS = ["--disable-gpu", "--enable-unsafe-swiftshader"]
PATIENCE_MS = 120_000
HOVER_TRIES = 20
DRAG_STEPS = 12

# True once the script has ended and every chart is drawn, and has been so for a moment.
IDLE = """(jobs) => {
  const isDragging = document.querySelector("[data-dragging]"); // charts out of sight then wait
  const busy = !document.querySelector('[data-test-script-state="notRunning"] h1')
    || document.querySelector('[data-run], [data-stale="true"], [data-testid="stSkeleton"]')
    || [...document.querySelectorAll(".stBidiComponent")]
      .some((chart) => chart.offsetParent && !chart.querySelector('[aria-busy="false"]')
        && !(isDragging && chart.getBoundingClientRect().top > innerHeight))
    || (jobs && document.querySelector('[class*="st-key-running-"]'));
  if (busy || !window.idleSince) window.idleSince = performance.now();
  return performance.now() - window.idleSince > (jobs ? 500 : 200);
}"""
TRACES = """(plot) => plot._fullData.map((trace) => {
  const list = (values) => values?.length === undefined || typeof values === "string"
    ? values : Array.from(values, list);
  const { name, type, x, y, z } = trace;
  return { name, type, x: list(x), y: list(y), z: list(z) };
})"""


def launch_chromium(playwright: Playwright) -> Browser:
    path = next(filter(None, map(shutil.which, BROWSERS)), None)
    if path is None:
        raise RuntimeError("The browser tests need Chromium or Chrome on PATH.")
    return playwright.chromium.launch(executable_path=path, args=FLAGS)


class Dashboard:
    """One user's browser. Each action waits until the page has answered, and its jobs too."""

    def __init__(
        self, browser: Browser, url: str, *, size: tuple[int, int] = (1280, 720), dark: bool = False
    ) -> None:
        context = browser.new_context(
            viewport={"width": size[0], "height": size[1]}, color_scheme="dark" if dark else "light"
        )
        context.set_default_timeout(PATIENCE_MS)
        self.url, self.page = url, context.new_page()

    def open(self, path: str = "", *, jobs: bool = True) -> None:
        """Load a page afresh, such as `vmd?sample=synthetic&vmd.modes=7`."""
        self.page.goto(f"{self.url}/{path}")
        self.idle(jobs=jobs)

    def go(self, title: str, *, jobs: bool = True) -> None:
        """Switch to a page through the menu, in the same session."""
        link = self.page.locator("a[data-testid^=stTopNav]").filter(
            has=self.page.get_by_text(title, exact=True), visible=True
        )
        for group in self.page.get_by_test_id("stTopNavSection").filter(visible=True).all():
            if link.count():
                break
            self.page.keyboard.press("Escape")
            group.click()
            self.page.get_by_test_id("stTopNavPopover").last.wait_for()
        link.first.click()
        self.page.wait_for_function("(title) => document.title.startsWith(title)", arg=title)
        self.idle(jobs=jobs)

    def idle(self, *, jobs: bool = True) -> None:
        self.page.evaluate("window.idleSince = 0")
        self.page.wait_for_function(IDLE, arg=jobs, polling=50)

    def control(self, key: str) -> Locator:
        return self.page.locator(f".st-key-{key.replace('.', '-').replace(' ', '-')}")

    def slide(self, key: str, steps: int, *, jobs: bool = True) -> None:
        """Move a slider by some steps, to the left if negative."""
        thumb = self.control(key).get_by_role("slider").first
        thumb.focus()
        for _ in range(abs(steps)):
            self.page.keyboard.press("ArrowRight" if steps > 0 else "ArrowLeft")
        self.page.wait_for_timeout(300)  # for the rerun to start
        self.idle(jobs=jobs)

    def drag(self, key: str, *shares: float, release: bool = True, jobs: bool = True) -> None:
        """Drag a slider's thumb through these shares of its track, at a hand's pace."""
        thumb = self.control(key).get_by_test_id("stSliderThumbValue").first.locator("..")
        thumb.hover()
        box, track = thumb.bounding_box(), thumb.locator("..").bounding_box()
        assert box and track
        self.page.mouse.down()
        for share in shares:
            place = track["x"] + share * track["width"], box["y"] + box["height"] / 2
            self.page.mouse.move(*place, steps=DRAG_STEPS)
        if release:
            self.page.mouse.up()
        self.idle(jobs=jobs)

    def choose(self, key: str, option: str, *, jobs: bool = True) -> None:
        """Pick from a menu or a row of buttons."""
        control = self.control(key)
        if control.get_by_role("combobox").count():
            control.get_by_role("combobox").click()
            control.get_by_role("combobox").fill(option)
            self.page.get_by_role("option", name=option, exact=True).click()
            self.page.keyboard.press("Escape")
        else:
            control.get_by_text(option, exact=True).click()
        self.idle(jobs=jobs)

    def click(self, text: str, *, jobs: bool = True) -> None:
        """Click a button, a link, a toggle or a fold by its words."""
        self.page.get_by_text(text, exact=True).filter(visible=True).first.click()
        self.idle(jobs=jobs)

    def click_point(self, key: str, point: Locator) -> None:
        """Click a chart's marker. Plotly takes a click only once its hover label is showing."""
        label = self.control(f"chart-{key}").locator(".hoverlayer > g").first
        for _ in range(HOVER_TRIES):
            self.page.mouse.move(0, 0)
            point.hover(force=True)
            self.page.wait_for_timeout(300)
            if label.count():
                break
        address = self.page.url
        point.click(force=True, delay=50)
        self.page.wait_for_function("(before) => location.href !== before", arg=address)
        self.idle()

    def upload(self, *files: Path, key: str | None = None, jobs: bool = True) -> None:
        place = self.control(key) if key else self.page.locator("body")
        with self.page.expect_response(lambda response: "upload_file" in response.url):
            place.locator("input[type=file]").first.set_input_files(files)
        self.page.wait_for_timeout(300)
        self.idle(jobs=jobs)

    def traces(self, key: str) -> list[dict[str, Any]]:
        """Name, type, x, y and z of each trace that a chart shows."""
        return self.control(f"chart-{key}").locator(".js-plotly-plot").evaluate(TRACES)

    def sentence(self, key: str) -> str:
        block = self.control(f"chart-{key}").or_(self.control(f"table-{key}"))
        return block.get_by_test_id("stCaptionContainer").last.inner_text().replace("\u2060", "")

    def download(self, label: str, key: str | None = None) -> bytes:
        """The file behind a button: one of a chart's or a table's, if its key is given."""
        place = self.control(f"downloads-{key}") if key else self.page.locator("body")
        with self.page.expect_download() as download:
            place.get_by_role("button", name=label).filter(visible=True).first.click()
        return Path(download.value.path()).read_bytes()

    @property
    def text(self) -> str:
        return self.page.get_by_test_id("stApp").inner_text().replace("\u2060", "")

    @property
    def errors(self) -> list[str]:
        shown = '[data-testid="stAlertContentError"], [data-testid="stException"]'
        return self.page.locator(shown).all_inner_texts()
