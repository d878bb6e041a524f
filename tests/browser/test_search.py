"""The search page, on a static host and with a server."""

from threading import Thread

import pytest
from playwright.sync_api import expect
from werkzeug.serving import make_server

from newsblaster.server.app import create_app
from newsblaster.server.backend import Backend
from tests.browser.hosting import static_host
from tests.newsblaster.site.newsroom import open_newsroom
from tests.newsblaster.site.queries import SHOWN_CASES, add_stories


@pytest.fixture(scope="module")
def room(browser, tmp_path_factory):
    with open_newsroom(tmp_path_factory.mktemp("search")) as room:
        add_stories(room)
        yield room


def search(page, query, status):
    page.get_by_role("searchbox").fill(query)
    page.keyboard.press("Enter")
    expect(page.locator("#found")).to_have_text(status)


def test_a_static_copy_finds_what_it_shows_and_nothing_else(page, room):
    with static_host(room.output) as site:
        page.goto(f"{site}/search.html")
        for query, titles in SHOWN_CASES:
            search(page, query, "1 story and 0 photos" if titles else f"Nothing was found for “{query}”.")
            expect(page.locator(".card h3")).to_have_text(titles)
            assert bool(page.locator(".card mark").count()) == bool(titles), query
        search(page, "pool", "0 stories and 2 photos")
        search(page, "fauci", "1 story and 0 photos")


def test_the_server_finds_full_texts_without_waiting_for_the_model(page, room):
    server, held = make_server("127.0.0.1", 0, create_app(Backend(room.config, print)), threaded=True), []
    Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
    try:
        page.route("**/find?*without-matches*", lambda route: held.append(route))
        page.goto(f"http://127.0.0.1:{server.port}/search.html")
        search(page, "fauci", "4 stories and 0 photos")
        expect(page.locator(".card mark")).to_have_text(["Fauci"] * 3)
        expect(page.locator(".card", has_text="Silent")).to_contain_text("The words are in")
        search(page, "dyke", "0 stories and 1 photo")
        expect(page.locator(".tile figcaption")).to_have_text("Pool · Herald")
        search(page, "fauci", "4 stories and 0 photos")
        page.get_by_text("Narrow the search").click()
        page.get_by_label("Outlet").select_option("courier")
        expect(page.locator(".card h3")).to_have_text(["Briefing"])

        with page.expect_request("**/find?q=heron*without-matches*"):
            search(page, "heron", "0 stories and 1 photo")
        expect(page.locator(".tile mark")).to_have_text("heron")
        held[-1].fulfill(json={"fitting": [f"photo/{next(room.output.glob('photo/*')).name}"], "closest": []})
        expect(page.locator("section:last-of-type h2:visible")).to_have_text("Photos that may resemble it")
        expect(page.locator("#found")).to_have_text("0 stories and 1 photo")
    finally:
        server.shutdown()
