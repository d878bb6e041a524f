"""Reads a web archive's file as if its pages were being crawled."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import TypeVar

from warcio.archiveiterator import ArchiveIterator
from warcio.exceptions import ArchiveLoadFailed
from warcio.recordloader import ArcWarcRecord

from crawler.articles import assemble
from crawler.canonical import believed_canonical, content_key, is_borne_out
from crawler.extract import parse_date
from crawler.failures import CrawlFailure, Refused
from crawler.permissions import read_permissions
from crawler.readers import Reader, read_page, read_photo
from crawler.records import ArticleFound, Lead, PageSkipped, PhotoFetched, PhotoSkipped
from crawler.sandbox import Sandboxes
from crawler.urls import page_key, site_of, web_url, without_tracking

T = TypeVar("T")

LARGEST_RECORD = 20 * 10**6


class WarcError(Exception):
    pass


@dataclass(frozen=True, slots=True)
class Capture:
    url: str
    taken: datetime | None
    content_type: str
    robots: list[str]
    body: bytes


def read_pages(
    file: Path, sandboxes: Sandboxes
) -> Iterator[tuple[ArticleFound | PageSkipped, datetime | None]]:
    """Each with the time of its capture. A lead's source is its site's name."""
    captures = _captures(file, lambda _, content_type: "html" in content_type.lower())
    return sandboxes.map(lambda capture: (_article(capture, sandboxes), capture.taken), captures)


def read_photos(
    file: Path, sandboxes: Sandboxes, is_wanted: Callable[[str], bool]
) -> Iterator[PhotoFetched | PhotoSkipped]:
    captures = _captures(file, lambda url, _: is_wanted(url))
    return sandboxes.map(lambda capture: _photo(capture, sandboxes), captures)


def _read(capture: Capture, reader: Reader[T], sandboxes: Sandboxes) -> T:
    if len(capture.body) > LARGEST_RECORD:
        raise Refused("too large")
    return sandboxes.call(reader, capture.body, capture.url, capture.content_type)


def _photo(capture: Capture, sandboxes: Sandboxes) -> PhotoFetched | PhotoSkipped:
    if not read_permissions(capture.robots).images:
        return PhotoSkipped(capture.url, "marked noindex")
    try:
        return PhotoFetched(capture.url, _read(capture, read_photo, sandboxes))
    except CrawlFailure as failure:
        return PhotoSkipped(capture.url, str(failure))


def _article(capture: Capture, sandboxes: Sandboxes) -> ArticleFound | PageSkipped:
    url = without_tracking(capture.url)
    lead = Lead(page_key(url), url, site_of(url))
    try:
        page = _read(capture, read_page, sandboxes)
    except CrawlFailure as failure:
        return PageSkipped(lead, str(failure))
    allowed = read_permissions([*page.robots, *capture.robots])
    if not allowed.index:
        return PageSkipped(lead, "marked noindex")
    if page.rejection or not page.title:
        return PageSkipped(lead, page.rejection or "no title")
    claim = without_tracking(believed_canonical(page.canonical, url))
    article = assemble(lead, page, claim if is_borne_out(claim, url, page.title) else url, allowed)
    return ArticleFound(lead, article, (content_key(claim, article),))


def _captures(file: Path, is_wanted: Callable[[str, str], bool]) -> Iterator[Capture]:
    with file.open("rb") as stream:
        try:
            for record in ArchiveIterator(stream):
                capture = _capture(record, is_wanted)
                _read_to_the_end(record)
                if capture:
                    yield capture
        except (ArchiveLoadFailed, EOFError) as error:
            cause = str(error).strip().partition("\n")[0][:100]
            raise WarcError(f"{file} is not a whole WARC file: {cause}") from error


def _capture(record: ArcWarcRecord, is_wanted: Callable[[str, str], bool]) -> Capture | None:
    headers = record.http_headers
    if record.rec_type != "response" or not headers or headers.get_statuscode() != "200":
        return None
    url = web_url(record.rec_headers.get_header("WARC-Target-URI", ""))
    content_type = headers.get_header("Content-Type", "")
    if not (url and is_wanted(url, content_type)):
        return None
    taken = parse_date(record.rec_headers.get_header("WARC-Date", ""))
    robots = [value for name, value in headers.headers if name.lower() == "x-robots-tag"]
    return Capture(url, taken, content_type, robots, record.content_stream().read(LARGEST_RECORD + 1))


def _read_to_the_end(record: ArcWarcRecord) -> None:
    """warcio does not mind a file that breaks off, and half a page would be stored for good."""
    while record.raw_stream.read(2**20):
        pass
    if record.length and record.raw_stream.limit:
        raise EOFError("it ends in the middle of a record")
