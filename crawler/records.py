"""What a crawl is given, and what it reports.

A crawl keeps no state of its own. The caller stores each event, and hands back whatever is unfinished in the
next plan, so a crawl may be killed at any point.
"""

from dataclasses import dataclass
from datetime import datetime
from typing import Protocol

from crawler.extract.page import Image


@dataclass(frozen=True, slots=True)
class Validators:
    """For a conditional GET of one listing."""

    url: str
    etag: str = ""
    last_modified: str = ""


@dataclass(frozen=True, slots=True)
class Source:
    url: str
    validators: tuple[Validators, ...] = ()  # as last reported in `Listed`


@dataclass(frozen=True, slots=True)
class Lead:
    """An article's address, with whatever its listing said of it."""

    key: str  # equal for addresses that differ only in scheme, www, tracking parameters and the like
    url: str
    source: str  # the `Source.url` that listed it
    title: str = ""
    published: datetime | None = None
    authors: tuple[str, ...] = ()
    language: str = ""
    section: str = ""
    summary: str = ""  # plain text
    images: tuple[Image, ...] = ()
    failures: int = 0  # earlier crawls in which its page failed for a passing reason


@dataclass(frozen=True, slots=True)
class WantedPhoto:
    url: str
    failures: int = 0


@dataclass(frozen=True, slots=True)
class Article:
    key: str
    url: str  # canonical
    title: str
    published: datetime | None = None
    authors: tuple[str, ...] = ()
    language: str = ""
    section: str = ""
    text: str = ""  # from the page; empty where only the listing could be read
    summary: str = ""  # from the listing
    images: tuple[Image, ...] = ()  # the crawl goes on to fetch those that its memory lacks
    max_snippet: int | None = None  # the most characters that the publisher lets us show; 0 for nosnippet
    large_preview: bool = True  # False where the publisher allows only small previews of its photos


@dataclass(frozen=True, slots=True)
class Thumbnails:
    """A photo in two sizes of WebP, upright and without metadata."""

    digest: str  # of the downloaded bytes, in hex
    width: int  # of the upright original
    height: int
    large: bytes
    small: bytes


class Memory(Protocol):
    """What earlier crawls have seen. It is pickled, and asked in the crawl's own process."""

    def knows_page(self, key: str) -> bool:
        """Whether it is the key of a waiting lead, a skipped page, an article or an alias, or a dead link."""

    def knows_photo(self, url: str) -> bool:
        """Whether an earlier article had this image, whatever came of it."""


class NoMemory:
    def knows_page(self, key: str) -> bool:
        return False

    def knows_photo(self, url: str) -> bool:
        return False


@dataclass(frozen=True, slots=True)
class Manners:
    delay: float = 1.0  # seconds between requests to one host
    max_articles_per_source: int = 100  # per crawl
    timeout: float = 30.0  # seconds for one whole download
    contact: str = ""  # the operator's URL or mail address, for the user agent


@dataclass(frozen=True, slots=True)
class HostClosed:
    """A host asked for a longer wait than a crawl sits out."""

    host: str
    until: datetime


class Workers(Protocol):
    """Other machines, to download and read pages and photos. Pickled and used as `Memory` is."""

    async def run_errand(self, host: str, crawl: str, manners: Manners, errand: bytes) -> bytes:
        """Calls `crawler.relay.run_errand` on the host's worker. Raises `WorkerLostError` or `CrawlError`."""

    async def close(self) -> None: ...


@dataclass(frozen=True, slots=True)
class Plan:
    sources: tuple[Source, ...]
    memory: Memory
    manners: Manners = Manners()
    leads: tuple[Lead, ...] = ()  # still to be fetched; of those with one key, all but the first are spares
    photos: tuple[WantedPhoto, ...] = ()  # in stored articles, and still to be fetched
    closed_hosts: tuple[HostClosed, ...] = ()  # as reported earlier
    follow_leads: bool = True  # otherwise new leads are only reported, for a later plan
    follow_images: bool = True  # likewise for the images of new articles
    workers: Workers | None = None


@dataclass(frozen=True, slots=True)
class Listed:
    """A source answered. Comes before any event about its new leads."""

    source: str
    leads: tuple[Lead, ...]  # those that the memory lacks; none if the listing is unchanged
    validators: tuple[Validators, ...]
    spares: tuple[Lead, ...] = ()  # other links to the articles of leads, in case those are dead


@dataclass(frozen=True, slots=True)
class SourceFailed:
    source: str
    reason: str


@dataclass(frozen=True, slots=True)
class ArticleFound:
    """Settles a lead. Another lead may already have given an article with the same key."""

    lead: Lead
    article: Article
    aliases: tuple[str, ...] = ()  # the keys of the addresses met on the way, and one for its content
    shortfall: str = ""  # why the article has only what its listing gave


@dataclass(frozen=True, slots=True)
class PageSkipped:
    lead: Lead
    reason: str  # a short phrase without particulars, so that reasons can be counted
    try_again: bool = False
    spares: tuple[Lead, ...] = ()  # as in `Listed`, from a redirect


@dataclass(frozen=True, slots=True)
class DeadLink:
    """Settles the lead's URL but not its key, since another link to the same article may work."""

    lead: Lead
    reason: str
    successor: Lead | None = None  # the spare that is followed next


@dataclass(frozen=True, slots=True)
class PhotoFetched:
    url: str
    thumbnails: Thumbnails


@dataclass(frozen=True, slots=True)
class PhotoSkipped:
    url: str
    reason: str
    try_again: bool = False


Event = (
    Listed | SourceFailed | ArticleFound | PageSkipped | DeadLink | PhotoFetched | PhotoSkipped | HostClosed
)
