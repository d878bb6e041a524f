"""The installed app, and the copy of the latest edition that it shows when the site is out of reach."""

import pytest
from playwright.sync_api import expect

from tests.browser.hosting import PrefixedFileHandler, static_host
from tests.newsblaster.site.newsroom import open_newsroom

CACHED_URLS = """async () => {
  const opened = await Promise.all((await caches.keys()).map((name) => caches.open(name)));
  return Promise.all(opened.map(async (cache) => (await cache.keys()).map(({ url }) => url)));
}"""
DISCONNECT = 0


class FailingHandler(PrefixedFileHandler):
    """Answers the paths that contain a key of `failures` with its status, or hangs up on them."""

    failures: dict[str, int]

    def send_head(self):
        status = next((status for part, status in self.failures.items() if part in self.path), None)
        if status is None:
            return super().send_head()
        if status != DISCONNECT:
            self.send_error(status)
        return None


@pytest.fixture
def failures():
    FailingHandler.failures = {}
    return FailingHandler.failures


def test_the_latest_edition_is_readable_offline_and_says_which_it_is(new_page, tmp_path, failures):
    page = new_page("Failed to load resource", service_workers="allow")
    notice = page.locator(".notice.offline")
    with open_newsroom(tmp_path) as room, static_host(room.output, FailingHandler) as site:
        room.story(title="Levee breaks", shows=[room.photo()])
        room.night(days_on=5)
        page.goto(f"{site}/settings.html")
        expect(page.locator("#offline")).to_contain_text(
            "The edition of Friday, March 1, 2024 is on this device."
        )
        app = page.context.new_cdp_session(page).send("Page.getAppManifest")
        assert not app["errors"]
        assert app["manifest"]["startUrl"] == f"{site}/index.html"
        assert all(page.request.get(icon["url"]).body()[1:4] == b"PNG" for icon in app["manifest"]["icons"])

        failures["/"] = DISCONNECT
        page.goto(f"{site}/")
        expect(notice).to_contain_text("Offline copy of the edition of Friday, March 1, 2024.")
        page.get_by_role("link", name="Levee breaks").click()
        expect(page.locator(".plate img")).not_to_have_js_property("naturalWidth", 0)
        page.goto(f"{site}/photos/")
        expect(page.locator("h1")).to_have_text("This page is not in the offline copy")
        page.get_by_role("link", name="Search").click()
        expect(page.locator("h1")).to_have_text("This page is not in the offline copy")
        page.get_by_role("link", name="World").click()
        expect(notice).to_be_visible()

        page.evaluate("syncOfflineCopy()")
        room.story(title="Snow falls")
        room.night()
        failures.clear()
        failures["story/"] = 502
        page.evaluate("document.dispatchEvent(new Event('visibilitychange'))")
        page.locator(".newer-edition a").click()
        expect(page.locator(".lead h2")).to_have_text("Snow falls")
        expect(notice).to_have_count(0)
        assert page.evaluate("syncOfflineCopy()") == "2024-03-01"  # half a copy replaces nothing

        failures.clear()
        page.goto(f"{site}/search.html")
        assert page.evaluate("syncOfflineCopy()") == "2024-03-06"
        [cached] = page.evaluate(CACHED_URLS)
        assert [url for url in cached if "story/" in url or "search" in url] == [f"{site}/story/2"]

        failures["/"] = 502
        page.goto(f"{site}/")
        expect(notice).to_contain_text("March 6")

        failures["/"] = 401
        assert page.reload().status == 401
        assert page.evaluate(CACHED_URLS) == []
