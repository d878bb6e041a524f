"""Parses a downloaded page or photo. Readers run in a sandbox, on the machine that did the download."""

from collections.abc import Callable
from datetime import datetime
from typing import TypeVar

from crawler.extract import ExtractedArticle, extract
from crawler.records import Thumbnails

T = TypeVar("T")
# A reader takes the content, its URL, its content type and the time by its server's clock.
Reader = Callable[[bytes, str, str, datetime | None], T]


def read_page(content: bytes, url: str, content_type: str, server_time: datetime | None) -> ExtractedArticle:
    if content_type.lower().startswith(("image/", "audio/", "video/", "application/pdf")):
        return ExtractedArticle(rejection="not a web page")
    return extract(content, url, content_type, server_time=server_time)


def read_own_copy(content: bytes, url: str) -> ExtractedArticle:
    return extract(content, url, is_own_copy=True)


def read_photo(content: bytes, url: str, content_type: str, server_time: datetime | None) -> Thumbnails:
    from crawler.thumbnails import make_thumbnails  # Only a sandbox needs Pillow.

    return make_thumbnails(content)
