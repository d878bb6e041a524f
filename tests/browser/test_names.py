"""The pages of people and places, and correcting a photo's names."""

import re

from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from newsblaster.site import paths
from newsblaster.store import names


def test_a_reader_corrects_names_and_the_editor_accepts(page, demo, archive):
    photo = archive.value("SELECT item FROM names WHERE item GLOB 'p*' AND kind = 'agency' ORDER BY item")
    with demo.serving() as server:
        page.goto(f"{server.url}/{paths.photo(photo)}")
        page.get_by_text("Correct the names").click()
        assert not Axe().run(page).response["violations"]
        page.get_by_label("What is missing?").select_option("missing-country")
        page.get_by_label("Name", exact=True).fill("malta")
        page.keyboard.press("Enter")
        expect(page.locator(".names .answer")).to_contain_text("The editor will look")

        page.goto(server.wait_for(r"signs in at (\S+)")[1])
        expect(page.locator(".change")).to_have_text(re.compile(r"Missing country\s+Malta"))
        page.get_by_role("button", name="Accept", exact=True).click()
        expect(page.locator(".brief")).to_contain_text("Missing country: Malta")
        assert f"{photo},missing-country,MT" in page.request.get(f"{server.url}/desk/labels.csv").text()

        page.goto(f"{server.url}/{paths.photo(photo)}")
        page.get_by_text("Correct the names").click()
        page.locator(".names .wrong[title=Agency]").first.click()
        expect(page.locator(".names .answer")).to_contain_text("in force")
    assert [task for _, task, _ in names.get_corrections(archive)] == ["missing-country", "wrong-agency"]


def test_the_index_leads_to_a_page_with_a_chart(new_page, site):
    page = new_page(viewport={"width": 360, "height": 700})
    page.goto(f"{site}/{paths.NAMES}")
    page.locator("main li a").first.click()
    expect(page.get_by_role("img", name="Chart of reports")).to_be_visible()
    page.get_by_text("Show as a table").click()
    expect(page.get_by_role("table")).to_be_visible()
    assert not Axe().run(page).response["violations"]
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
