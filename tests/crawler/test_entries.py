"""Tests what a listing's entry says beyond its address, and how it combines with its page."""

import json
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from html import escape

import pytest

from crawler.articles import build_article
from crawler.canonical import text_key
from crawler.extract import ArticleImage, ExtractedArticle
from crawler.permissions import Permissions, read_permissions
from crawler.records import ArticleLink
from tests.crawler.publisher import feed, item
from tests.crawler.test_listings import NOON, SITE, media, media_text, read

OUTSIDE = "https://courier.example/2026/pier"


def link_of(entry):
    (link,) = read(feed(entry).body).links
    return link


def described(html):
    return f"<description>{escape(html)}</description>"


def atom(entry, attributes=""):
    (link,) = read(
        f'<feed xmlns="http://www.w3.org/2005/Atom" {attributes}><entry>{entry}</entry></feed>'
    ).links
    return link


def test_a_digest_follows_the_words_and_ignores_noise():
    def digest(hurt, noise):
        words = f"{hurt} hurt. {noise} comments, {noise} minutes ago. Points: {noise}"
        return link_of(
            item(f"/1?utm_id={noise}", described(words) + media("content", f"/a.jpg?s={noise}"))
        ).digest

    assert digest(2, 5) == digest(2, 17) != digest(12, 5)


def test_a_front_pages_digest_is_its_headline():
    def link(headline, aside):
        return read(f'<html><a href="/2026/1"><h2>{headline}</h2>{aside}</a></html>', "/").links[0]

    assert link("Two hurt", "New") == link("Two hurt", "09:15") != link("Nobody hurt", "New")


@pytest.mark.parametrize(("days", "positions"), [("321", [None] * 3), ("231", [0, 1, 2])])
def test_only_a_chosen_order_gives_positions(days, positions):
    entries = (item(f"/{day}", f"<pubDate>2026-03-0{day}T08:00Z</pubDate>") for day in days)
    assert [link.position for link in read(feed(*entries).body).links] == positions


@pytest.mark.parametrize(("guids", "kept"), [("abc", "abc"), ("aac", "c"), ("123", "")])
def test_a_guid_that_names_no_one_article_is_dropped(guids, kept):
    entries = (item(f"/n{n}", f'<guid isPermaLink="false">{guid}</guid>') for n, guid in enumerate(guids))
    assert "".join(link.guid for link in read(feed(*entries).body).links) == kept


def test_full_content_keeps_its_paragraphs():
    content = "<p>One\nline.</p><script>x</script><p>Two.</p>"
    entry = f'<link href="/1"/><summary>Gist</summary><content type="html">{escape(content)}</content>'
    (from_json,) = read(json.dumps({"items": [{"url": "/1", "content_html": content}]})).links
    assert atom(entry).text == from_json.text == "One line.\nTwo."
    assert not atom(entry.replace("Two.", "Two […]")).text


def test_a_bare_post_gets_an_address_and_a_headline():
    guid = f'<guid isPermaLink="false">{SITE}/p/7</guid>'
    link = link_of(f"<item>{guid}{described('<p>Dr. Quill reopens the pier. Crowds came.</p>')}</item>")
    assert (link.url, link.title) == (f"{SITE}/p/7", "Dr. Quill reopens the pier.")


def test_a_videos_description_is_its_summary():
    video = media("content", "/v", type="video/mp4") + media_text("description", "A tour of the pier.")
    assert link_of(item("/1", media_text("group", video))).summary == "A tour of the pier."


@pytest.mark.parametrize(
    ("post", "body", "is_followed"),
    [
        (
            "/p/1",
            f'by <a href="/u/ada">ada</a> <a href="{OUTSIDE}">[link]</a> <a href="/p/1">[talk]</a>',
            True,
        ),
        ("/p/1", f'<a href="{OUTSIDE}">{OUTSIDE}</a>', True),
        ("/p/1", f'Says <a href="{OUTSIDE}">a report</a>.', False),
        ("/p/1", f'{"word " * 30}<a href="{OUTSIDE}">{OUTSIDE}</a>', False),
        ("/p/1", f'<a href="{OUTSIDE}">link</a> <a href="{OUTSIDE}-2">link</a>', False),
        ("https://blog.example/1", f'Comments: <a href="{OUTSIDE}">{OUTSIDE}</a>', False),
    ],
    ids=range(6),
)
def test_only_a_post_that_just_points_at_one_article_is_followed(post, body, is_followed):
    link = link_of(item(post, described(body)))
    assert (link.url == OUTSIDE, link.outlet) == (is_followed, "courier.example" if is_followed else "")


def test_an_aggregators_entry_is_credited_to_its_source():
    source = '<source url="https://courier.example">The Courier</source>'
    link = link_of(
        item("/1", source + described("As listed The Courier")).replace("listed<", "listed - The Courier<")
    )
    assert (link.title, link.outlet, link.summary) == ("As listed", "The Courier", "")
    assert not link_of(item("/1", f'<source url="{SITE}/feed">Our feed</source>')).outlet


def test_an_atom_entry_is_read_in_its_feeds_language_and_base():
    links = "".join(f'<link hreflang="{code}" href="/{code}/1"/>' for code in ("en", "de", "fr"))
    dates = "<published>soon</published><updated>2026-03-02T12:00:00Z</updated>"
    for photo in (
        '<link rel="enclosure" href="a.jpg"/>',
        '<content type="html">&lt;img src="a.jpg"></content>',
    ):
        link = atom(links + dates + photo, 'xml:lang="de-AT" xml:base="https://cdn.example/x/"')
        assert (link.url, link.published) == ("https://cdn.example/de/1", NOON)
        assert link.images[0].url == "https://cdn.example/x/a.jpg"


def test_an_undated_sitemap_index_is_read_from_both_ends_or_by_its_names():
    def children(names):
        entries = "".join(f"<sitemap><loc>/{name}</loc></sitemap>" for name in names)
        return [url.rpartition("/")[2] for url in read(f"<sitemapindex>{entries}</sitemapindex>").children]

    assert children(range(40))[:4] == ["0", "39", "1", "38"]
    assert children(f"2026-{month}" for month in range(1, 13))[:2] == ["2026-12", "2026-11"]


LINK = ArticleLink("key", f"{SITE}/1", SITE, published=NOON)
MIDNIGHT = NOON.replace(hour=0)


@pytest.mark.parametrize(
    ("published", "precision", "kept"),
    [
        (MIDNIGHT, "day", NOON),
        (NOON.replace(hour=9), "time", NOON.replace(hour=9)),
        (MIDNIGHT.replace(year=2020), "day", MIDNIGHT.replace(year=2020)),
        (datetime.now(UTC) + timedelta(hours=5), "time", NOON),
    ],
    ids=["less exact", "as exact", "far older", "future"],
)
def test_the_pages_date_is_weighed_against_the_listings(published, precision, kept):
    page = ExtractedArticle(published=published, precision=precision)
    assert build_article(LINK, page, LINK.url, Permissions()).published == kept


def test_the_feeds_copy_of_a_photo_is_its_last_fallback():
    page = ExtractedArticle(images=(ArticleImage(f"{SITE}/a.jpg", fallbacks=(f"{SITE}/b.jpg", "file:///c")),))
    link = replace(LINK, images=(ArticleImage(f"{SITE}/small.jpg"),))
    (image,) = build_article(link, page, LINK.url, Permissions()).images
    assert image.fallbacks == (f"{SITE}/b.jpg", f"{SITE}/small.jpg")


def test_only_a_distinctive_text_is_an_alias():
    page = ExtractedArticle("Pier to close", NOON, text="The pier will be rebuilt. " * 20)
    assert text_key(f"{SITE}/1", page) == text_key(f"{SITE}/2", replace(page, title="Anger over pier")) != ""
    assert text_key(f"{SITE}/1", page) != text_key(OUTSIDE, page)
    for change in ({"title": "Mill burns"}, {"text": "The pier."}, {"published": None}):
        assert not text_key(SITE, replace(page, **change))


@pytest.mark.parametrize("date", ["2026-03-02T13:00:00+01:00", "Monday, 02 Mar 2026 12:00:00 GMT"])
def test_unavailable_after_is_read(date):
    assert read_permissions([f"unavailable_after: {date}, nofollow"]).unavailable_after == NOON
    assert read_permissions([f"otherbot: unavailable_after: {date}"]) == Permissions()
