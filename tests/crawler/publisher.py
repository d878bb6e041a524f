"""Builds small news sites, and collects a crawl's events for tests to inspect."""

import signal
from dataclasses import dataclass, field
from html import escape
from io import BytesIO

from PIL import Image

from crawler.crawl import crawl
from crawler.records import (
    ArticleFound,
    CrawlPolicy,
    CrawlSource,
    DeadLink,
    HostClosed,
    PageSkipped,
    Plan,
    SourceFailed,
    SourceListed,
)
from tests.loopback import Reply

NO_DELAY = CrawlPolicy(delay=0)
BODY = "".join(
    f"<p>The harbour board met for the {nth} time on Monday, and agreed that the old ferry pier must be "
    "rebuilt before the winter storms arrive. Work is to begin in May, officials said.</p>"
    for nth in ("first", "second", "third", "fourth", "fifth")
)


def make_image(size=(600, 400)):
    return Image.effect_mandelbrot(size, (-2, -1, 1, 1), 30).convert("RGB")


def encoded(image, image_format="JPEG", **options):
    buffer = BytesIO()
    image.save(buffer, image_format, **options)
    return buffer.getvalue()


PHOTO = Reply(encoded(make_image()), "image/jpeg")


def article(title="Ferry pier to be rebuilt", head="", photos=(), caption="The pier at dawn.", headers=None):
    figures = "".join(
        f'<figure><img src="{src}"><figcaption>{caption}</figcaption></figure>' for src in photos
    )
    return Reply(
        f'<html lang="en"><head><title>{title}</title>{head}</head>'
        f"<body><article><h1>{title}</h1>{figures}{BODY}</article></body></html>",
        headers=headers or {},
    )


def canonical(url):
    return f'<link rel="canonical" href="{url}">'


def item(link, extra=""):
    return f"<item><title>As listed</title><link>{escape(link)}</link>{extra}</item>"


def feed(*entries):
    """Each entry is a link or an `item`."""
    items = "".join(entry if entry.startswith("<") else item(entry) for entry in entries)
    return Reply(
        f'<rss version="2.0" xmlns:media="http://search.yahoo.com/mrss/"><channel>{items}</channel></rss>',
        "application/rss+xml",
    )


def publish(site, pages, robots=None):
    """Serves the pages and a feed of them, and returns the feed's URL."""
    site.routes |= pages | {"/feed": feed(*map(site.url, pages))}
    if robots:
        site.routes["/robots.txt"] = Reply(robots, "text/plain") if isinstance(robots, str) else robots
    return site.url("/feed")


@dataclass
class FakeSeenUrls:
    pages: set = field(default_factory=set)
    photos: set = field(default_factory=set)
    entries: dict = field(default_factory=dict)

    def has_page(self, key):
        return key in self.pages

    def has_photo(self, url):
        return url in self.photos

    def find_entry(self, link):
        return self.entries.get(link.key)

    def get_recent_entries(self, source):
        return []


@dataclass
class FailingSeenUrls(FakeSeenUrls):
    message: str = "the archive is unreadable"

    def has_page(self, key):
        raise OSError(self.message)


class CrashingSeenUrls(FakeSeenUrls):
    def has_page(self, key):
        signal.raise_signal(signal.SIGKILL)


class CrawlResult:
    """Runs a crawl, checks the order and number of its events, and indexes them by URL."""

    def __init__(self, sources, seen=None, policy=NO_DELAY, links=(), photos=(), closed_hosts=()):
        sources = tuple(CrawlSource(each) if isinstance(each, str) else each for each in sources)
        self.seen = seen or FakeSeenUrls()
        self.sources, self.pages, self.photos, self.closed_hosts = {}, {}, {}, []
        self._open_links, self._open_photos = set(links), {photo.url for photo in photos}
        for event in crawl(
            Plan(sources, self.seen, policy, tuple(links), tuple(photos), tuple(closed_hosts))
        ):
            self._record(event)
        assert set(self.sources) == {source.url for source in sources}
        assert not self._open_links
        assert not self._open_photos

    def _record(self, event):
        if isinstance(event, SourceListed | SourceFailed):
            assert self.sources.setdefault(event.source, event) is event
            self._open_links |= set(getattr(event, "links", ()))
        elif isinstance(event, ArticleFound | PageSkipped):
            self._open_links.remove(event.link)
            self.pages[event.link.url] = event
            self.seen.pages.add(event.link.key)
            if isinstance(event, ArticleFound):
                self.seen.pages |= {event.article.key, *event.aliases}
                self._open_photos |= {image.url for image in event.article.images} - self.seen.photos
                self.seen.photos |= self._open_photos
        elif isinstance(event, DeadLink):
            self._open_links.remove(event.link)
            self._open_links |= {event.successor} - {None}
            self.pages[event.link.url] = event
            self.seen.pages.add(event.link.url)
        elif isinstance(event, HostClosed):
            self.closed_hosts.append(event)
        else:
            self._open_photos.remove(event.url)
            self.photos[event.url] = event

    def again(self, **options):
        sources = [CrawlSource(url, getattr(event, "validators", ())) for url, event in self.sources.items()]
        return CrawlResult(sources, self.seen, **options)
