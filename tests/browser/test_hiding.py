"""Hiding outlets and muting subjects."""

import re
from contextlib import closing
from sqlite3 import connect
from threading import Thread

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect
from werkzeug.serving import make_server

from newsblaster.server.app import create_app
from newsblaster.server.backend import Backend
from tests.browser.hosting import static_host
from tests.newsblaster.site.newsroom import open_newsroom

WIRE, SLUG = "Make-Believe Wire", "make-believe-wire"
# Everything that a reader can see, hear or follow. `innerText` would list a menu's hidden options.
PERCEIVABLE = """() => {
  const all = (selector) => [...document.querySelectorAll(selector)];
  for (const details of all("details:not([name])")) details.open = true;
  for (const option of all("option[hidden]")) option.remove();
  const shown = (selector) => all(selector).filter((node) => node.checkVisibility());
  return [
    document.title,
    document.body.innerText,
    ...all("article:not([hidden]) option").map((option) => option.text),
    ...shown("img").map((image) => image.alt),
    ...shown("a[rel=noreferrer]").map((link) => link.href),
  ].join("\\n");
}"""


def choose(page, name, *values):
    page.evaluate("([name, values]) => storedSets.get(name).replace(values)", [name, list(values)])


@pytest.fixture(scope="module")
def only_the_wires(built_demo):
    """The wire's name, and the addresses, headlines, sentences and captions that no other outlet has."""
    query = """SELECT outlet, articles.url, title, text, caption FROM articles
        LEFT JOIN images ON article = articles.id"""
    with closing(connect(built_demo.folder / "data/archive.sqlite3")) as db:
        rows = [(outlet, "\n".join(filter(None, texts))) for outlet, *texts in db.execute(query)]
    others = "\n".join(text for outlet, text in rows if outlet != WIRE)
    own = {part[:70] for outlet, text in rows if outlet == WIRE for part in re.split(r"\n|(?<=\.) ", text)}
    return {WIRE, *(part for part in own if len(part) > 25 and part not in others)}


def traces(page, texts):
    perceivable = page.evaluate(PERCEIVABLE).casefold()
    return [text for text in texts if text.casefold() in perceivable]


def test_no_kind_of_page_keeps_a_trace_of_a_hidden_outlet(page, site, built_demo, only_the_wires):
    output = built_demo.folder / "output"

    def fullest(pattern):
        """Returns the page of a kind that names the wire most often."""
        found = max(sorted(output.glob(pattern)), key=lambda file: file.read_text().count(SLUG))
        return found.relative_to(output)

    page.goto(f"{site}/photos/by-outlet/{SLUG}/")
    assert len(traces(page, only_the_wires)) > 3
    ticked = page.eval_on_selector_all(".tick input", "boxes => boxes.map((box) => box.click()).length")
    choose(page, "hidden outlets", SLUG)

    kinds = "index", "sections/*", "story/*", "photo/*", "place/*", "themes", "editions/*/index"
    for kind in *kinds, "photos/keywords", "photos/browse", "photos/by-keyword/*/index", "photos/index":
        page.goto(f"{site}/{fullest(f'{kind}.html')}")
        assert not traces(page, only_the_wires), kind

    shared = page.locator(f".tile:visible[data-listings*='{SLUG}']")
    left = shared.count()
    assert 0 < left < ticked
    shared.first.locator("> a").click()
    expect(page.locator(".lightbox .provenance")).to_be_attached()
    assert not traces(page, only_the_wires)

    for path, ready in {
        "editions/": ".editions li:last-child b.recounted",
        "photos/selection.html": f"[role=status]:text-is('{left} photos')",
        "search.html?q=cup": "#found:has-text(' and ')",
    }.items():
        page.goto(f"{site}/{path}")
        expect(page.locator(ready)).to_be_visible()
        assert not traces(page, only_the_wires), path

    page.goto(f"{site}/photos/?from-date=2000-01-01")
    expect(page.locator(".narrow [role=status]")).to_contain_text("photos")
    expect(page.locator(".narrow [role=status]")).to_have_text(
        f"{page.locator('.tile:visible').count()} photos"
    )


@pytest.fixture(scope="module")
def room(browser, tmp_path_factory):
    with open_newsroom(tmp_path_factory.mktemp("hiding")) as room:
        shared = room.photo()
        for number in range(14):
            room.report(1 if number else None, f"Budget {number}", f"Town {number}")
        room.tell(1)
        room.report(None, "Ferry halted", "Wire", [shared], "Wire's pier.", text="The wire saw a ferry stop.")
        room.report(2, "Crews walk out", "Post", [shared], "Post's pier.", text="Pay talks failed on Monday.")
        room.tell(room.report(2, "Ferry strike spreads", "Wire", text="More ports joined in today."))
        room.story(title="Grève à São Paulo", outlet="Wire", shows=[room.photo()], caption="A pier.")
        room.story(title="東京で地震が発生", outlet="Post")
        room.night()
        yield room


@pytest.fixture(scope="module")
def host(room):
    with static_host(room.output) as url:
        yield url


def test_others_stand_in_and_the_front_page_closes_up(page, host):
    page.goto(f"{host}/")
    headlines, tally = page.locator(".card h2:visible"), page.locator(".tally")
    published, towns = headlines.all_inner_texts(), [f"town-{number}" for number in range(14)]

    choose(page, "hidden outlets", "wire", *towns)
    expect(headlines).to_have_text(["Crews walk out", "東京で地震が発生"])
    expect(page.locator(".lead [data-quote]:visible")).to_have_text("Pay talks failed on Monday. Post")
    expect(page.locator(".lead img")).to_have_attribute("alt", "Post's pier.")
    expect(page.locator(".lead img")).to_have_attribute("src", re.compile("-large"))
    expect(tally).to_have_text("2 stories from 1 outlet")

    choose(page, "hidden outlets", "wire", "post", *towns[1:])  # a card has no room for the last headline
    expect(headlines).to_have_text(["A story that other outlets also reported"])
    choose(page, "hidden outlets", "wire", "post", *towns)
    expect(page.locator(".hidden-page")).to_contain_text("hidden or muted everything")
    choose(page, "hidden outlets")
    expect(headlines).to_have_text(published)
    expect(tally).to_have_text("4 stories from 16 outlets")


def test_muted_words_match_whole_in_any_script(page, host):
    page.goto(f"{host}/sections/world.html")
    for word, left in {"GREVE a sao": 3, "地震": 3, "ferry strike": 3, "err": 4, "town": 4, "!": 4}.items():
        choose(page, "muted subjects", f"word:{word}")
        expect(page.locator(".card:visible")).to_have_count(left)
        expect(page.locator("[data-count=stories]")).to_have_text(f"{left} stories")


def test_a_story_page_follows_other_tabs_and_explains_itself_on_a_phone(browser, host):
    with browser.new_context(viewport={"width": 390, "height": 700}, service_workers="block") as context:
        page, other = context.new_page(), context.new_page()
        other.goto(f"{host}/story/3.html")
        page.goto(f"{host}/story/2.html")
        assert page.locator("a.source").first.bounding_box()["height"] >= 24
        page.get_by_role("button", name="Hide Wire").click()
        expect(page).to_have_title(re.compile("^Crews walk out · "))
        expect(page.locator(".story .page-head")).to_contain_text("1 report from 1 outlet")
        expect(page.locator(".toast")).to_have_css("position", "static")
        page.get_by_role("button", name="Close").click()
        expect(page.locator(".toast")).to_have_count(0)

        expect(other).to_have_title(re.compile("^Hidden · "))
        assert not Axe().run(other).response["violations"]
        other.get_by_role("button", name="Show it anyway").click()
        expect(other.locator("h1")).to_have_text("Grève à São Paulo")

        choose(page, "muted subjects", "word:crews")
        expect(page.locator(".hidden-page")).to_contain_text("muted")
        page.get_by_role("button", name="Show it anyway").click()
        expect(page.locator("h1")).to_have_text("Crews walk out")


def test_both_searches_keep_a_shared_photo_and_count_what_they_show(page, room, host):
    server = make_server("127.0.0.1", 0, create_app(Backend(room.config, print)), threaded=True)
    Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
    page.route("**/find?*without-matches*", lambda route: route.fulfill(json={"fitting": [], "closest": []}))
    try:
        for site in host, f"http://127.0.0.1:{server.port}":
            page.goto(f"{site}/search.html?q=pier")
            expect(page.locator("#found")).to_have_text("0 stories and 2 photos")
            choose(page, "hidden outlets", "wire")
            expect(page.locator("#found")).to_have_text("0 stories and 1 photo")
            expect(page.locator(".tile:visible")).to_have_text(re.compile(r"Post's pier\.\s*Pool · Post"))
            for words, found in {
                "ferry": "for “ferry”",
                "talks": "1 story and 0",
                "wire's": "for “wire's”",
            }.items():
                page.get_by_role("searchbox").fill(words)
                expect(page.locator("#found")).to_contain_text(found)
            page.get_by_role("searchbox").fill("pier")
            choose(page, "muted subjects", "word:pier")
            expect(page.locator("#found")).to_have_text("Nothing was found for “pier”.")
    finally:
        server.shutdown()
