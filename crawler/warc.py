"""Reads a web archive's file as if its pages were being crawled."""

import gzip
import zlib
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import datetime
from io import BytesIO
from pathlib import Path
from typing import BinaryIO, TypeVar

from warcio.archiveiterator import ArchiveIterator
from warcio.bufferedreaders import ChunkedDataReader
from warcio.exceptions import ArchiveLoadFailed
from warcio.recordloader import ArcWarcRecord, ArcWarcRecordLoader
from warcio.statusandheaders import StatusAndHeaders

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
GZIP_MAGIC = b"\x1f\x8b"
BROKEN_OFF = "it ends in the middle of a record"
REVISIT = "a revisit, whose content is in an earlier capture"


class WarcError(Exception):
    pass


@dataclass(frozen=True, slots=True)
class Capture:
    url: str
    taken: datetime | None
    content_type: str
    robots: list[str]
    body: bytes
    is_chunked: bool
    encoding: str
    defect: str


class Detours:
    """The addresses whose content was captured under another: redirects, and revisits of the same bytes."""

    def __init__(self) -> None:
        self._origins: defaultdict[str, set[str]] = defaultdict(set)

    def note(self, origin: str, target: str) -> None:
        if target and target != origin:
            self._origins[target].add(origin)

    def addresses_of(self, url: str) -> set[str]:
        """Itself, and all that lead to it."""
        found, latest = {url}, {url}
        while latest := {origin for target in latest for origin in self._origins.get(target, ())} - found:
            found |= latest
        return found


def read_pages(
    file: Path, sandboxes: Sandboxes, detours: Detours
) -> Iterator[tuple[ArticleFound | PageSkipped, datetime | None]]:
    """Each with the time of its capture. A lead's source is its site's name. Fills in `detours`."""
    captures = _captures(file, lambda _, content_type: "html" in content_type.lower(), detours)
    return sandboxes.map(lambda capture: (_article(capture, sandboxes), capture.taken), captures)


def read_photos(
    file: Path, sandboxes: Sandboxes, is_wanted: Callable[[str], bool]
) -> Iterator[PhotoFetched | PhotoSkipped]:
    captures = _captures(file, lambda url, _: is_wanted(url), Detours())
    originals = (capture for capture in captures if capture.defect != REVISIT)
    return sandboxes.map(lambda capture: _photo(capture, sandboxes), originals)


def _read(capture: Capture, reader: Reader[T], sandboxes: Sandboxes) -> T:
    if capture.defect:
        raise Refused(capture.defect)
    if len(capture.body) > LARGEST_RECORD:
        raise Refused("too large")
    result: T = sandboxes.call(_decode_and_read, capture.body, replace(capture, body=b""), reader)
    return result


def _decode_and_read(body: bytes, capture: Capture, reader: Reader[T]) -> T:
    if capture.is_chunked:
        body = ChunkedDataReader(BytesIO(body)).read()
    if capture.encoding:
        from urllib3 import HTTPResponse  # warcio knows neither Brotli nor Zstandard
        from urllib3.exceptions import DecodeError

        response = HTTPResponse(BytesIO(body), {"Content-Encoding": capture.encoding}, preload_content=False)
        with suppress(DecodeError):  # browsers' captures keep the header on content that they have decoded
            body = response.read(LARGEST_RECORD + 1)
        if len(body) > LARGEST_RECORD:
            raise Refused("too large")
    return reader(body, capture.url, capture.content_type)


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


def _captures(file: Path, is_wanted: Callable[[str, str], bool], detours: Detours) -> Iterator[Capture]:
    with file.open("rb") as stream:
        try:
            records = ArchiveIterator(
                _Unzipped(stream) if stream.peek(2).startswith(GZIP_MAGIC) else stream,
                no_record_parse=True,  # it would take a record that breaks off for the end of the file
            )
            for record in records:
                capture = _capture(record, records.loader, is_wanted, detours)
                _read_to_the_end(record)
                if capture:
                    yield capture
        except ArchiveLoadFailed as error:
            cause = str(error).strip().partition("\n")[0][:100]
            raise WarcError(f"{file} is not a whole WARC file: {cause}") from error


def _capture(
    record: ArcWarcRecord,
    loader: ArcWarcRecordLoader,
    is_wanted: Callable[[str, str], bool],
    detours: Detours,
) -> Capture | None:
    field = record.rec_headers.get_header
    url = web_url(field("WARC-Target-URI", ""))
    if not url or record.rec_type not in ("response", "revisit", "resource"):
        return None
    headers = StatusAndHeaders("200 OK", [("Content-Type", record.content_type or "")])
    with suppress(EOFError):
        headers = loader.load_http_headers(record.rec_type, url, record.raw_stream, record.length) or headers
    status, content_type = headers.get_statuscode(), headers.get_header("Content-Type", "")
    if status.startswith("3") and (location := headers.get_header("Location")):
        detours.note(url, web_url(location, url))
    elif record.rec_type == "revisit":
        detours.note(url, web_url(field("WARC-Refers-To-Target-URI", "").strip("<>")))
    if status != "200" or not is_wanted(url, content_type):
        return None
    content = record.raw_stream.read(LARGEST_RECORD + 1)
    return Capture(
        url,
        parse_date(field("WARC-Date", "")),
        content_type,
        [value for name, value in headers.headers if name.lower() == "x-robots-tag"],
        content,
        "chunked" in headers.get_header("Transfer-Encoding", "").lower(),
        headers.get_header("Content-Encoding", ""),
        REVISIT
        if record.rec_type == "revisit"
        else "captured only in part"
        if field("WARC-Truncated")
        else "",
    )


def _read_to_the_end(record: ArcWarcRecord) -> None:
    """warcio does not mind a file that breaks off, and half a page would be stored for good."""
    while record.raw_stream.read(2**20):
        pass
    lacks_length = record.length is None or record.rec_headers.get_header("Content-Length") == ""
    if lacks_length or record.raw_stream.limit:
        raise ArchiveLoadFailed(BROKEN_OFF)


class _Unzipped:
    """warcio refuses a file that was gzipped as a whole, and reads on past damage."""

    def __init__(self, stream: BinaryIO) -> None:
        self._file = gzip.GzipFile(fileobj=stream)

    def read(self, size: int) -> bytes:
        try:
            return self._file.read1(size)  # unlike `read`, gives all that comes before the damage
        except EOFError as error:
            raise ArchiveLoadFailed(BROKEN_OFF) from error
        except (gzip.BadGzipFile, zlib.error) as error:
            raise ArchiveLoadFailed("its compression is damaged") from error
