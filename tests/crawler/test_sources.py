"""Crawls every kind of source twice."""

import gzip
import json
from types import SimpleNamespace

import pytest

from crawler.records import CrawlPolicy, PhotoFetched, SourceFailed
from tests.crawler.publisher import PHOTO, CrawlResult, article, feed, item
from tests.loopback import Reply, in_turn, redirect

POLICY = CrawlPolicy(delay=0, max_articles_per_source=3)
MODIFIED = "Mon, 02 Mar 2026 08:00:00 GMT"


def sitemap(tag, entry, links):
    entries = "".join(f"<{entry}><loc>{link}</loc></{entry}>" for link in links)
    return f'<{tag} xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">{entries}</{tag}>'.encode()


def front_page(feed_link, story):
    announcement = (
        f'<link rel="alternate" type="application/rss+xml" href="{feed_link}">' if feed_link else ""
    )
    return Reply(
        f'<html><head>{announcement}</head><body><h2><a href="{story}">Pier news</a></h2></body></html>'
    )


@pytest.fixture(scope="module")
def runs(open_site):
    site, portal, faulty = open_site(), open_site(), open_site()
    url = site.url
    stories = [
        "rss",
        "json",
        "map",
        "late-map",
        "linked",
        "fed",
        "moved",
        "later",
        "d1",
        "d2",
        "d3",
        "d4",
        "d5",
    ]
    site.routes = {f"/2026/{name}": article(name, photos=["/pier.jpg"]) for name in stories}
    dated = (
        item(url(f"/2026/d{day}"), f"<pubDate>0{day} Mar 2026 08:00 GMT</pubDate>") for day in range(1, 6)
    )
    sources = {
        "/rss": feed(url("/2026/rss?utm_source=feed"), url("/2026/rss#comments")),
        "/same-rss": feed(url("/2026/rss/")),
        "/json": Reply(json.dumps({"items": [{"url": "/2026/json"}]}), headers={"Last-Modified": MODIFIED}),
        "/index.xml": Reply(sitemap("sitemapindex", "sitemap", [url("/map.xml.gz"), url("/late.xml")])),
        "/section": front_page("", "/2026/linked"),
        "/old-feed": redirect("/new-feed", 301),
        "/long": feed(*dated),
        "/empty": feed(),
        "/broken": Reply(status=500),
        "/parked": Reply("<html><body>This domain is for sale.</body></html>"),
    }
    site.routes |= sources | {
        "/2026/rss/": article("rss", photos=["/pier.jpg"]),  # Either feed may be read first.
        "/pier.jpg": PHOTO,
        "/map.xml.gz": Reply(gzip.compress(sitemap("urlset", "url", [url("/2026/map")])), "application/gzip"),
        "/late.xml": in_turn(Reply(status=500), Reply(sitemap("urlset", "url", [url("/2026/late-map")]))),
        "/new-feed": feed(url("/2026/moved")),
    }
    portal.routes = {"/": front_page("/feed", "/2026/unfed"), "/feed": feed(url("/2026/fed"))}
    faulty.routes = {"/": front_page("/missing-feed", "/2026/own"), "/2026/own": article()}

    first = CrawlResult(
        [*map(url, sources), portal.url(), faulty.url(), "ftp://127.0.0.1/feed"], policy=POLICY
    )
    portal.routes["/feed"] = feed(url("/2026/fed"), url("/2026/later"))
    return SimpleNamespace(
        site=site, portal=portal, faulty=faulty, first=first, second=first.again(policy=POLICY)
    )


def titles(crawled):
    return {event.article.title for event in crawled.pages.values()}


def test_every_kind_of_listing_gives_its_articles(runs):
    assert titles(runs.first) >= {"rss", "json", "map", "linked", "fed", "moved"}


def test_no_page_or_photo_is_downloaded_twice(runs):
    paths = [hit.path.rstrip("/") for hit in runs.site.hits if hit.path.startswith(("/2026/", "/pier"))]
    assert len(paths) == len(set(paths)) == 14
    assert isinstance(runs.first.photos[runs.site.url("/pier.jpg")], PhotoFetched)


@pytest.mark.parametrize("path", ["/rss", "/json", "/index.xml", "/map.xml.gz", "/section", "/new-feed"])
def test_an_unchanged_listing_is_not_sent_again(runs, path):
    assert [hit.status for hit in runs.site.requested(path)] == [200, 304]


def test_the_date_of_a_listing_is_sent_back(runs):
    assert runs.site.requested("/json")[1].headers["If-Modified-Since"] == MODIFIED


def test_a_long_listing_gives_its_newest_first_and_the_rest_next_time(runs):
    def listed(crawled):
        return [link.url[-2:] for link in crawled.sources[runs.site.url("/long")].links]

    assert (listed(runs.first), listed(runs.second)) == (["d5", "d4", "d3"], ["d2", "d1"])


def test_listings_behind_an_unchanged_one_are_still_polled(runs):
    assert [hit.status for hit in runs.portal.requested("/")] == [200, 304]
    assert titles(runs.second) == {"later", "late-map", "d1", "d2"}


def test_a_front_pages_links_are_used_only_if_its_feed_fails(runs):
    assert not runs.portal.requested("/2026/unfed")
    assert runs.first.pages[runs.faulty.url("/2026/own")].article.text


def test_a_failed_source_says_why(runs):
    failed = {
        url: event.reason for url, event in runs.first.sources.items() if isinstance(event, SourceFailed)
    }
    assert failed == {
        runs.site.url("/broken"): "server error (HTTP 500)",
        runs.site.url("/parked"): "no feed and no article links",
        "ftp://127.0.0.1/feed": "not an http(s) address",
    }
