"""Reads a WARC file as if its pages were being crawled."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from datetime import datetime
from pathlib import Path
from typing import TypeVar

from crawler.articles import accept_page
from crawler.errors import FetchError, UnreadableError
from crawler.permissions import read_permissions
from crawler.readers import Reader, read_page, read_photo
from crawler.records import ArticleFound, ArticleLink, PageSkipped, PhotoFetched, PhotoSkipped
from crawler.sandbox import SandboxPool
from crawler.urls import page_key, site_of, without_tracking
from crawler.warc.captures import MAX_RECORD_BYTES, REVISIT, Capture, RedirectMap, decode_body, read_captures

T = TypeVar("T")


def read_pages(
    file: Path, sandboxes: SandboxPool, redirects: RedirectMap
) -> Iterator[tuple[ArticleFound | PageSkipped, datetime | None]]:
    """Yields each page with its capture time, and fills in `redirects`. A link's source is its site."""
    captures = read_captures(file, lambda _, content_type: "html" in content_type.lower(), redirects)
    return sandboxes.map(lambda capture: (_read_article(capture, sandboxes), capture.captured_at), captures)


def read_photos(
    file: Path, sandboxes: SandboxPool, is_wanted: Callable[[str], bool]
) -> Iterator[PhotoFetched | PhotoSkipped]:
    captures = read_captures(file, lambda url, _: is_wanted(url), RedirectMap())
    originals = (capture for capture in captures if capture.defect != REVISIT)
    return sandboxes.map(lambda capture: _read_photo(capture, sandboxes), originals)


def _read(capture: Capture, reader: Reader[T], sandboxes: SandboxPool) -> T:
    if capture.defect:
        raise UnreadableError(capture.defect)
    if len(capture.body) > MAX_RECORD_BYTES:
        raise UnreadableError("too large")
    result: T = sandboxes.call(_decode_and_read, capture.body, replace(capture, body=b""), reader)
    return result


def _decode_and_read(body: bytes, capture: Capture, reader: Reader[T]) -> T:
    return reader(decode_body(body, capture), capture.url, capture.content_type, None)


def _read_photo(capture: Capture, sandboxes: SandboxPool) -> PhotoFetched | PhotoSkipped:
    if not read_permissions(capture.robots).images:
        return PhotoSkipped(capture.url, "marked noindex")
    try:
        return PhotoFetched(capture.url, _read(capture, read_photo, sandboxes))
    except FetchError as error:
        return PhotoSkipped(capture.url, str(error))


def _read_article(capture: Capture, sandboxes: SandboxPool) -> ArticleFound | PageSkipped:
    url = without_tracking(capture.url)
    link = ArticleLink(page_key(url), url, site_of(url))
    try:
        page = _read(capture, read_page, sandboxes)
        return accept_page(link, page, url, read_permissions([*page.robots, *capture.robots]))
    except FetchError as error:
        return PageSkipped(link, str(error))
