import shutil

import pytest
from playwright.sync_api import sync_playwright

from tests.browser.hosting import static_host

BROWSERS = (
    "chromium-headless-shell",  # opens a page in under half the time
    "chromium",
    "chromium-browser",
    "google-chrome",
    "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
)
CHROMIUM = next(filter(None, map(shutil.which, BROWSERS)), None)
NO_CHROMIUM = (
    "Browser tests were not run, because Chromium was not found. "
    "Install it (on Debian: apt install chromium; on macOS: Google Chrome)."
)


def pytest_collection_modifyitems(items):
    """Skips by a mark, which pytest's summary reports once a file and not once a test."""
    for item in items:
        if CHROMIUM is None and "browser" in item.fixturenames:
            item.add_marker(pytest.mark.skip(reason=NO_CHROMIUM))


@pytest.fixture(scope="module")
def browser():
    """Not for the whole session, since Playwright keeps an event loop running in this thread."""
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM)


@pytest.fixture
def new_page(browser):
    """Opens pages with Playwright's options. An unexpected error in their consoles fails the test.

    A service worker would fetch the whole edition for every page, so a test must ask for one.
    """
    pages, errors = [], []

    def opened(expected_error=None, **options):
        def note(message):
            if message.type == "error" and not (expected_error and expected_error in message.text):
                errors.append(f"{message.text} {message.location['url']}")

        pages.append(page := browser.new_page(**{"service_workers": "block"} | options))
        page.set_default_timeout(15_000)
        page.on("console", note)
        page.on("pageerror", errors.append)
        return page

    yield opened
    for page in pages:
        page.close()
    assert not errors


@pytest.fixture
def page(new_page):
    return new_page()


@pytest.fixture(scope="module")
def site(browser, built_demo):
    """The address of the demo's site, on a host that only serves files."""
    with static_host(built_demo.folder / "output") as url:
        yield url
