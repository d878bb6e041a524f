"""Grids, narrowing, the lightbox and search, over an archive of many pages and several shards."""

import re

import pytest
from playwright.sync_api import expect

from newsblaster.site import pagination
from newsblaster.store.manifest import search_shards
from tests.browser.hosting import static_host
from tests.newsblaster.site.newsroom import open_newsroom

DAYS, PHOTOS_PER_DAY = 3, 48
SHAPES = (1200, 800), (600, 900), (1600, 900), (800, 800), (2400, 800)


@pytest.fixture(scope="module")
def site(browser, tmp_path_factory):
    """Every second photo is indoors, every third of a crime, and every fourth from the Courier."""
    with open_newsroom(tmp_path_factory.mktemp("photos")) as room, pytest.MonkeyPatch.context() as patch:
        patch.setattr(pagination, "PAGE_SIZE", 10)
        patch.setattr(search_shards, "SHARD_SIZE", 100)
        for day in range(DAYS):
            for n in range(PHOTOS_PER_DAY):
                labels = {
                    "setting": "outdoor" if n % 2 else "indoor",
                    "event": "disaster" if n % 3 else "crime",
                }
                room.story(
                    title="Heron returns" if n == 0 else "Levee breaks",
                    caption=f"{'Heron' if n == 1 else 'Levee'} {day}-{n}",
                    outlet="Gazette" if n % 4 else "Courier",
                    shows=[room.photo(*SHAPES[n % len(SHAPES)], **labels)],
                )
            room.night()
    with static_host(room.output) as url:
        yield url


def test_rows_are_justified_and_uncropped_before_any_image_has_loaded(new_page, site):
    page = new_page(expected_error="ERR_FAILED")
    page.route("**/*.webp", lambda route: route.abort())
    page.goto(f"{site}/photos/")
    boxes = page.locator(".tile img").evaluate_all(
        """images => images.map(image => ({
            ...image.getBoundingClientRect().toJSON(),
            shape: image.getAttribute('width') / image.getAttribute('height'),
        }))"""
    )
    rows = [[box for box in boxes if box["top"] == top] for top in sorted({box["top"] for box in boxes})]
    assert len(rows) > 1
    assert all(box["width"] / box["height"] == pytest.approx(box["shape"], rel=0.03) for box in boxes)
    assert all(box["height"] == pytest.approx(row[0]["height"], abs=1) for row in rows for box in row)
    edge = page.locator("#photos").evaluate("grid => grid.getBoundingClientRect().right")
    assert all(row[-1]["right"] == pytest.approx(edge, abs=1) for row in rows[:-1])


def test_narrowing_reads_every_page_and_lives_in_the_address(page, site):
    found = page.locator(".narrow [role=status]")
    page.goto(f"{site}/photos/")
    page.get_by_label("Outlet").select_option("Gazette")
    expect(found).to_have_text("The latest 78 photos")
    page.get_by_role("button", name="More photos").click()
    expect(found).to_have_text("108 photos")
    page.get_by_label("Outlet").select_option("Any")
    page.get_by_label("Setting").select_option("Indoor")
    expect(found).to_have_text("72 photos")
    page.get_by_role("link", name="Crime").click()
    expect(found).to_have_text("24 photos")
    page.get_by_label("Outlet").select_option("Courier")
    for end in "From", "To":
        page.get_by_label(end, exact=True).fill("2024-03-02")
    query = "setting=indoor&by-outlet=courier&from-date=2024-03-02&to-date=2024-03-02"
    expect(page).to_have_url(f"{site}/photos/event/crime/index.html?{query}")
    page.reload()
    expect(found).to_have_text("4 photos")
    captions = page.locator(".tile img").evaluate_all("images => images.map(image => image.alt)")
    assert captions == ["Levee 1-36", "Levee 1-24", "Levee 1-12", "Levee 1-0"]
    page.get_by_role("button", name="Clear").click()
    expect(page.get_by_role("link", name="Older")).to_be_visible()
    expect(page).to_have_url(f"{site}/photos/event/crime/index.html")


def test_the_lightbox_goes_on_past_the_page_by_keyboard_alone(page, site):
    page.goto(f"{site}/photos/")
    on_page, caption = page.locator(".tile").count(), page.locator(".lightbox .about p").first
    page.locator(".tile > a").last.focus()
    page.keyboard.press("Enter")
    expect(caption).to_have_text(f"Levee 2-{PHOTOS_PER_DAY - on_page}")
    expect(page.get_by_label("Next photo")).to_be_enabled()
    expect(page.locator("#photos .tile")).not_to_have_count(on_page)
    for key in "ArrowRight", "ArrowRight", "ArrowLeft":
        page.keyboard.press(key)
    expect(caption).to_have_text(f"Levee 2-{PHOTOS_PER_DAY - on_page - 1}")
    expect(page.locator(".lightbox [data-task=event]")).to_be_visible()
    page.keyboard.press("Escape")
    expect(page.locator(".tile > a").nth(on_page)).to_be_focused()
    expect(page).to_have_url(f"{site}/photos/")


def test_on_a_phone_a_swipe_turns_and_back_closes(new_page, site):
    page = new_page(viewport={"width": 360, "height": 740}, has_touch=True, is_mobile=True)
    page.goto(f"{site}/photos/")
    page.locator(".tile > a").first.tap()
    touch = page.context.new_cdp_session(page)
    for kind, positions in ("touchStart", [280]), ("touchMove", [180]), ("touchMove", [80]), ("touchEnd", []):
        touch.send(
            "Input.dispatchTouchEvent", {"type": kind, "touchPoints": [{"x": x, "y": 140} for x in positions]}
        )
    expect(page.locator(".lightbox .about")).to_contain_text("Levee 2-46")
    page.go_back()
    expect(page.locator(".lightbox")).to_be_hidden()
    expect(page).to_have_url(f"{site}/photos/")


def test_search_spans_the_shards_and_leads_to_the_pages(page, site):
    page.goto(f"{site}/search.html")
    page.get_by_role("searchbox").fill("herons")
    expect(page.locator("#found")).to_have_text("3 stories and 3 photos")
    expect(page).to_have_url(f"{site}/search.html?q=herons")
    expect(page.locator(".tile")).to_have_count(3)
    page.get_by_role("link", name="Heron returns").first.click()
    expect(page).to_have_url(re.compile(rf"{site}/story/\d+.html"))
    page.goto(f"{site}/search.html?q=<b>zzyzx")
    expect(page.locator("#found")).to_have_text("Nothing was found for “<b>zzyzx”.")
