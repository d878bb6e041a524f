"""The plan that a crawl is given, and the events that it yields.

A crawl keeps no state of its own. The caller stores each event, and hands back whatever is unfinished in the
next plan, so a crawl may be killed at any point.
"""

from dataclasses import dataclass, field
from datetime import datetime, timedelta
from typing import Protocol

from crawler.extract.records import ArticleImage, Precision

MAX_SITEMAP_AGE = timedelta(days=30)  # A general sitemap goes back years, and only news is wanted.


@dataclass(frozen=True, slots=True)
class CacheValidators:
    """The headers for a conditional GET of one listing or page. Archives store these fields by name."""

    url: str
    etag: str = ""
    last_modified: str = ""


@dataclass(frozen=True, slots=True)
class CrawlSource:
    url: str
    validators: tuple[CacheValidators, ...] = ()  # from the last `SourceListed`
    moved_to: str = ""  # where a permanent redirect led; `url` still names the source
    oldest_wanted: datetime | None = None  # once the history has been taken, older entries are passed over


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
    precision: Precision = "time"  # of `published`
    guid: str = ""
    digest: str = ""  # changes when the entry's headline, text, time or photos do
    outlet: str = ""  # where an aggregator's entry or a link post names another outlet than its source
    text: str = ""  # the entry's full content, one paragraph on each line
    genre_hints: tuple[str, ...] = ()  # the entry's categories
    position: int | None = None  # from 0, in a listing whose order the publisher chose
    article: int | None = None  # for a revisit, the caller's id of the stored article
    validators: CacheValidators | None = None  # for a conditional revisit
    restamps: int = 0  # changes of the entry's time alone, since its article last changed
    former: "ArticleLink | None" = None  # a stored entry that has left the listing, and may be this one


@dataclass(frozen=True, slots=True)
class KnownEntry:
    """A listing's entry that has already given an article."""

    article: int
    digest: str  # as this source last listed it, or "" if that is not known
    restamps: int = 0


@dataclass(frozen=True, slots=True)
class PendingPhoto:
    url: str  # names the image in events, whichever URL worked
    failures: int = 0
    fallbacks: tuple[str, ...] = ()
    referer: str = ""  # the article's URL


@dataclass(frozen=True, slots=True)
class CrawledArticle:
    key: str
    url: str  # canonical
    title: str
    published: datetime | None = None
    authors: tuple[str, ...] = ()
    language: str = ""
    section: str = ""
    text: str = ""  # from the page, or else the listing's full content
    summary: str = ""  # from the listing
    images: tuple[ArticleImage, ...] = ()  # the crawl goes on to fetch the unseen ones
    max_snippet: int | None = None  # characters that we may show; 0 means nosnippet
    large_preview: bool = True  # False if the publisher allows only small previews
    precision: Precision = "time"  # of `published`
    outlet: str = ""  # if it is not the source's own
    has_correction: bool = False
    genre_hints: tuple[str, ...] = ()  # from the page and the listing
    unavailable_after: datetime | None = None  # when the publisher wants it to leave the site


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

    def find_entry(self, link: ArticleLink) -> KnownEntry | None:
        """Returns the stored article that has this link's key, or its guid in the same source."""

    def get_recent_entries(self, source: str) -> list[ArticleLink]:
        """Returns the source's latest stored entries, each with its `article`."""


class NoSeenUrls:
    def has_page(self, key: str) -> bool:
        return False

    def has_photo(self, url: str) -> bool:
        return False

    def find_entry(self, link: ArticleLink) -> KnownEntry | None:
        return None

    def get_recent_entries(self, source: str) -> list[ArticleLink]:
        return []


@dataclass(frozen=True, slots=True)
class CrawlPolicy:
    delay: float = 1.0  # seconds between requests to one host
    max_articles_per_source: int = 100  # in each crawl
    timeout: float = 30.0  # seconds for one whole download
    contact: str = ""  # the operator's URL or mail address, for the user agent
    proxy: str = ""  # the URL of an HTTP proxy


@dataclass(frozen=True, slots=True)
class HostClosed:
    """A host asked for a longer wait than one crawl allows."""

    host: str
    until: datetime


@dataclass(frozen=True, slots=True)
class HostBlocked:
    """A host's firewall refused us, so the rest of its pages wait for a later crawl."""

    host: str
    reason: str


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
    workers: RemoteWorkers | None = None
    revisits: tuple[ArticleLink, ...] = ()  # stored articles to read again, each with its `article`


@dataclass(frozen=True, slots=True)
class ListingStats:
    """What a source's listings held, new or not, by which its health is judged."""

    entries: int
    usable: int  # the entries with an address that can be an article's
    dates: tuple[datetime, ...] = ()  # of the newest entries, newest first


@dataclass(frozen=True, slots=True)
class SourceListed:
    """A source's listing was read. This event comes before any event about its new links."""

    source: str
    links: tuple[ArticleLink, ...]  # unseen links; none if the listing is unchanged
    validators: tuple[CacheValidators, ...]
    spares: tuple[ArticleLink, ...] = ()  # other links to the same articles, in case the first are dead
    changed: tuple[ArticleLink, ...] = ()  # known entries with a new digest, each with its `article`
    # Known entries whose new digest is to be stored, though their pages are not fetched.
    noted: tuple[ArticleLink, ...] = ()
    stats: ListingStats | None = None  # None if the listing is unchanged
    moved_to: str = ""  # for the next `CrawlSource`
    history: tuple[str, ...] = ()  # undated entries past the limit; keys to mark as seen, to give them up
    server_time: datetime | None = field(default=None, compare=False)  # as it sent the listing


@dataclass(frozen=True, slots=True)
class SourceFailed:
    source: str
    reason: str


@dataclass(frozen=True, slots=True)
class ArticleFound:
    """A link gave an article. Another link may already have given an article with the same key.

    If the link is a revisit, this is the stored article's present state, which may be the same as before.
    """

    link: ArticleLink
    article: CrawledArticle
    aliases: tuple[str, ...] = ()  # keys of the article's other URLs, and one for its content
    page_error: str = ""  # why the article has only what its listing gave
    try_again: bool = False  # whether `page_error` may pass, so that the page is worth a revisit
    validators: CacheValidators | None = None  # of the page
    server_time: datetime | None = field(default=None, compare=False)  # as it sent the page


@dataclass(frozen=True, slots=True)
class ArticleUnchanged:
    """A conditional revisit found the page as it was."""

    link: ArticleLink


@dataclass(frozen=True, slots=True)
class ArticleGone:
    """A revisit found that the publisher no longer offers the article."""

    link: ArticleLink
    reason: str
    is_explicit: bool  # True for a 410 or a noindex; a 404 may be an accident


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
    | HostBlocked
    | ArticleUnchanged
    | ArticleGone
)
