"""Tests robots.txt and pacing. Only minimum gaps are asserted, which a slow machine cannot break."""

from dataclasses import replace
from datetime import UTC, datetime, timedelta
from itertools import pairwise
from types import SimpleNamespace

import pytest

from crawler.records import CrawlPolicy
from crawler.web.hosts import MAX_FAILURES_IN_A_ROW
from tests.crawler.publisher import PHOTO, CrawlResult, article, publish
from tests.loopback import Reply, in_turn, redirect

DELAY = 0.1


def busy(retry_after):
    return Reply(status=429, headers={"Retry-After": retry_after})


def pages(count, reply=None):
    return {f"/{n}": reply or article(f"Story {n}") for n in range(count)}


@pytest.fixture(scope="module")
def run(open_site):
    image_host = open_site()
    image_host.routes = {f"/{n}.jpg": PHOTO for n in range(3)}
    ruled = {"/private/memo": article(), "/detour": redirect("/private/plan"), "/private/open": article()}
    rules = "\ufeffUser-agent: Newsblaster\nDisallow: /private/\nAllow: /private/open\n"
    rules += "User-agent: *\nDisallow: /"
    cases = {
        "plain": ({"/0": article(photos=map(image_host.url, image_host.routes))}, None),
        "ruled": (ruled, rules),
        "slow": (pages(2), "User-agent: *\nCrawl-delay: 0.4"),
        "glacial": (pages(1), "User-agent: *\nCrawl-delay: 86400"),
        "down": (pages(1), Reply(status=503)),
        "locked": (pages(1), Reply(status=403)),
        "moved": (pages(1), redirect("/rules.txt")),
        "busy": ({"/0": in_turn(busy("1"), article()), "/1": article()}, None),
        "closed": (pages(3, busy("86400")), None),
        "dated": (pages(2, busy("Fri, 01 Jan 2100 00:00:00 GMT")), None),
        "overloaded": (pages(10, Reply(status=503)), None),
    }
    sites = {name: open_site() for name in cases}
    sites["moved"].routes["/rules.txt"] = Reply("User-agent: *\nDisallow: /feed")
    feeds = [publish(sites[name], *case) for name, case in cases.items()]
    crawled = CrawlResult(
        feeds, policy=CrawlPolicy(delay=DELAY, contact="https://zoë@news.example\r\nX-Evil: 1")
    )
    return SimpleNamespace(
        **sites,
        image_host=image_host,
        pages=crawled.pages,
        sources=crawled.sources,
        closed_hosts=crawled.closed_hosts,
    )


def min_gap(hits):
    return min(later.at - earlier.at for earlier, later in pairwise(hits))


def test_the_user_agent_names_the_program_and_its_operator(run):
    headers = run.plain.hits[0].headers
    assert headers["User-Agent"].startswith("Newsblaster/")
    assert "@news.example" in headers["User-Agent"]
    assert "://" not in headers["User-Agent"]
    assert "X-Evil" not in headers


def test_the_delay_holds_for_pages_and_photos(run):
    assert len(run.image_host.hits) == 4
    assert min_gap(run.image_host.hits) >= DELAY
    assert min_gap(run.ruled.hits) >= DELAY


def test_a_crawl_delay_holds_from_the_first_request_after_robots_txt(run):
    assert [hit.path for hit in run.slow.hits] == ["/robots.txt", "/feed", "/0", "/1"]
    assert min_gap(run.slow.hits) >= 0.4


def test_robots_txt_is_obeyed_also_after_a_redirect(run):
    assert {hit.path for hit in run.ruled.hits} == {"/robots.txt", "/feed", "/detour", "/private/open"}
    assert run.pages[run.ruled.url("/private/memo")].page_error == "forbidden by robots.txt"


@pytest.mark.parametrize(
    ("name", "reason"),
    [
        ("down", "robots.txt unreachable: server busy (HTTP 503)"),
        ("moved", "forbidden by robots.txt"),
    ],
)
def test_a_site_that_robots_txt_closes_is_left_alone(run, name, reason):
    site = getattr(run, name)
    assert run.sources[site.url("/feed")].reason == reason
    assert not site.requested("/feed")


def test_a_very_long_crawl_delay_allows_one_request_and_holds_in_later_crawls(run):
    assert [hit.path for hit in run.glacial.hits] == ["/robots.txt", "/feed"]
    found = run.pages[run.glacial.url("/0")]
    assert (found.article.title, found.try_again) == ("As listed", True)
    [closed] = [closed for closed in run.closed_hosts if run.glacial.base.endswith(closed.host)]
    assert closed.until > datetime.now(UTC) + timedelta(hours=23)


def test_a_robots_txt_that_is_refused_forbids_nothing(run):
    assert run.pages[run.locked.url("/0")].article.text


def test_a_short_retry_after_pauses_the_whole_host(run):
    refusal, following = run.busy.hits[2:4]
    assert refusal.status == 429
    assert following.at - refusal.at >= 1
    assert run.pages[run.busy.url("/0")].article.text


@pytest.mark.parametrize(
    ("name", "asked"), [("closed", 1), ("dated", 1), ("overloaded", MAX_FAILURES_IN_A_ROW)]
)
def test_a_host_that_wants_peace_is_left_for_the_next_crawl(run, name, asked):
    site = getattr(run, name)
    assert len(site.hits) == 2 + asked
    assert all(run.pages[link.url].try_again for link in run.sources[site.url("/feed")].links)


@pytest.mark.parametrize(("asked", "hours"), [("7200", 2), ("Fri, 01 Jan 2100 00:00:00 GMT", 24)])
def test_a_long_retry_after_holds_in_later_crawls_for_up_to_a_day(open_site, asked, hours):
    site, wait, start = open_site(), timedelta(hours=hours), datetime.now(UTC)
    source = publish(site, pages(1, busy(asked)))
    first = CrawlResult([source])
    [closed] = first.closed_hosts
    assert start + wait <= closed.until <= datetime.now(UTC) + wait

    site.hits.clear()
    assert first.again(closed_hosts=[closed]).sources[source].reason == "the site asks us to come back later"
    assert not site.hits

    first.again(closed_hosts=[replace(closed, until=start)])
    assert site.requested("/feed")
