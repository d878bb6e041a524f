"""A dead link and a sound one name the same article, in each order in which a crawl can meet them."""

from threading import Event

import pytest

from crawler.records import ArticleFound, DeadLink
from crawler.spiders.deduplicator import MAX_LINKS_PER_ARTICLE
from tests.crawler.publisher import CrawlResult, article, feed
from tests.loopback import Reply, redirect

DEAD, VALID, SHORT = "/2026/pier/amp", "/2026/pier", "/r/7"


class SignallingCrawl(CrawlResult):
    """Lets a server hold a response back until the crawl has reported a given kind of event."""

    def __init__(self, sources, awaited, reported):
        self._awaited, self._reported = awaited, reported
        super().__init__(sources)

    def _record(self, event):
        super()._record(event)
        if self._awaited(event):
            self._reported.set()


def after(event, reply):
    return lambda hit: reply if event.wait(60) else Reply(status=500)


def found(crawled):
    return [event.article.url for event in crawled.pages.values() if isinstance(event, ArticleFound)]


@pytest.fixture
def site(open_site):
    site = open_site()
    site.routes = {"/first": feed(site.url(DEAD)), VALID: article(), SHORT: redirect(VALID)}
    return site


@pytest.mark.parametrize("link", [VALID, SHORT])
def test_the_sound_link_comes_after_the_failure(site, link):
    failed = Event()
    site.routes["/second"] = after(failed, feed(site.url(DEAD), site.url(link)))
    crawled = SignallingCrawl(
        [site.url("/first"), site.url("/second")], lambda event: isinstance(event, DeadLink), failed
    )
    assert found(crawled) == [site.url(VALID)]
    assert len(site.requested(DEAD)) == 1


def test_the_sound_link_redirects_while_the_dead_one_is_under_way(site):
    skipped = Event()
    site.routes |= {
        "/first": feed(site.url(DEAD), site.url(SHORT)),
        DEAD: after(skipped, Reply(status=404)),
    }
    crawled = SignallingCrawl([site.url("/first")], lambda event: hasattr(event, "link"), skipped)
    assert crawled.pages[site.url(SHORT)].reason == "known under another address"
    assert found(crawled) == [site.url(VALID)]


def test_spare_links_are_tried_only_until_one_works(site):
    site.routes["/first"] = feed(site.url(DEAD), site.url(VALID), site.url(f"{VALID}/"))
    assert found(CrawlResult([site.url("/first")])) == [site.url(VALID)]
    assert [hit.path for hit in site.hits if hit.path.startswith(VALID)] == [DEAD, VALID]


def test_a_crawl_tries_only_a_few_links_for_one_article(site):
    site.routes["/first"] = feed(*(site.url(f"{DEAD}?ref={letter}") for letter in "abcdefgh"))
    assert not found(CrawlResult([site.url("/first")]))
    assert len(site.requested(DEAD)) == MAX_LINKS_PER_ARTICLE


def test_a_front_page_keeps_each_link_to_an_article(site):
    links = "".join(f'<h2><a href="{link}">Pier news</a></h2>' for link in (DEAD, VALID, f"{VALID}/"))
    site.routes["/"] = Reply(f"<html><body>{links}</body></html>")
    assert found(CrawlResult([site.url()])) == [site.url(VALID)]
