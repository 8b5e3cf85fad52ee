"""The wheel, installed away from the checkout, serves every page with its samples."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

from app import PAGES
from tests.browser.driver import Dashboard
from tests.browser.server import serving

pytestmark = [pytest.mark.browser, pytest.mark.slow]


def test_the_installed_command_serves_every_page(tmp_path, chromium):
    site = tmp_path / "site"
    install = ["install", "--quiet", "--no-deps", "--no-build-isolation", "--target", str(site)]
    subprocess.run(
        [sys.executable, "-m", "pip", *install, str(Path(__file__).parents[2])], check=True
    )
    away = {"cwd": tmp_path, "env": os.environ | {"PYTHONPATH": str(site)}}
    where = "from forecasting.core.files import APP_ROOT; print(APP_ROOT)"
    assert str(site) in subprocess.check_output([sys.executable, "-c", where], text=True, **away)
    with serving(command=[str(site / "bin" / "loadscope")], **away) as server:
        app = Dashboard(chromium, server.url)
        for name, _, _ in (page for group in PAGES.values() for page in group):
            app.open("" if name == "home" else name, jobs=False)
            assert app.errors == [], name
            assert "01 Jan 2012 to 30 Dec 2014" in app.text, name
        app.page.context.close()
