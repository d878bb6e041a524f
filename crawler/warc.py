"""Reads a web archive's file as if its pages were being crawled."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from datetime import datetime
from pathlib import Path
from typing import TypeVar

from crawler.articles import assemble
from crawler.canonical import believed_canonical, content_key, is_borne_out
from crawler.captures import LARGEST_RECORD, REVISIT, Capture, Detours, captures_in, decoded
from crawler.failures import CrawlFailure, Refused
from crawler.permissions import read_permissions
from crawler.readers import Reader, read_page, read_photo
from crawler.records import ArticleFound, Lead, PageSkipped, PhotoFetched, PhotoSkipped
from crawler.sandbox import Sandboxes
from crawler.urls import page_key, site_of, without_tracking

T = TypeVar("T")


def read_pages(
    file: Path, sandboxes: Sandboxes, detours: Detours
) -> Iterator[tuple[ArticleFound | PageSkipped, datetime | None]]:
    """Each with the time of its capture. A lead's source is its site's name. Fills in `detours`."""
    captures = captures_in(file, lambda _, content_type: "html" in content_type.lower(), detours)
    return sandboxes.map(lambda capture: (_article(capture, sandboxes), capture.taken), captures)


def read_photos(
    file: Path, sandboxes: Sandboxes, is_wanted: Callable[[str], bool]
) -> Iterator[PhotoFetched | PhotoSkipped]:
    captures = captures_in(file, lambda url, _: is_wanted(url), Detours())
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
    return reader(decoded(body, capture), capture.url, capture.content_type)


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
