"""Checks the outcome for each link and each photo, in one crawl of a site with every oddity."""

from types import SimpleNamespace

import pytest

from crawler.articles import build_article
from crawler.errors import MAX_TRIES
from crawler.extract import ArticleImage, ExtractedArticle
from crawler.permissions import Permissions
from crawler.records import (
    ArticleFound,
    ArticleLink,
    DeadLink,
    PageSkipped,
    PendingPhoto,
    PhotoFetched,
    PhotoSkipped,
)
from crawler.urls import page_key
from tests.crawler.publisher import PHOTO, CrawlResult, FakeSeenUrls, article, canonical, feed, item, publish
from tests.loopback import Reply, redirect

NOINDEX = '<meta name="robots" content="noindex">'
FROM_FEED = (
    "<description>&lt;p&gt;The gist.&lt;/p&gt;</description>"
    '<media:content url="/pier.jpg?width=900" medium="image">'
    "<media:description>Boats wait at the pier.</media:description><media:credit>Ada Lens</media:credit>"
    "</media:content>"
)


def cookie_check(hit):
    if hit.headers["Cookie"]:
        return article("Behind a cookie")
    return Reply(status=302, headers={"Location": "/cookie", "Set-Cookie": "seen=1"})


PAGES = {
    "/plain": article(photos=["/pier.jpg"], caption=""),
    "/short-link": redirect("/2026/target-1?utm_medium=short"),
    "/forwarding": Reply('<meta http-equiv="refresh" content="0; url=/2026/target-2">'),
    "/cookie": cookie_check,
    "/wrapper": Reply('<noscript><meta http-equiv="refresh" content="0; url=/2026/target-3"></noscript>'),
    "/to-known": redirect("/2026/known"),
    "/print/7": article("Seven", canonical("/2026/story-7")),
    "/home-canonical": article("One", canonical("/")),
    "/foreign-canonical": article("Two", canonical("https://elsewhere.example/2026/two")),
    "/twin-a": article("Twin A", canonical("/2026/template-1")),
    "/twin-b": Reply(article("Twin B", canonical("/2026/template-1")).body.replace("Monday", "Friday")),
    "/to-listed": redirect("/limits"),
    "/paywall": Reply(status=403),
    "/to-login": redirect("/members?next=/2026/1"),
    "/to-offer": redirect("/subscribe"),
    "/to-notice": redirect("/not-in-your-region"),
    "/to-notice-too": redirect("/not-in-your-region"),
    "/to-slug": redirect("/town/news-as-listed"),
    "/to-home": redirect("/"),
    "/loop": redirect("/loop"),
    "/gone": Reply(status=410),
    "/error": Reply(status=500),
    "/cut": Reply(iter([b"<html>"]), headers={"Content-Length": "999"}),
    "/noindex": article(head=NOINDEX),
    "/noindex-header": article(headers={"X-Robots-Tag": "newsblaster: noindex"}),
    "/noimageindex": article(photos=["/secret.jpg"], headers={"X-Robots-Tag": "noimageindex"}),
    "/limits": article(head='<meta name="robots" content="max-snippet:50, max-image-preview:standard">'),
    "/bad-photos": article(
        photos=["/missing.jpg", "/flaky.jpg", "/text.jpg", "/unindexed.jpg", "/known.jpg"]
    ),
}


@pytest.fixture(scope="module")
def run(open_site):
    site = open_site()
    url = site.url
    site.routes = PAGES | {
        "/feed": feed(
            *(item(url(path), FROM_FEED if path in ("/plain", "/paywall") else "") for path in PAGES)
        ),
        "/2026/target-1": article("Target"),
        "/2026/target-2": article("Forwarded"),
        "/2026/target-3": article("Unwrapped"),
        "/2026/waiting": article("Waiting"),
        "/not-in-your-region": article("Not available in your region"),
        "/town/news-as-listed": article("A new headline"),
        "/subscribe": article("Why you should subscribe"),
        "/members": Reply(f"<html><head>{NOINDEX}</head><body>Please sign in.</body></html>"),
        "/still-failing": Reply(status=500),
        "/pier.jpg": PHOTO,
        "/waiting.jpg": PHOTO,
        "/flaky.jpg": Reply(status=502),
        "/text.jpg": Reply("<h1>Moved</h1>", "image/jpeg"),
        "/unindexed.jpg": Reply(PHOTO.body, "image/jpeg", headers={"X-Robots-Tag": "noindex"}),
    }
    crawled = CrawlResult(
        [url("/feed")],
        FakeSeenUrls({page_key(url("/2026/known"))}, {url("/known.jpg")}),
        links=[
            ArticleLink(page_key(url(path)), url(path), url("/feed"), "As listed", failures=MAX_TRIES - 1)
            for path in ("/2026/waiting", "/still-failing")
        ],
        photos=[PendingPhoto(url("/waiting.jpg"), 1), PendingPhoto(url("/flaky.jpg?old"), MAX_TRIES - 1)],
    )
    return SimpleNamespace(
        site=site, page=lambda path: crawled.pages[url(path)], photo=lambda path: crawled.photos[url(path)]
    )


def keys_of(found):
    return {found.article.key, *found.aliases}


def test_the_feed_fills_the_gaps_in_a_page(run):
    found = run.page("/plain").article
    assert (found.title, found.summary, found.language) == ("Ferry pier to be rebuilt", "The gist.", "en")
    assert "harbour board" in found.text
    assert [(image.url, image.caption, image.credit) for image in found.images] == [
        (run.site.url("/pier.jpg"), "Boats wait at the pier.", "Ada Lens")
    ]


@pytest.mark.parametrize(
    ("listed", "kept"),
    [
        ("/short-link", "/2026/target-1"),
        ("/forwarding", "/2026/target-2"),
        ("/wrapper", "/2026/target-3"),
        ("/to-slug", "/town/news-as-listed"),
        ("/print/7", "/2026/story-7"),
        ("/cookie", "/cookie"),
        ("/home-canonical", "/home-canonical"),
        ("/foreign-canonical", "/foreign-canonical"),
        ("/2026/waiting", "/2026/waiting"),
    ],
)
def test_an_article_is_kept_under_its_true_address(run, listed, kept):
    found = run.page(listed)
    assert found.article.text
    assert found.article.url == run.site.url(kept)
    urls = {key for key in keys_of(found) if "#" not in key}
    assert urls == {page_key(run.site.url(path)) for path in (listed, kept)}


def test_different_articles_with_one_canonical_link_stay_apart(run):
    assert keys_of(run.page("/twin-a")).isdisjoint(keys_of(run.page("/twin-b")))


@pytest.mark.parametrize("order", [("mill", "stray", "share"), ("stray", "share", "mill")])
def test_a_link_to_another_article_joins_them_only_if_they_read_alike(open_site, order):
    site, seen, found = open_site(), FakeSeenUrls(), {}
    pages = {
        "mill": ("/town/mill-1", article("Mill burns down")),
        "stray": ("/town/pier-2", article("Pier to be rebuilt", canonical("/town/mill-1"))),
        "share": ("/share/xyz", article("Mill burns down", canonical("/town/mill-1"))),
    }
    for name in order:
        path, page = pages[name]
        found[name] = CrawlResult([publish(site, {path: page})], seen).pages[site.url(path)]
    assert found["stray"].article.url == site.url("/town/pier-2")
    assert keys_of(found["stray"]).isdisjoint(keys_of(found["mill"]))
    assert keys_of(found["share"]) & keys_of(found["mill"])


@pytest.mark.parametrize(
    "path",
    [
        "/paywall",
        "/to-login",
        "/to-offer",
        "/to-notice",
        "/to-notice-too",
        "/to-home",
        "/loop",
        "/still-failing",
    ],
)
def test_what_the_feed_gave_is_kept_when_the_page_cannot_be_read(run, path):
    found = run.page(path)
    assert isinstance(found, ArticleFound)
    assert (found.article.url, found.article.title, found.article.text) == (
        run.site.url(path),
        "As listed",
        "",
    )
    assert found.page_error
    assert not found.aliases


def test_a_refused_page_keeps_the_feeds_photo(run):
    assert run.page("/paywall").article.images[0].credit == "Ada Lens"
    assert isinstance(run.photo("/pier.jpg?width=900"), PhotoFetched)


@pytest.mark.parametrize(
    ("path", "reason", "try_again"),
    [
        ("/noindex", "marked noindex", False),
        ("/noindex-header", "marked noindex", False),
        ("/to-known", "known under another address", False),
        ("/to-listed", "known under another address", False),
        ("/error", "server error (HTTP 500)", True),
        ("/cut", "download cut short", True),
    ],
)
def test_a_skipped_page_says_why(run, path, reason, try_again):
    skipped = run.page(path)
    assert isinstance(skipped, PageSkipped)
    assert (skipped.reason, skipped.try_again) == (reason, try_again)


def test_a_page_that_is_gone_is_a_dead_link(run):
    assert run.page("/gone") == DeadLink(run.page("/gone").link, "not found (HTTP 410)")


def test_the_publishers_limits_travel_with_the_article(run):
    limited, free = run.page("/limits").article, run.page("/plain").article
    assert (limited.max_snippet, limited.large_preview) == (50, False)
    assert (free.max_snippet, free.large_preview) == (None, True)
    assert not run.page("/noimageindex").article.images


@pytest.mark.parametrize("path", ["/2026/known", "/known.jpg", "/secret.jpg"])
def test_what_is_known_or_unwanted_is_not_requested(run, path):
    assert not run.site.requested(path)


@pytest.mark.parametrize(
    ("path", "reason", "try_again"),
    [
        ("/missing.jpg", "not found (HTTP 404)", False),
        ("/text.jpg", "not an image in a known format", False),
        ("/unindexed.jpg", "marked noindex", False),
        ("/flaky.jpg", "server error (HTTP 502)", True),
        ("/flaky.jpg?old", "server error (HTTP 502)", False),
    ],
)
def test_a_skipped_photo_says_why(run, path, reason, try_again):
    assert run.photo(path) == PhotoSkipped(run.site.url(path), reason, try_again)


def test_a_photo_left_from_an_earlier_crawl_is_fetched(run):
    assert run.photo("/waiting.jpg").thumbnails.width == 600


def test_half_an_emoji_is_left_out_so_that_the_article_can_be_stored():
    url, cut = "https://news.example/1", "Fire\ud83d"
    page = ExtractedArticle(
        cut, authors=(cut,), section=cut, text=cut, images=(ArticleImage(f"{url}.jpg", cut, cut, cut),)
    )
    found = build_article(ArticleLink(page_key(url), url, url), page, url, Permissions())
    assert {found.title, *found.authors, found.section, found.text} == {"Fire"}
    assert found.images == (ArticleImage(f"{url}.jpg", "Fire", "Fire", "Fire"),)
