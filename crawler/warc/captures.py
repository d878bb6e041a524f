"""Reads the HTTP responses in a WARC file, whichever tool wrote it."""

import gzip
import zlib
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from io import BytesIO
from pathlib import Path
from typing import BinaryIO

from warcio.archiveiterator import ArchiveIterator
from warcio.bufferedreaders import ChunkedDataReader
from warcio.exceptions import ArchiveLoadFailed
from warcio.recordloader import ArcWarcRecord, ArcWarcRecordLoader
from warcio.statusandheaders import StatusAndHeaders

from crawler.errors import UnreadableError, WarcError
from crawler.extract import parse_date
from crawler.urls import web_url

MAX_RECORD_BYTES = 20 * 10**6
GZIP_MAGIC = b"\x1f\x8b"
TRUNCATED = "it ends in the middle of a record"
REVISIT = "a revisit, whose content is in an earlier capture"


@dataclass(frozen=True, slots=True)
class Capture:
    url: str
    captured_at: datetime | None
    content_type: str
    robots: list[str]
    body: bytes
    is_chunked: bool
    encoding: str
    defect: str


class RedirectMap:
    """Records the URLs whose content was captured under another URL: redirects and revisits."""

    def __init__(self) -> None:
        self._origins: defaultdict[str, set[str]] = defaultdict(set)

    def add(self, origin: str, target: str) -> None:
        if target and target != origin:
            self._origins[target].add(origin)

    def urls_leading_to(self, url: str) -> set[str]:
        """Returns the URL itself and all URLs that lead to it."""
        found, frontier = {url}, {url}
        while frontier := {origin for target in frontier for origin in self._origins.get(target, ())} - found:
            found |= frontier
        return found


def read_captures(
    file: Path, is_wanted: Callable[[str, str], bool], redirects: RedirectMap
) -> Iterator[Capture]:
    with file.open("rb") as stream:
        try:
            records = ArchiveIterator(
                _GzipStream(stream) if stream.peek(2).startswith(GZIP_MAGIC) else stream,
                # warcio's own parsing would take a truncated record for the end of the file.
                no_record_parse=True,
            )
            for record in records:
                capture = _read_capture(record, records.loader, is_wanted, redirects)
                _read_to_the_end(record)
                if capture:
                    yield capture
        except ArchiveLoadFailed as error:
            cause = str(error).strip().partition("\n")[0][:100]
            raise WarcError(f"{file} is not a whole WARC file: {cause}") from error


def decode_body(body: bytes, capture: Capture) -> bytes:
    """Undoes the body's transfer and content encodings."""
    if capture.is_chunked:
        body = ChunkedDataReader(BytesIO(body)).read()
    if capture.encoding:
        from urllib3 import HTTPResponse  # warcio supports neither Brotli nor Zstandard.
        from urllib3.exceptions import DecodeError

        response = HTTPResponse(BytesIO(body), {"Content-Encoding": capture.encoding}, preload_content=False)
        with suppress(DecodeError):  # Browsers' captures keep the header on content that they have decoded.
            body = response.read(MAX_RECORD_BYTES + 1)
        if len(body) > MAX_RECORD_BYTES:
            raise UnreadableError("too large")
    return body


def _read_capture(
    record: ArcWarcRecord,
    loader: ArcWarcRecordLoader,
    is_wanted: Callable[[str, str], bool],
    redirects: RedirectMap,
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
        redirects.add(url, web_url(location, url))
    elif record.rec_type == "revisit":
        redirects.add(url, web_url(field("WARC-Refers-To-Target-URI", "").strip("<>")))
    if status != "200" or not is_wanted(url, content_type):
        return None
    content = record.raw_stream.read(MAX_RECORD_BYTES + 1)
    return Capture(
        url,
        parse_date(field("WARC-Date", "")),
        content_type,
        [value for name, value in headers.headers if name.lower() == "x-robots-tag"],
        content,
        "chunked" in headers.get_header("Transfer-Encoding", "").lower(),
        headers.get_header("Content-Encoding", ""),
        _defect(record),
    )


def _defect(record: ArcWarcRecord) -> str:
    if record.rec_type == "revisit":
        return REVISIT
    return "captured only in part" if record.rec_headers.get_header("WARC-Truncated") else ""


def _read_to_the_end(record: ArcWarcRecord) -> None:
    """Raises on a truncated record, which warcio accepts. Half a page would be stored permanently."""
    while record.raw_stream.read(2**20):
        pass
    lacks_length = record.length is None or record.rec_headers.get_header("Content-Length") == ""
    if lacks_length or record.raw_stream.limit:
        raise ArchiveLoadFailed(TRUNCATED)


class _GzipStream:
    """Decompresses a WARC file. warcio refuses one that was gzipped as a whole, and reads on past damage."""

    def __init__(self, stream: BinaryIO) -> None:
        self._record = gzip.GzipFile(fileobj=stream)

    def read(self, size: int) -> bytes:
        try:
            return self._record.read1(size)  # Unlike `read`, this returns everything before the damage.
        except EOFError as error:
            raise ArchiveLoadFailed(TRUNCATED) from error
        except (gzip.BadGzipFile, zlib.error) as error:
            raise ArchiveLoadFailed("its compression is damaged") from error
