"""Crawls sites that have changed, moved or begun to block us since their articles were stored."""

from collections import defaultdict
from dataclasses import replace
from datetime import UTC, datetime
from types import SimpleNamespace

import pytest

from crawler.crawl import crawl
from crawler.records import (
    ArticleFound,
    ArticleGone,
    ArticleLink,
    ArticleUnchanged,
    CacheValidators,
    CrawlPolicy,
    CrawlSource,
    HostBlocked,
    KnownEntry,
    ListingStats,
    PageSkipped,
    PhotoFetched,
    Plan,
    SourceListed,
)
from crawler.urls import page_key
from crawler.web.blocks import MAX_REFUSALS_IN_A_ROW
from tests.crawler.publisher import PHOTO, FakeSeenUrls, article, feed, item, publish
from tests.crawler.test_listings import read
from tests.loopback import Reply, redirect

FORBIDDEN = Reply(status=403)
STORED = {
    "/2026/corrected": article("Two hurt"),
    "/2026/refused": Reply(status=401),
    "/2026/quiet": article(),
    "/2026/undigested": article(),
    "/2026/same": lambda hit: Reply(status=304 if hit.headers["If-None-Match"] == "v1" else 500),
    "/2026/removed": Reply(status=410),
    "/2026/missing": Reply(status=404),
    "/2026/hidden": article(headers={"X-Robots-Tag": "noindex"}),
    "/2026/expired": article(headers={"X-Robots-Tag": "unavailable_after: 2020-01-01"}),
    "/2026/hidden-unchanged": Reply(status=304, headers={"X-Robots-Tag": "noindex"}),
    "/2026/merged": redirect("/2026/quiet", 301),
    "/2026/failing": Reply(status=500),
    "/2026/renamed": redirect("/2026/new-name", 301),
}


@pytest.fixture(scope="module")
def run(open_site):
    site, moving, walled, refusing, patchy, scripted = (open_site() for _ in range(6))
    url, paths = site.url, list(STORED)
    fresh = item(url("/2026/fresh"), '<enclosure url="/small.jpg"/>')
    old = item(url("/2020/old"), "<pubDate>2020-01-01T08:00Z</pubDate>")
    site.routes = STORED | {
        "/feed": feed(*map(url, paths[:4]), fresh, old, "<item></item>"),
        "/2026/new-name": article("A new name"),
        "/2026/fresh": article(photos=["/big.jpg"]),
        "/small.jpg": lambda hit: PHOTO if hit.headers["Referer"] == url("/2026/fresh") else FORBIDDEN,
    }
    digests = {"/2026/quiet": read(site.routes["/feed"].body).links[2].digest, "/2026/undigested": ""}
    entries = {page_key(url(path)): KnownEntry(n, digests.get(path, "old")) for n, path in enumerate(paths)}
    revisits = [
        ArticleLink(page_key(url(path)), url(path), url("/feed"), "As stored", article=n)
        for n, path in enumerate(paths)
        if path not in digests
    ]
    moving.routes = {
        "/new": feed(url("/2026/quiet")),
        "/empty": feed(),
        "/permanent": redirect("/new", 301),
        "/partly": redirect("/permanent", 302),
        "/to-nothing": redirect("/empty", 301),
        "/back": feed(url("/2026/quiet")),
    }
    challenge = Reply(status=403, headers={"cf-mitigated": "challenge"})
    shell = Reply('<html><script src="/check.js"></script></html>', headers={"X-Robots-Tag": "noindex"})
    sources = [
        CrawlSource(url("/feed"), oldest_wanted=datetime(2026, 1, 1, tzinfo=UTC)),
        *(CrawlSource(moving.url(path)) for path in ("/permanent", "/partly", "/to-nothing")),
        CrawlSource(moving.url("/dead"), moved_to=moving.url("/new")),
        CrawlSource(moving.url("/back"), moved_to=moving.url("/dead")),
        CrawlSource(publish(walled, {f"/{n}": challenge for n in range(8)})),
        CrawlSource(publish(scripted, {"/1": shell})),
        CrawlSource(publish(refusing, {f"/{n}": FORBIDDEN for n in range(8)})),
        CrawlSource(publish(patchy, {f"/{n}": article() if n % 2 else FORBIDDEN for n in range(8)})),
    ]
    plan = Plan(
        tuple(sources),
        FakeSeenUrls(set(entries), entries=entries),
        CrawlPolicy(delay=0.05),
        revisits=tuple(replace(link, validators=CacheValidators(link.url, "v1")) for link in revisits),
    )
    events = defaultdict(list)
    for event in crawl(plan):
        events[type(event)].append(event)
    pages = {event.link.url: event for kind in events.values() for event in kind if hasattr(event, "link")}
    return SimpleNamespace(
        site=site,
        moving=moving,
        walled=walled,
        refusing=refusing,
        scripted=scripted,
        events=events,
        pages=pages,
        page=lambda path: pages[url(path)],
        sources={event.source: event for event in events[SourceListed]},
    )


def test_entries_are_told_apart_as_new_changed_noted_or_history(run):
    listed = run.sources[run.site.url("/feed")]
    assert [link.url for link in listed.links] == [run.site.url("/2026/fresh")]
    assert ([link.article for link in listed.changed], [link.article for link in listed.noted]) == (
        [0, 1],
        [3],
    )
    assert listed.stats == ListingStats(7, 6, (datetime(2020, 1, 1, 8, tzinfo=UTC),))
    assert not any(map(run.site.requested, ["/2026/quiet", "/2026/undigested", "/2020/old"]))


def test_a_changed_entry_is_read_once_and_replaces_the_planned_revisit(run):
    found = run.page("/2026/corrected")
    assert (found.link.article, found.link.title, found.article.title) == (0, "As listed", "Two hurt")
    assert found.validators.etag
    assert len(run.site.requested("/2026/corrected")) == 1


def test_a_changed_entry_gives_its_words_if_its_page_cannot_be_read(run):
    found = run.page("/2026/refused")
    assert (found.article.title, found.page_error) == ("As listed", "refused (HTTP 401)")


@pytest.mark.parametrize(
    ("name", "kind", "is_explicit"),
    [
        ("same", ArticleUnchanged, None),
        ("renamed", ArticleFound, None),
        ("failing", PageSkipped, None),
        ("removed", ArticleGone, True),
        ("hidden", ArticleGone, True),
        ("hidden-unchanged", ArticleGone, True),
        ("merged", ArticleGone, True),
        ("expired", ArticleGone, True),
        ("missing", ArticleGone, False),
    ],
)
def test_a_revisit_says_what_became_of_the_article(run, name, kind, is_explicit):
    event = run.page(f"/2026/{name}")
    assert (type(event), getattr(event, "is_explicit", None)) == (kind, is_explicit)


def test_the_guard_trusts_the_source_of_a_revisit(open_site):
    site = open_site()
    site.routes["/1"] = article()
    link = ArticleLink(page_key(site.url("/1")), site.url("/1"), site.url("/feed"), article=1)
    [found] = crawl(Plan((), FakeSeenUrls(), CrawlPolicy(delay=0), revisits=(link,)))
    assert found.article.text


def test_only_a_permanent_redirect_to_a_working_listing_is_remembered(run):
    paths = ("/permanent", "/dead", "/partly", "/to-nothing", "/back")
    assert [run.sources[run.moving.url(path)].moved_to for path in paths] == [run.moving.url("/new")] * 2 + [
        ""
    ] * 3


def test_a_host_that_blocks_us_is_left_alone_and_its_entries_are_kept(run):
    assert sorted(event.host for event in run.events[HostBlocked]) == sorted(
        page_key(site.base) for site in (run.walled, run.refusing, run.scripted)
    )
    for site, requests in ((run.walled, 1), (run.refusing, MAX_REFUSALS_IN_A_ROW)):
        assert len(site.hits) == 2 + requests
        kept = [run.pages[site.url(f"/{n}")] for n in range(8)]
        assert {(found.article.title, found.try_again) for found in kept} == {("As listed", True)}


def test_a_challenges_noindex_is_not_the_publishers(run):
    found = run.pages[run.scripted.url("/1")]
    assert (found.page_error, found.try_again) == ("challenged by a firewall", True)


def test_a_photo_falls_back_on_the_feeds_copy_and_names_its_article(run):
    assert [event.url for event in run.events[PhotoFetched]] == [run.site.url("/big.jpg")]
