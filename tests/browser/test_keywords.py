"""Keywords, their regions and search by description."""

import re
from io import BytesIO

import pytest
from axe_playwright_python.sync_playwright import Axe
from PIL import Image, ImageStat
from playwright.sync_api import expect

from newsblaster.site import paths


@pytest.fixture
def cat(archive):
    return archive.value("SELECT photo FROM images WHERE instr(caption, 'tabby cat')")


def test_a_region_lights_up_without_scripts(new_page, site, archive):
    def brightness():
        return ImageStat.Stat(Image.open(BytesIO(page.locator(".mount").screenshot())).convert("L")).mean[0]

    page = new_page(java_script_enabled=False, reduced_motion="reduce")
    photo = archive.value("SELECT photo FROM images WHERE instr(caption, 'stranded flood victims')")
    page.goto(f"{site}/{paths.photo(photo)}")
    lit, keyword, plain = (
        page.locator(".spotlights path:visible"),
        page.locator("[data-spot='0'] a"),
        brightness(),
    )
    expect(lit).to_have_count(0)
    keyword.focus()
    expect(lit).to_have_class("spot-0")
    assert brightness() < 0.95 * plain
    assert page.locator(".spotlights").bounding_box() == pytest.approx(
        page.locator(".mount img").bounding_box(), abs=1
    )
    keyword.blur()
    keyword.hover()
    expect(lit).to_have_class("spot-0")
    expect(page.locator(".needs-server")).to_be_hidden()
    keyword.click()
    expect(page.locator(f".tile > a[href*={photo}]")).to_be_visible()


def test_a_reader_searches_and_corrects_and_the_editor_accepts(page, demo, cat):
    first = page.locator("[data-results=photo] .tile > a").first
    is_cat = re.compile(cat)
    with demo.serving() as server:
        sign_in = server.wait_for(r"signs in at (\S+)")[1]
        page.goto(f"{server.url}/search.html?q=whiskers and green eyes")
        expect(first).to_have_attribute("href", is_cat, timeout=60_000)
        page.get_by_text("Narrow the search").click()
        page.get_by_label("Event").select_option("disaster")
        expect(page.locator("#found")).to_contain_text("Nothing was found")
        page.goto(f"{server.url}/search.html")
        page.locator("[type=file]").set_input_files(demo.folder / "output" / paths.picture(cat, "large"))
        expect(first).to_have_attribute("href", is_cat, timeout=60_000)
        assert not Axe().run(page).response["violations"]

        page.goto(f"{server.url}/{paths.photo(cat)}")
        page.get_by_text("Correct the keywords").click()
        page.get_by_label("What else can be seen?").fill("Whiskers")
        page.keyboard.press("Enter")
        expect(page.locator(".keywords .answer")).to_contain_text("will look at “Whiskers”")

        page.goto(sign_in)
        expect(page.locator(".change")).to_have_text(re.compile(r"Missing keyword\s+whisker"))
        page.get_by_role("button", name="Accept", exact=True).click()
        expect(page.locator(".brief")).to_contain_text("Missing keyword: whisker")
        assert f"{cat},missing-keyword,whisker" in page.request.get(f"{server.url}/desk/labels.csv").text()
        page.goto(f"{server.url}/{paths.photo(cat)}")
        page.get_by_text("Correct the keywords").click()
        page.locator(".wrong[value=cat]").click()
        expect(page.locator(".keywords .answer")).to_have_text("Removed “cat”.")
        expect(page.locator(".named").get_by_text("cat", exact=True)).to_have_count(0)

        page.get_by_role("button", name="Search for photos like this").click()
        expect(first).to_be_visible()
        expect(first).not_to_have_attribute("href", is_cat)
