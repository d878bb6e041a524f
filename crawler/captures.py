"""The responses in a WARC file, however its tool wrote them."""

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

from crawler.extract import parse_date
from crawler.failures import Refused
from crawler.urls import web_url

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


def captures_in(file: Path, is_wanted: Callable[[str, str], bool], detours: Detours) -> Iterator[Capture]:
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


def decoded(body: bytes, capture: Capture) -> bytes:
    """Without its transfer and content encodings."""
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
    return body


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
        _defect(record),
    )


def _defect(record: ArcWarcRecord) -> str:
    if record.rec_type == "revisit":
        return REVISIT
    return "captured only in part" if record.rec_headers.get_header("WARC-Truncated") else ""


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
