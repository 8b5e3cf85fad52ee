"""One dashboard and one Chromium for all browser tests; each test is a new user."""

import pytest
from playwright.sync_api import sync_playwright

from tests.browser.driver import Dashboard, launch_chromium
from tests.browser.server import serving


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """Keep the browser tests on one pytest-xdist worker, so that they share its server."""
    for item in items:
        if item.get_closest_marker("browser"):
            item.add_marker(pytest.mark.xdist_group("browser"))


@pytest.fixture(scope="session")
def server():
    with serving() as running:
        yield running.url


@pytest.fixture(scope="session")
def chromium():
    with sync_playwright() as playwright:
        yield launch_chromium(playwright)


@pytest.fixture
def new_user(server, chromium):
    """Call it for each user that a test needs."""
    users = []

    def arrive(**options):
        users.append(Dashboard(chromium, server, **options))
        return users[-1]

    yield arrive
    for user in users:
        user.page.context.close()


@pytest.fixture
def app(new_user):
    return new_user()
