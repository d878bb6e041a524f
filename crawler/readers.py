"""Parses a downloaded page or photo. Readers run in a sandbox, on the machine that did the download."""

from collections.abc import Callable
from typing import TypeVar

from crawler.extract import ExtractedArticle, extract
from crawler.records import Thumbnails

T = TypeVar("T")
Reader = Callable[[bytes, str, str], T]  # takes the content, its URL and its content type


def read_page(content: bytes, url: str, content_type: str) -> ExtractedArticle:
    if content_type.lower().startswith(("image/", "audio/", "video/", "application/pdf")):
        return ExtractedArticle(rejection="not a web page")
    return extract(content, url, content_type)


def read_own_copy(content: bytes, url: str) -> ExtractedArticle:
    return extract(content, url, is_own_copy=True)


def read_photo(content: bytes, url: str, content_type: str) -> Thumbnails:
    from crawler.thumbnails import make_thumbnails  # Only a sandbox needs Pillow.

    return make_thumbnails(content)
