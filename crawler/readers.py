"""What becomes of a downloaded page or photo. These run in a sandbox, on whichever machine downloaded it."""

from collections.abc import Callable
from typing import TypeVar

from crawler.extract import Page, extract
from crawler.records import Thumbnails

T = TypeVar("T")
Reader = Callable[[bytes, str, str], T]  # of the content, its address and its type


def read_page(content: bytes, url: str, content_type: str) -> Page:
    if content_type.lower().startswith(("image/", "audio/", "video/", "application/pdf")):
        return Page(rejection="not a web page")
    return extract(content, url, content_type)


def read_photo(content: bytes, url: str, content_type: str) -> Thumbnails:
    from crawler.thumbnails import make_thumbnails  # only a sandbox needs Pillow

    return make_thumbnails(content)
