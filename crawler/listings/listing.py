"""The record that every kind of listing is parsed into, and helpers for building it."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import islice

from crawler.articles import MAX_IMAGES
from crawler.extract import ArticleImage, split_credit
from crawler.listings.markup import one_line, plain_text
from crawler.records import ArticleLink
from crawler.urls import is_home_page, page_key, web_url, without_tracking

MAX_CATEGORIES = 20  # of one entry


@dataclass(frozen=True, slots=True)
class Listing:
    links: tuple[ArticleLink, ...] = ()
    children: tuple[str, ...] = ()  # other listings, preferred to `links`
    entries: int = 0  # including those without a usable address


def make_link(href: str, listing_url: str) -> ArticleLink | None:
    """Returns a link without details, or None if the URL cannot be an article's."""
    url = without_tracking(web_url(href, listing_url))
    return ArticleLink(page_key(url), url, listing_url) if url and not is_home_page(url) else None


def primary_language(tag: str) -> str:
    return one_line(tag).lower().replace("_", "-").partition("-")[0]


def make_image(href: str, base: str, caption: str = "", credit: str = "", alt: str = "") -> ArticleImage:
    """Builds an image from a listing's values. `caption` and `credit` may hold markup."""
    caption, trailing_credit = split_credit(plain_text(caption))
    credit = plain_text(credit)
    if credit:
        caption = caption.removesuffix(f"({credit})")
    return ArticleImage(web_url(href, base), caption.rstrip(" -–—|"), credit or trailing_credit, alt)


def distinct_images(images: Iterable[ArticleImage]) -> tuple[ArticleImage, ...]:
    """Returns the first image for each usable URL."""
    by_url: dict[str, ArticleImage] = {}
    for image in islice(images, MAX_IMAGES):
        by_url.setdefault(image.url, image)
    return tuple(image for image in by_url.values() if image.url)
