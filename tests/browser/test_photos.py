"""Grids, narrowing, the lightbox and search, over an archive of many pages and several shards."""

import re

import pytest
from playwright.sync_api import expect

from newsblaster.site import pagination, paths
from newsblaster.store import keywords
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
                photo = room.photo(*SHAPES[n % len(SHAPES)], **labels)
                if day == 0:
                    room.label(photo, keywords.MISSING, "levee")
                room.story(
                    title="Heron returns" if n == 0 else "Levee breaks",
                    caption=f"{'Heron' if n == 1 else 'Levee'} {day}-{n}",
                    outlet="Gazette" if n % 4 else "Courier",
                    shows=[photo],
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


def test_the_lightbox_goes_on_past_a_keywords_first_page_and_lets_the_reader_type(page, site):
    page.route(f"**/{paths.NO_SERVER}", lambda route: route.fulfill(content_type="text/css", body=""))
    page.goto(f"{site}/{paths.grid(paths.keyword('levee'))}")
    on_page, caption = page.locator(".tile").count(), page.locator(".lightbox .about p").first
    page.locator(".tile > a").last.click()
    page.keyboard.press("ArrowRight")
    expect(caption).to_have_text(following := f"Levee 0-{PHOTOS_PER_DAY - on_page - 1}")
    page.get_by_text("Correct the keywords").click()
    page.get_by_label("What else can be seen?").press_sequentially("bat")
    for key in "ArrowLeft", "ArrowLeft", "o":
        page.keyboard.press(key)
    expect(page.get_by_label("What else can be seen?")).to_have_value("boat")
    expect(caption).to_have_text(following)


def test_a_slow_image_never_stands_beside_another_photos_caption(page, site):
    page.goto(f"{site}/photos/")
    page.locator(".tile > a").first.click()
    image = page.locator(".stage img")
    expect(image).to_have_attribute("src", re.compile("large"))
    held = []
    page.route("**/*-large.webp", lambda route: held.append(route))
    for _ in range(2):
        page.keyboard.press("ArrowRight")
    expect(page.locator(".lightbox .about")).to_contain_text("Levee 2-45")
    thumbnail = page.locator(".tile img").nth(2).evaluate("image => image.src")
    expect(image).to_have_js_property("currentSrc", thumbnail)
    for route in reversed(held):
        route.continue_()
    expect(image).to_have_js_property("currentSrc", thumbnail.replace("small", "large"))


@pytest.mark.parametrize("query", ["", "?setting=outdoor"])
def test_reload_and_escape_keep_the_place(new_page, site, query):
    page = new_page(viewport={"width": 1000, "height": 400})
    page.goto(f"{site}/photos/{query}")
    page.locator(".tile > a").first.click()
    for position in range(1, 21):
        page.locator("#photos .tile").nth(position).wait_for(state="attached")
        page.keyboard.press("ArrowRight")
    link, caption = page.locator("#photos .tile > a").nth(20), page.locator(".lightbox .about p").first
    expect(caption).to_have_text(shown := link.get_attribute("data-caption"))
    for reloads in False, True:
        if reloads:
            link.click()
            page.reload()
            expect(caption).to_have_text(shown)
        page.keyboard.press("Escape")
        expect(link).to_be_focused()
        expect(link).to_be_in_viewport()
    page.reload()
    expect(link).to_be_in_viewport()
    expect(page.locator(".lightbox")).to_be_hidden()


def test_on_a_phone_the_close_button_stays_in_view(new_page, site):
    page = new_page(viewport={"width": 360, "height": 640}, has_touch=True, is_mobile=True)
    page.goto(f"{site}/photos/")
    page.locator(".tile > a").first.tap()
    page.locator(".lightbox .headlines").scroll_into_view_if_needed()
    expect(page.get_by_label("Next photo")).not_to_be_in_viewport()
    expect(page.get_by_label("Close")).to_be_in_viewport(ratio=1)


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
