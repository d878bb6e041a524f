"""What the pages say."""

import json
from io import BytesIO

import feedparser
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from newsblaster.site import paths
from newsblaster.site.quotes import shorten
from newsblaster.store import stories
from tests.newsblaster.site.reader import contents, faults, page, text, tiles

HOSTILE = '<script>alert(1)</script>"><img src=x>]]>&amp;{{ 7 * 7 }}\x0b'


def test_the_demo_is_whole_and_has_similar_photos(built_demo):
    output = built_demo.folder / "output"
    assert not faults(output)
    with_similar = [file for file in output.glob("photo/*.html") if b"Similar photos" in file.read_bytes()]
    assert len(with_similar) > len(built_demo.rows("export", "photos")) / 2


def test_an_old_edition_keeps_its_words_while_the_story_moves_on(room):
    story = room.story(title="Talks open")
    room.night()
    room.tell(room.report(story, title="Talks end", outlet="Courier", text="A deal is signed."))
    room.night()
    assert text(room.output, "editions/2024-03-01/index.html", "//article//h2") == "Talks open"
    assert text(room.output, paths.FRONT, "//article//h2") == "Talks end"
    assert text(room.output, paths.story(story), "//*[@class='whats-new']/p") == "A deal is signed. Courier"
    assert "A deal" not in text(room.output, paths.story(story), "//*[@class='summary']")
    assert text(room.output, paths.story(story), "//*[@class='timeline']//b") == "Talks open Talks end"
    [listed] = json.loads((room.output / "editions/2024-03-02/edition.json").read_text())["stories"]
    assert listed["outlets"] == ["Gazette", "Courier"]
    assert (room.output / "editions/2024-03-02" / listed["page"]).exists()


def test_a_merged_story_leads_to_its_successor_and_is_listed_once(room):
    survivor, retired = room.story(), room.story()
    room.night()
    stories.merge(room.archive, retired, survivor)
    room.publish()
    refresh = page(room.output, paths.story(retired)).xpath("//meta[@http-equiv='refresh']/@content")
    assert refresh == [f"0; url=../story/{survivor}.html"]
    assert page(room.output, paths.FRONT).xpath("//article//h2/a/@href") == [paths.story(survivor)]


def test_a_doubtful_label_is_shown_as_unsure(room):
    photo = room.photo(confidence=0.55)
    room.predict(photo, "event", "disaster", 0.3, evidence=("levee",))
    room.story(section="sports", confidence=0.3, shows=[photo])
    room.night()
    assert tiles(room.output, "photos/event/not-sure/index.html") == [photo]
    for listing in "event/disaster", "disaster/wreckage", "setting/outdoor", "section/sports":
        assert not tiles(room.output, paths.grid(listing))
    label = text(room.output, paths.photo(photo), "//*[@data-task='event']/p")
    assert label == "Event Not sure Disaster? 30% Decided by levee"
    assert "Levee" in text(room.output, paths.section(paths.MORE_NEWS))
    assert "Levee" not in text(room.output, paths.section("sports"))


def test_an_old_photo_reused_as_new_says_so(room):
    photo = room.photo()
    room.story(shows=[photo], caption="The flood of 2024.")
    room.night(days_on=400)
    story = room.story(shows=[photo], caption="Today's flood.", outlet="Courier")
    room.night()
    page_text = text(room.output, paths.photo(photo))
    assert "Mar 1, 2024, 01:00 UTC, in Gazette Used again 400 days later" in page_text
    assert "The flood of 2024." in page_text
    assert (
        text(room.output, paths.story(story), "//main//figure[contains(@class, 'plate')]")
        == "Today's flood. Pool · Courier"
    )


def test_publishers_limits_hold_in_every_file(room):
    photo = room.photo()
    room.story(
        text="Forbidden words.",
        caption="Forbidden caption.",
        shows=[photo],
        max_snippet=0,
        large_preview=False,
    )
    limited = room.story(
        text="Allowed.", caption="Allowed part, forbidden.", shows=[room.photo()], max_snippet=15
    )
    room.story()
    room.night()
    everything = b" ".join(contents(room.output).values()).lower()
    assert b"forbidden" not in everything
    assert b"remainder" not in everything
    assert "Allowed part… Pool · Gazette Summary Allowed. Gazette" in text(room.output, paths.story(limited))
    assert not (room.output / paths.picture(photo, "large")).exists()
    assert not faults(room.output)


def test_crawled_text_stays_text(room):
    hostile = {"title": HOSTILE, "text": HOSTILE, "caption": HOSTILE, "outlet": f"../{HOSTILE}"}
    room.story(shows=[room.photo()], url="javascript:alert(1)", **hostile)
    room.night()
    for file in room.output.rglob("*.html"):
        tree = page(room.output, file)
        assert not tree.xpath("//script[not(@src)] | //img[@src='x'] | //style | //@style")
        assert not tree.xpath("//a[starts-with(@href, 'javascript')]")
    assert not faults(room.output)
    feed = feedparser.parse(BytesIO((room.output / "feed.xml").read_bytes()), sanitize_html=False)
    assert not feed.bozo
    assert feed.entries[0].title == HOSTILE.strip()
    assert "<script" not in feed.entries[0].content[0].value


def test_no_page_passes_200_kb(room):
    wordy = {"title": "報道 " * 400, "caption": "写真 " * 2000, "text": "本文 " * 100}
    wire = room.photo()
    story = room.report(shows=[wire])
    for number in range(200):
        room.report(story, outlet=f"The Outlet of Town {number % 70}", shows=[wire], **wordy)
    room.tell(story)
    for _ in range(89):
        room.story(shows=[room.photo()], **wordy)
    room.night()
    assert max(file.stat().st_size for file in room.output.rglob("*.html")) < 200_000
    assert text(room.output, paths.section("world", 2), "//*[@class='pager']/span") == "Page 2 of 3"


@settings(derandomize=True, max_examples=200, deadline=None)
@given(st.text("ab ,.語"), st.integers(0, 12))
def test_shortening_keeps_a_beginning_within_the_limit(words, max_length):
    short = shorten(words, max_length)
    assert len(short) <= max_length
    assert words.startswith(short.removesuffix("…"))
    assert short == words or len(words) > max_length


@pytest.mark.parametrize(
    ("outlet", "slug"), [("Le Monde", "le-monde"), ("../A/B", "a-b"), ("朝日新聞", "朝日新聞")]
)
def test_an_outlets_name_becomes_one_safe_word(outlet, slug):
    assert paths.slug(outlet) == slug
