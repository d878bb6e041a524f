"""A dead link and a sound one name the same article, in each order in which a crawl can meet them."""

from threading import Event

import pytest

from crawler.records import ArticleFound, DeadLink
from crawler.spiders.claims import MAX_IN_LINE
from tests.crawler.publisher import Crawled, article, feed
from tests.loopback import Reply, redirect

DEAD, SOUND, SHORT = "/2026/pier/amp", "/2026/pier", "/r/7"


class Paced(Crawled):
    """Lets a server hold an answer back until the crawl has reported a kind of event."""

    def __init__(self, sources, awaited, reported):
        self._awaited, self._reported = awaited, reported
        super().__init__(sources)

    def _file(self, event):
        super()._file(event)
        if self._awaited(event):
            self._reported.set()


def after(event, reply):
    return lambda hit: reply if event.wait(60) else Reply(status=500)


def found(crawled):
    return [event.article.url for event in crawled.pages.values() if isinstance(event, ArticleFound)]


@pytest.fixture
def site(open_site):
    site = open_site()
    site.routes = {"/first": feed(site.url(DEAD)), SOUND: article(), SHORT: redirect(SOUND)}
    return site


@pytest.mark.parametrize("link", [SOUND, SHORT])
def test_the_sound_link_comes_after_the_failure(site, link):
    failed = Event()
    site.routes["/second"] = after(failed, feed(site.url(DEAD), site.url(link)))
    crawled = Paced(
        [site.url("/first"), site.url("/second")], lambda event: isinstance(event, DeadLink), failed
    )
    assert found(crawled) == [site.url(SOUND)]
    assert len(site.requested(DEAD)) == 1


def test_the_sound_link_redirects_while_the_dead_one_is_under_way(site):
    turned_away = Event()
    site.routes |= {
        "/first": feed(site.url(DEAD), site.url(SHORT)),
        DEAD: after(turned_away, Reply(status=404)),
    }
    crawled = Paced([site.url("/first")], lambda event: hasattr(event, "lead"), turned_away)
    assert crawled.pages[site.url(SHORT)].reason == "known under another address"
    assert found(crawled) == [site.url(SOUND)]


def test_spare_links_are_tried_only_until_one_works(site):
    site.routes["/first"] = feed(site.url(DEAD), site.url(SOUND), site.url(f"{SOUND}/"))
    assert found(Crawled([site.url("/first")])) == [site.url(SOUND)]
    assert [hit.path for hit in site.hits if hit.path.startswith(SOUND)] == [DEAD, SOUND]


def test_a_crawl_tries_only_a_few_links_for_one_article(site):
    site.routes["/first"] = feed(*(site.url(f"{DEAD}?ref={letter}") for letter in "abcdefgh"))
    assert not found(Crawled([site.url("/first")]))
    assert len(site.requested(DEAD)) == MAX_IN_LINE


def test_a_front_page_keeps_each_link_to_an_article(site):
    links = "".join(f'<h2><a href="{link}">Pier news</a></h2>' for link in (DEAD, SOUND, f"{SOUND}/"))
    site.routes["/"] = Reply(f"<html><body>{links}</body></html>")
    assert found(Crawled([site.url()])) == [site.url(SOUND)]
