import io
import json
from collections import Counter
from datetime import UTC, datetime, timedelta
from itertools import combinations
from pathlib import PurePosixPath
from urllib.error import HTTPError
from urllib.request import ProxyHandler, Request, build_opener

import feedparser
import pytest
from lxml import etree, html
from PIL import Image

from newsblaster.demo import art, photos
from newsblaster.demo.content import load_articles
from newsblaster.demo.publishers import serve_publishers
from pipeline.duplicates import fingerprint, is_duplicate

ARTICLES = load_articles()
BY_TITLE = {article.title: article for article in ARTICLES}
fetch = build_opener(ProxyHandler({})).open


def read(url):
    with fetch(url) as response:
        return response.read()


def links(source):
    body = read(source.url)
    if source.url.endswith("/"):
        return html.fromstring(body).xpath("//h2/a/@href")
    if source.url.endswith(".json"):
        return [item["url"] for item in json.loads(body)["items"]]
    if "sitemap" in source.url:
        return [location.text for location in etree.fromstring(body).iter("{*}loc")]
    feed = feedparser.parse(io.BytesIO(body))
    assert not feed.bozo
    return [entry.link for entry in feed.entries]


def listed(stand):
    return [url for source in stand.sources for url in links(source)]


def status(request):
    with pytest.raises(HTTPError) as refusal:
        fetch(request)
    with refusal.value as reply:
        return reply.code


@pytest.fixture(scope="module")
def pages():
    with serve_publishers() as stand:
        yield [html.fromstring(read(url)) for url in listed(stand)]


def test_every_section_has_stories_from_several_outlets_on_both_days():
    assert len(ARTICLES) >= 60
    sections = {"us", "world", "finance", "entertainment", "scitech", "sports"}
    for day in (1, 2):
        tellings = Counter((a.section, a.story) for a in ARTICLES if a.day == day)
        assert {section for (section, _), count in tellings.items() if count > 1} == sections


def test_each_article_is_served_once_but_for_one_reprint(pages):
    titles = Counter(page.findtext(".//h1") for page in pages)
    assert titles.keys() == BY_TITLE.keys()
    assert titles.total() == len(ARTICLES) + 1


def test_pages_carry_the_text_the_captions_and_the_credits(pages):
    for page in pages:
        article, text = BY_TITLE[page.findtext(".//h1")], page.find(".//article").text_content()
        for words in (
            *article.paragraphs,
            *article.captions.values(),
            *map(photos.credit, article.captions),
        ):
            assert words in text


def test_pages_say_outside_the_article_that_they_are_fiction(pages):
    for page in pages:
        assert "fictional" in page.find(".//header").text_content()
        assert "fictional" not in page.find(".//article").text_content()


def test_articles_are_dated_by_their_day(pages):
    for page in pages:
        age = datetime.now(UTC) - datetime.fromisoformat(page.find(".//time").get("datetime"))
        least, most = {1: (20, 32), 2: (0, 7)}[BY_TITLE[page.findtext(".//h1")].day]
        assert timedelta(hours=least) < age < timedelta(hours=most)


def test_outlets_run_copies_of_one_photo_and_no_two_photos_are_alike(pages):
    prints = []
    urls = {url for page in pages for url in page.xpath("//img/@src | //img/@data-src")}
    for url in sorted(urls, key=lambda url: PurePosixPath(url).stem):  # so that each is drawn once
        image = Image.open(io.BytesIO(read(url)))
        image.thumbnail((400, 400), reducing_gap=1)
        prints.append((PurePosixPath(url).stem, fingerprint(image)))
    assert {name for name, _ in prints} == {*art.drawings("scenes"), *photos.PHOTOS}
    for (name, one), (other_name, other) in combinations(prints, 2):
        found = bool(set(one.keys) & set(other.keys)) and is_duplicate(one.data, other.data)
        assert found == (name == other_name), (name, other_name)


def test_day_two_adds_to_day_one():
    with serve_publishers() as stand:
        both = set(listed(stand))
        stand.publish_day(1)
        first = set(listed(stand))
        assert first < both
        assert len(both - first) == sum(article.day == 2 for article in ARTICLES)
        assert status(min(both - first)) == 404


def test_a_feed_is_sent_again_only_when_it_has_changed():
    with serve_publishers() as stand:
        stand.publish_day(1)
        with fetch(stand.sources[0].url) as response:
            again = Request(response.url, headers={"If-None-Match": response.headers["ETag"]})
        assert status(again) == 304
        stand.publish_day(2)
        assert b"<rss" in read(again)


def test_the_same_port_gives_the_same_addresses():
    with serve_publishers() as first:
        urls = listed(first)
    with serve_publishers(first.port) as second:
        assert second.sources == first.sources
        assert listed(second) == urls


def test_a_port_in_use_is_an_error_that_the_caller_can_catch():
    with serve_publishers() as stand, pytest.raises(OSError, match="in use"), serve_publishers(stand.port):
        pass


@pytest.mark.parametrize("path", ["nobody/", "courier/atom.xml", "courier/us/x", "courier/pictures/x.jpeg"])
def test_unknown_addresses_are_not_found(path):
    with serve_publishers() as stand:
        assert status(f"http://127.0.0.1:{stand.port}/{path}") == 404
