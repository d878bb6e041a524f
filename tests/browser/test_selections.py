"""Ticking photos, and taking them away as a contact sheet and as CSV."""

import csv

import pytest
from playwright.sync_api import expect

from newsblaster.site import paths
from tests.browser.hosting import static_host
from tests.newsblaster.site.newsroom import open_newsroom

LONG = " ".join(["Überschwemmung in 東京, said a “witness”."] * 8)
FORMULA = '=HYPERLINK("http://gazette.test");@SUM(1) <b>"x"</b>'


@pytest.fixture(scope="module")
def room(tmp_path_factory):
    with open_newsroom(tmp_path_factory.mktemp("selections")) as room:
        room.story(shows=[shared := room.photo()], caption="The first caption.")
        room.story(shows=[room.photo()], caption=FORMULA, outlet="+Plus", url="http://plus.test/a")
        room.story(shows=[room.photo()], caption="")
        room.night()
        room.story(shows=[shared], caption=LONG, outlet="Courier · Daily", url="http://courier.test/b?c=1&d")
        room.night()
        yield room


@pytest.fixture(scope="module")
def site(browser, room):
    with static_host(room.output) as url:
        yield url


@pytest.fixture
def tabs(browser):
    with browser.new_context() as context:
        yield context.new_page(), context.new_page()


def test_a_selection_spans_pages_and_tabs_and_leaves_as_text(tabs, site):
    page, sheet = tabs
    sheet.goto(f"{site}/photos/selection.html")
    expect(sheet.get_by_text("Tick photos in any grid")).to_be_visible()
    page.goto(f"{site}/{paths.grid('by-outlet/courier-daily')}")
    page.get_by_label("Select this photo").check()
    page.goto(f"{site}/photos/")
    expect(page.locator(".tile :checked")).to_have_count(1)
    page.locator(".tile > a").nth(1).click()
    page.locator(".lightbox").get_by_label("Select this photo").check()
    page.keyboard.press("Escape")
    expect(page.locator(".tile :checked")).to_have_count(2)
    page.goto(page.locator(".tile > a").first.evaluate("link => link.href"))
    page.locator(".plate").get_by_label("Select this photo").check()
    expect(page.locator(".selection-bar")).to_contain_text("3 photos selected")

    expect(sheet.locator(".contact-sheet img")).to_have_count(3)
    expect(sheet.locator(".contact-sheet")).to_contain_text(FORMULA)
    with sheet.expect_download() as download:
        sheet.get_by_role("button", name="Download as CSV").click()
    with download.value.path().open(encoding="utf-8", newline="") as file:
        assert file.read(1) == "\ufeff"
        shared, formula, uncaptioned = csv.DictReader(file)
    assert shared == {
        "id": shared["id"],
        "date": "2024-03-02",
        "caption": LONG,
        "credit": "Pool",
        "outlet": "Courier · Daily",
        "url": "http://courier.test/b?c=1&d",
        "page": f"{site}/{paths.photo(shared['id'])}",
    }
    assert (formula["caption"], formula["outlet"]) == ("'" + FORMULA.replace(";", ";'"), "'+Plus")
    assert uncaptioned["caption"] == ""

    sheet.get_by_role("button", name="Remove").last.click()
    expect(page.locator(".plate input")).not_to_be_checked()
    sheet.emulate_media(media="print")
    expect(sheet.get_by_role("button")).to_have_count(0)
    expect(sheet.get_by_text("http://plus.test/a")).to_be_visible()


def test_a_search_result_can_be_ticked_and_is_marked_once_it_leaves_the_site(new_page, site):
    page = new_page(expected_error="404")
    page.goto(f"{site}/search.html?q=first caption")
    page.get_by_label("Select this photo").first.check()
    page.route("**/photo/*.html", lambda route: route.fulfill(status=404))
    page.get_by_role("link", name="Print or download").click()
    expect(page.locator(".contact-sheet li")).to_contain_text("It may have been removed.")
