"""The plan that a crawl is given, and the events that it yields.

A crawl keeps no state of its own. The caller stores each event, and hands back whatever is unfinished in the
next plan, so a crawl may be killed at any point.
"""

from dataclasses import dataclass
from datetime import datetime
from typing import Protocol

from crawler.extract.records import ArticleImage


@dataclass(frozen=True, slots=True)
class CacheValidators:
    """The headers for a conditional GET of one listing. Archives store these fields by name."""

    url: str
    etag: str = ""
    last_modified: str = ""


@dataclass(frozen=True, slots=True)
class CrawlSource:
    url: str
    validators: tuple[CacheValidators, ...] = ()  # from the last `SourceListed`


@dataclass(frozen=True, slots=True)
class ArticleLink:
    """An article's URL, with whatever its listing said about it. Archives store these fields by name."""

    key: str  # equal for URLs that differ only in scheme, www, tracking parameters and the like
    url: str
    source: str  # the `CrawlSource.url` that listed the link
    title: str = ""
    published: datetime | None = None
    authors: tuple[str, ...] = ()
    language: str = ""
    section: str = ""
    summary: str = ""  # plain text
    images: tuple[ArticleImage, ...] = ()
    failures: int = 0  # earlier crawls in which the page had a transient error


@dataclass(frozen=True, slots=True)
class PendingPhoto:
    url: str
    failures: int = 0


@dataclass(frozen=True, slots=True)
class CrawledArticle:
    key: str
    url: str  # canonical
    title: str
    published: datetime | None = None
    authors: tuple[str, ...] = ()
    language: str = ""
    section: str = ""
    text: str = ""  # from the page; empty if only the listing could be read
    summary: str = ""  # from the listing
    images: tuple[ArticleImage, ...] = ()  # the crawl goes on to fetch the unseen ones
    max_snippet: int | None = None  # characters that we may show; 0 means nosnippet
    large_preview: bool = True  # False if the publisher allows only small previews


@dataclass(frozen=True, slots=True)
class Thumbnails:
    """A photo in two sizes of WebP, upright and without metadata."""

    digest: str  # hex digest of the downloaded bytes
    width: int  # of the upright original, as is the height
    height: int
    large: bytes
    small: bytes


class SeenUrls(Protocol):
    """The URLs that earlier crawls have seen. The object is pickled, and queried in the crawl's process."""

    def has_page(self, key: str) -> bool:
        """Returns whether the key is that of a pending link, skipped page, article, alias or dead link."""

    def has_photo(self, url: str) -> bool:
        """Returns whether an earlier article had this image, whether or not it was fetched."""


class NoSeenUrls:
    def has_page(self, key: str) -> bool:
        return False

    def has_photo(self, url: str) -> bool:
        return False


@dataclass(frozen=True, slots=True)
class CrawlPolicy:
    delay: float = 1.0  # seconds between requests to one host
    max_articles_per_source: int = 100  # in each crawl
    timeout: float = 30.0  # seconds for one whole download
    contact: str = ""  # the operator's URL or mail address, for the user agent


@dataclass(frozen=True, slots=True)
class HostClosed:
    """A host asked for a longer wait than one crawl allows."""

    host: str
    until: datetime


class RemoteWorkers(Protocol):
    """Other machines that download and parse pages and photos. The object is pickled, like `SeenUrls`."""

    async def run_fetch(self, host: str, crawl_id: str, policy: CrawlPolicy, payload: bytes) -> bytes:
        """Calls `crawler.remote.relay.run_fetch` on the host's worker.

        Raises `WorkerLostError` or `CrawlError`.
        """

    async def close(self) -> None: ...


@dataclass(frozen=True, slots=True)
class Plan:
    sources: tuple[CrawlSource, ...]
    seen: SeenUrls
    policy: CrawlPolicy = CrawlPolicy()
    links: tuple[ArticleLink, ...] = ()  # still to fetch; of those with one key, all but the first are spares
    photos: tuple[PendingPhoto, ...] = ()  # in stored articles, and still to fetch
    closed_hosts: tuple[HostClosed, ...] = ()  # from earlier crawls
    follow_links: bool = True  # if False, new links are only reported, for a later plan
    follow_images: bool = True  # if False, the images of new articles are only reported
    workers: RemoteWorkers | None = None


@dataclass(frozen=True, slots=True)
class SourceListed:
    """A source's listing was read. This event comes before any event about its new links."""

    source: str
    links: tuple[ArticleLink, ...]  # unseen links; none if the listing is unchanged
    validators: tuple[CacheValidators, ...]
    spares: tuple[ArticleLink, ...] = ()  # other links to the same articles, in case the first are dead


@dataclass(frozen=True, slots=True)
class SourceFailed:
    source: str
    reason: str


@dataclass(frozen=True, slots=True)
class ArticleFound:
    """A link gave an article. Another link may already have given an article with the same key."""

    link: ArticleLink
    article: CrawledArticle
    aliases: tuple[str, ...] = ()  # keys of the article's other URLs, and one for its content
    page_error: str = ""  # why the article has only what its listing gave


@dataclass(frozen=True, slots=True)
class PageSkipped:
    link: ArticleLink
    reason: str  # a short generic phrase, so that reasons can be counted
    try_again: bool = False
    spares: tuple[ArticleLink, ...] = ()  # from a redirect; like those in `SourceListed`


@dataclass(frozen=True, slots=True)
class DeadLink:
    """The link's URL is dead, but its key stays open, since another link to the article may work."""

    link: ArticleLink
    reason: str
    successor: ArticleLink | None = None  # the spare link that is followed next


@dataclass(frozen=True, slots=True)
class PhotoFetched:
    url: str
    thumbnails: Thumbnails


@dataclass(frozen=True, slots=True)
class PhotoSkipped:
    url: str
    reason: str
    try_again: bool = False


CrawlEvent = (
    SourceListed
    | SourceFailed
    | ArticleFound
    | PageSkipped
    | DeadLink
    | PhotoFetched
    | PhotoSkipped
    | HostClosed
)
