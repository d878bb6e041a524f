"""Reading the demo's site, from a static host or from disk."""

import re

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from tests.browser.hosting import static_host
from tests.newsblaster.site.newsroom import open_newsroom

PHONE = {"viewport": {"width": 360, "height": 740}}
SCROLLS_SIDEWAYS = "document.documentElement.scrollWidth > innerWidth"


def test_without_scripts_a_reader_gets_from_the_front_page_to_photos_and_editions(new_page, site):
    page = new_page(java_script_enabled=False)
    page.goto(f"{site}/")
    lead = page.locator(".lead h2").inner_text()
    page.locator(".lead h2 a").click()
    expect(page.locator("h1")).to_have_text(lead)
    for link in "Photos", re.compile("^Disaster"), re.compile("^Workers responding"):
        page.get_by_role("link", name=link, exact=True).click()
    page.locator(".tile > a").first.click()
    expect(page.locator("[data-task=disaster] .category")).to_have_text("Workers responding")
    page.get_by_role("link", name="Editions").click()
    page.locator(".editions a").last.click()
    page.get_by_role("link", name="World", exact=True).click()
    expect(page).to_have_url(re.compile(r"editions/[\d-]+/sections/world.html"))


@pytest.mark.parametrize("options", [{}, {"color_scheme": "dark", **PHONE}], ids=["desktop", "dark phone"])
def test_every_kind_of_page_fits_and_passes_axe(new_page, site, built_demo, options):
    page, axe = new_page(**options), Axe()
    photo = built_demo.rows("export", "photos")[0]["id"]

    def check():
        violations = axe.run(page).response["violations"]
        assert not [(page.url, found["id"], found["nodes"][0]["html"]) for found in violations]
        assert not page.evaluate(SCROLLS_SIDEWAYS), page.url

    paths = (
        "",
        "sections/us.html",
        "story/1.html",
        f"photo/{photo}.html",
        "themes.html",
        "photos/keywords.html",
    )
    for path in *paths, "photos/event/politics/":
        page.goto(f"{site}/{path}")
        check()
    page.locator(".tile > a").first.click()
    page.locator(".lightbox summary").first.click()
    check()
    page.goto(f"{site}/search.html?q=flood")
    expect(page.locator("#found")).to_contain_text("photo")
    check()


def test_long_unbroken_and_right_to_left_text_fits_a_phone(new_page, tmp_path):
    arabic = "ارتفاع منسوب النهر يجبر الآلاف على مغادرة منازلهم"
    with open_newsroom(tmp_path) as room:
        room.story(title=arabic, text=arabic, outlet="الجريدة")
        for width in 300, 1200, 2700:
            room.story(
                title="W" * 500, text="W" * 300, caption="W" * 900, outlet="W" * 80, shows=[room.photo(width)]
            )
        room.night()
    page = new_page(**PHONE)
    with static_host(room.output) as site:
        photo = next(room.output.glob("photo/*.html")).name
        others = "sections/world.html", "photos/", "photos/browse.html", "editions/", "outlets.html"
        for path in "story/2.html", f"photo/{photo}", *others, "":
            page.goto(f"{site}/{path}")
            assert not page.evaluate(SCROLLS_SIDEWAYS), path
        expect(page.locator(".lead h2")).to_have_css("direction", "rtl")


def test_a_hidden_outlet_stays_hidden_until_it_is_ticked_again(page, site):
    page.goto(f"{site}/story/1.html")
    button = page.locator("[data-hide]").first
    name, only_theirs = (
        button.get_attribute("data-name"),
        f"[data-outlets={button.get_attribute('data-hide')}]",
    )
    button.click()
    expect(page.locator(".toast")).to_contain_text(f"{name} is hidden")
    page.goto(f"{site}/")
    assert page.locator(only_theirs).count()
    expect(page.locator(f"{only_theirs}:visible")).to_have_count(0)
    page.get_by_role("link", name="Outlets").click()
    page.get_by_role("checkbox", name=name).check()
    page.go_back()
    expect(page.locator(only_theirs).first).to_be_visible()


def test_opened_from_disk_it_works_and_says_what_needs_a_server(page, built_demo):
    output = (built_demo.folder / "output").as_uri()
    page.goto(f"{output}/photos/index.html")
    page.locator(".tile > a").first.click()
    page.get_by_role("link", name="Every caption").click()
    page.get_by_text("Suggest a label").first.click()
    expect(page.get_by_text("has no server behind it").first).to_be_visible()
    expect(page.locator(".suggest button:visible")).to_have_count(0)
    page.goto(f"{output}/search.html?q=flood")
    expect(page.locator("#found")).to_have_text("Search needs a web server.")
