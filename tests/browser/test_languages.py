from playwright.sync_api import expect

from tests.newsblaster.site.newsroom import open_newsroom


def test_a_reader_of_a_french_site_hides_a_language(page, tmp_path):
    with open_newsroom(tmp_path) as room:
        room.configure('[site]\nlanguage = "fr"')
        room.story(title="Deich bricht", language="de")
        mixed = room.report(title="Fluss steigt", outlet="Bote", language="de")
        room.tell(room.report(mixed, title="La digue cède", language="fr"))
        room.night()
    site = room.output.as_uri()

    page.goto(f"{site}/outlets.html")
    page.get_by_label("allemand").uncheck()
    page.goto(f"{site}/index.html")
    expect(page.locator(".card h2:visible")).to_have_text(["La digue cède"])
    page.get_by_role("link", name="La digue cède").click()
    expect(page.get_by_text("Fluss steigt").first).to_be_hidden()
    page.locator("[data-hide]").click()
    expect(page.get_by_role("button", name="Annuler")).to_be_visible()
    counts = page.evaluate("[0, 2].map((n) => ngettext('%(num)s outlet', '%(num)s outlets', n))")
    assert counts == ["0 média", "2 médias"]
