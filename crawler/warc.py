"""Reads a web archive's file as if its pages were being crawled."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from warcio.archiveiterator import ArchiveIterator
from warcio.exceptions import ArchiveLoadFailed
from warcio.recordloader import ArcWarcRecord

from crawler.articles import assemble
from crawler.canonical import believed_canonical, content_key, is_borne_out
from crawler.extract import extract, parse_date
from crawler.failures import CrawlFailure
from crawler.permissions import read_permissions
from crawler.records import ArticleFound, Lead, PageSkipped, PhotoFetched, PhotoSkipped
from crawler.thumbnails import make_thumbnails
from crawler.urls import page_key, site_of, web_url, without_tracking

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


def read_pages(file: Path) -> Iterator[tuple[ArticleFound | PageSkipped, datetime | None]]:
    """Each with the time of its capture. A lead's source is its site's name."""
    for capture in _captures(file, lambda _, content_type: "html" in content_type.lower()):
        yield _article(capture), capture.taken


def read_photos(file: Path, is_wanted: Callable[[str], bool]) -> Iterator[PhotoFetched | PhotoSkipped]:
    for capture in _captures(file, lambda url, _: is_wanted(url)):
        if not read_permissions(capture.robots).images:
            yield PhotoSkipped(capture.url, "marked noindex")
            continue
        try:
            yield PhotoFetched(capture.url, make_thumbnails(capture.body))
        except CrawlFailure as failure:
            yield PhotoSkipped(capture.url, str(failure))


def _article(capture: Capture) -> ArticleFound | PageSkipped:
    url = without_tracking(capture.url)
    lead = Lead(page_key(url), url, site_of(url))
    if len(capture.body) > LARGEST_RECORD:
        return PageSkipped(lead, "too large")
    page = extract(capture.body, capture.url, capture.content_type)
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
