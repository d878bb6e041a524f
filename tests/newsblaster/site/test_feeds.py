from io import BytesIO

import feedparser
import pytest
from lxml import etree, html

from newsblaster.server.app import create_app
from newsblaster.server.backend import Backend
from newsblaster.store import articles, deletion, names

FOLLOW = """
[follow]
words = ["heat pump", "東京"]
people = "Ada Quill"
places = ["Graz", "Österreich", "Mexico"]
outlets = ["the courier"]
"""


def titles(room, path):
    feed = feedparser.parse(BytesIO((room.output / path).read_bytes()))
    assert not feed.bozo
    return [entry.title for entry in feed.entries]


def links(content):
    """Every link as it is written. A feed parser would resolve them."""
    feed = etree.fromstring(content)
    inner = [link for text in feed.iterfind(".//{*}content") for *_, link, _ in html.iterlinks(text.text)]
    return {*feed.xpath("//@href"), *inner}


def test_each_followed_subject_has_a_feed(room):
    room.story(title="A Heat-Pump for all")
    room.story(title="Wheat pumps in New Mexico", outlet="The Courier")
    room.story(title="東京で地震")
    [article] = articles.get_by_story(room.archive, room.story(title="Mayor resigns"))
    found = names.make(names.PERSON, "Ada Quill"), names.make(names.PLACE, "Graz, Austria")
    names.save(room.archive, f"a{article.id}", found)
    room.night()
    room.configure(FOLLOW)
    assert room.publish() == 7
    assert {path.stem: titles(room, path) for path in room.output.glob("follow/*/*.xml")} == {
        "heat-pump": ["A Heat-Pump for all"],
        "東京": ["東京で地震"],
        "ada-quill": ["Mayor resigns"],
        "graz": ["Mayor resigns"],
        "österreich": ["Mayor resigns"],
        "mexico": [],
        "the-courier": ["Wheat pumps in New Mexico"],
    }
    room.configure("")
    room.publish()
    assert not list(room.output.glob("follow/*/*"))


def test_the_editions_feed_has_one_entry_each_and_forgets_a_removed_story(room):
    removed = room.story(title="Retracted claim")
    room.story(title="Levee breaks")
    room.night(days_on=3)
    room.story(title="Rates rise")
    room.night()
    assert titles(room, "editions/feed.xml") == ["Monday, March 4, 2024", "Friday, March 1, 2024"]
    assert b"Retracted claim" in (room.output / "editions/feed.xml").read_bytes()
    [article] = articles.get_by_story(room.archive, removed)
    with room.archive.transaction():
        deletion.delete_articles(room.archive, [article.id], deletion.REMOVED)
    room.publish()
    assert b"Retracted claim" not in (room.output / "editions/feed.xml").read_bytes()


@pytest.mark.parametrize(
    ("site", "base"),
    [("", "http://localhost:8123/"), ('[site]\nurl = "https://news.test/daily"', "https://news.test/daily/")],
)
def test_served_feeds_have_absolute_links(room, site, base):
    room.configure(f'{site}\n[follow]\nwords = "levee"')
    story = room.story(title='Levee <img src="x">', shows=[room.photo()], url="http://gazette.test/a?b&c")
    room.night()
    (room.output / "mine.xml").write_text("<not xml")
    client = create_app(Backend(room.config, print)).test_client()
    for path in "feed.xml", "sections/world.xml", "follow/word/levee.xml", "editions/feed.xml":
        with client.get(f"http://localhost:8123/{path}") as served:
            found = links(served.data)
            assert {link for link in found if not link.startswith(base)} == {"http://gazette.test/a?b&c"}
            assert {base + path, f"{base}story/{story}.html"} <= found
            assert not site or served.data == (room.output / path).read_bytes()
        with client.get(path, headers={"If-None-Match": served.headers["ETag"]}) as unchanged:
            assert unchanged.status_code == 304
    with client.get("mine.xml") as served:
        assert served.text == "<not xml"
