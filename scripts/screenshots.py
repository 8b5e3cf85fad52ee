"""Take the manual's screenshots, in Chromium."""

from pathlib import Path

from playwright.sync_api import sync_playwright

from tests.browser.driver import Dashboard, launch_chromium
from tests.browser.server import serving

FOLDER = Path(__file__).parents[1] / "docs" / "images"
SHOTS = {  # the page's address, its height, and whether it is dark
    "home": ("", 720, False),
    "compare": ("compare", 960, False),
    "vmd": ("vmd", 720, True),
    "what-if": ("what_if", 720, False),
}

if __name__ == "__main__":
    with sync_playwright() as playwright, serving() as server:
        browser = launch_chromium(playwright)
        for name, (address, height, dark) in SHOTS.items():
            app = Dashboard(browser, server.url, size=(1280, height), dark=dark)
            app.open(address)
            app.page.screenshot(path=FOLDER / f"{name}.png")
