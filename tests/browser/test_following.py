"""What a browser remembers of its reader: read marks, visits, followed subjects and saved stories."""

import json

from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from newsblaster.site.pages import following
from newsblaster.store import stories
from tests.browser.hosting import static_host
from tests.newsblaster.site.newsroom import open_newsroom

FORMAT = {"format": "newsblaster settings 1"}
# Playwright's clock would hide from the page that it was reloaded.
TWO_HOURS_PASS = """() => {
  const visits = readStored("visits");
  visits.latest.time -= 2 * 3_600_000;
  writeStored("visits", visits);
}"""


def choose_file(page, content):
    content = content if isinstance(content, bytes) else json.dumps(content).encode()
    page.get_by_label("Import").set_input_files(
        {"name": "a.json", "mimeType": "text/plain", "buffer": content}
    )


def test_marks_and_saved_stories_keep_up_with_later_editions(new_page, tmp_path):
    page = new_page(expected_error="404")
    with open_newsroom(tmp_path) as room, static_host(room.output) as site:
        levee, ferry = room.story(title="Levee breaks"), room.story(title="Ferry strike")
        room.night()
        since, card = page.locator("#since-last-visit"), page.locator(f".card[data-story='{levee}']")
        page.goto(f"{site}/")
        expect(since).to_be_hidden()
        page.locator(f"[data-story='{ferry}'] .save").click()
        card.get_by_role("link", name="Levee breaks").click()
        expect(page.locator("h1")).to_have_text("Levee breaks")
        page.go_back()
        expect(card.locator(".read-mark")).to_have_text("Read")

        room.tell(room.report(levee, outlet="Courier"))
        room.story(title="Mayor resigns")
        room.night(days_on=5)
        for _ in range(2):
            page.reload()
            expect(since).to_contain_text("1 new story, 1 story has developed")
            expect(card.locator(".read-mark")).to_have_text("Developed since you read it")
            expect(page.locator(".card:has(.visit-mark) h2")).to_have_text(["Mayor resigns"])

        page.evaluate(TWO_HOURS_PASS)
        page.reload()
        expect(since).to_contain_text("1 new story")
        page.evaluate(TWO_HOURS_PASS)
        page.goto(f"{site}/sections/world.html")
        page.goto(f"{site}/")
        expect(since).to_have_text("Nothing is new since your last visit, 2 hours ago.")

        stories.merge(room.archive, ferry, levee)
        room.tell(levee)
        room.publish()
        page.goto(f"{site}/story/{levee}.html")
        expect(page.locator(".story .save")).to_have_text("Saved")
        room.story(title="Snow falls")
        room.night(days_on=5)
        for number in range(12):
            room.story(title=f"Snow melts {number}", outlet="Courier" if number else "Wire")
        room.night()
        page.goto(f"{site}/sections/world.html")
        expect(page.locator(".visit-mark")).to_have_count(12)
        page.goto(f"{site}/")
        assert page.locator(".card").count() < 11
        expect(since).to_contain_text(": 12 new stories.")
        page.evaluate("hiddenOutlets.choose('wire', true)")
        expect(since).to_contain_text(": 11 new stories.")
        page.goto(f"{site}/following.html")
        expect(page.locator(f"#saved .card[data-story='{levee}'] .save")).to_have_text("Saved")
        expect(page.locator("#saved .card")).to_have_count(1)
        page.evaluate("mutedSubjects.replace(['word:levee', 'word:ferry'])")
        expect(page.locator("#saved .notice")).to_have_text("1 saved story is hidden or muted.")
        page.evaluate("savedStories.put('999', 'Long gone')")
        expect(page.locator("#saved h3 a:not([href])")).to_have_text("Long gone")


def test_a_followed_word_is_found_anywhere_in_the_edition_and_in_a_summary(page, tmp_path, monkeypatch):
    monkeypatch.setattr(following, "STORIES_PER_PART", 1)
    with open_newsroom(tmp_path) as room, static_host(room.output) as site:
        room.tell(room.report(room.report(), title="Port shuts", text="The ferry stays in."))
        room.story(title="Ferryman retires")
        room.story(title="Ferry strike")
        room.night()
        page.goto(f"{site}/search.html")
        page.get_by_role("searchbox").fill("ferry")
        page.get_by_role("button", name="Follow: ferry").click()
        page.get_by_role("link", name="Following").click()
        expect(page.locator(".subject-counts")).to_have_text("ferry 2")
        assert set(page.locator("#followed h3").all_inner_texts()) == {"Port shuts", "Ferry strike"}


def test_followed_subjects_fill_their_page_and_settings_move_to_another_browser(new_page, site, built_demo):
    output = built_demo.folder / "output"
    listed = json.loads((output / "edition.json").read_bytes())["stories"]
    story = next(story for story in listed if "story-names" in (output / story["page"]).read_text())
    page = new_page(viewport={"width": 360, "height": 740})
    page.goto(f"{site}/{story['page']}")
    for link in page.locator(".masthead nav a").all():
        expect(link).to_be_in_viewport(ratio=1)
    expect(page.get_by_role("link", name="More news", exact=True)).to_be_visible()
    page.locator(".story-names .follow").first.click()
    name = page.locator(".story-names .subject-buttons").first.get_attribute("data-name")
    page.goto(f"{site}/settings.html")
    for typed, button in ("FLOOD", "Follow"), ("make-believe wire", "Mute"), ("yodelling", "Mute"):
        page.fill("#subject", typed)
        page.get_by_role("button", name=button, exact=True).click()
    assert not Axe().run(page).response["violations"]
    with page.expect_download() as download:
        page.get_by_role("button", name="Export").click()

    other = new_page()
    other.goto(f"{site}/settings.html")
    choose_file(other, download.value.path().read_bytes())
    expect(other.locator(".choice-list bdi")).to_have_text([name, "flood", "yodelling", "Make-Believe Wire"])
    expect(other.locator("#read-marks")).to_contain_text("1 story is marked")
    other.get_by_role("button", name="Remove: Make-Believe Wire").click()
    other.get_by_role("link", name="Following").click()
    expect(other.locator(f"#followed .card[data-story='{story['id']}']")).to_be_visible()
    expect(other.locator("#followed .card", has_text="Flood").first).to_be_visible()
    expect(other.locator("#followed .card", has_text="Stocks")).to_have_count(0)
    assert not Axe().run(other).response["violations"]


BAD_FILES = [
    (b"", "not a file of exported settings"),
    (b"\xff\x00{", "not a file of exported settings"),
    ([FORMAT], "not a file of exported settings"),
    (b" " * 1_000_001, "larger than 1 MB"),
    (
        FORMAT | {"hidden outlets": ["a"], "saved stories": ["javascript:alert(1) A"]},
        "“saved stories” is damaged",
    ),
    (FORMAT | {"followed subjects": "word:a"}, "“followed subjects” is damaged"),
    (FORMAT | {"muted subjects": [None]}, "“muted subjects” is damaged"),
    (FORMAT | {"saved stories": [f"{number} A" for number in range(501)]}, "more than 500 entries"),
]


def test_a_bad_file_changes_nothing_and_imported_text_stays_text(page, site):
    page.goto(f"{site}/settings.html")
    status = page.locator("#transfer [role=status]")
    for content, message in BAD_FILES:
        status.evaluate("status => status.replaceChildren()")
        choose_file(page, content)
        expect(status).to_contain_text(f"{message}. Nothing was changed.")
        assert page.evaluate("localStorage.length") == 0

    markup, marks = "<img src=x onerror=alert(1)>", [f"{number} 1" for number in range(4000)]
    lists = {"saved stories": [f"1 {markup}"], "followed subjects": [f"word:{markup}"], "read stories": marks}
    choose_file(page, FORMAT | lists | {"hidden languages": [markup]})
    expect(page.locator(".choice-list :is(a, bdi)")).to_have_text([markup] * 3)
    expect(page.locator(".choice-list a")).to_have_attribute("href", f"{site}/story/1.html")
    expect(page.locator("#read-marks")).to_contain_text("3,000 stories")


def test_with_storage_blocked_a_choice_lasts_for_the_page(page, site):
    page.add_init_script(
        "Object.defineProperty(window, 'localStorage', {get() { throw new DOMException() }})"
    )
    page.goto(f"{site}/settings.html")
    page.fill("#subject", "flood")
    page.keyboard.press("Enter")
    expect(page.locator(".choice-list bdi")).to_have_text(["flood"])
    expect(page.get_by_text("This browser keeps nothing")).to_be_visible()
    expect(page.locator("#offline input")).to_be_disabled()
