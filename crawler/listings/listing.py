"""What every kind of listing comes down to."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import islice

from crawler.articles import MAX_IMAGES
from crawler.extract import Image, split_credit
from crawler.listings.markup import one_line, plain_text
from crawler.records import Lead
from crawler.urls import is_home_page, page_key, web_url, without_tracking


@dataclass(frozen=True, slots=True)
class Listing:
    leads: tuple[Lead, ...] = ()
    children: tuple[str, ...] = ()  # other listings, which are to be preferred to `leads`


def lead_to(link: str, listing_url: str) -> Lead | None:
    """A bare lead, if the link can be an article's."""
    url = without_tracking(web_url(link, listing_url))
    return Lead(page_key(url), url, listing_url) if url and not is_home_page(url) else None


def language_of(tag: str) -> str:
    return one_line(tag).lower().replace("_", "-").partition("-")[0]


def listed_image(link: str, base: str, caption: str = "", credit: str = "", alt: str = "") -> Image:
    """`caption` and `credit` may hold markup."""
    caption, trailing_credit = split_credit(plain_text(caption))
    credit = plain_text(credit)
    if credit:
        caption = caption.removesuffix(f"({credit})")
    return Image(web_url(link, base), caption.rstrip(" -–—|"), credit or trailing_credit, alt)


def distinct(images: Iterable[Image]) -> tuple[Image, ...]:
    """The first image for each usable address."""
    by_url: dict[str, Image] = {}
    for image in islice(images, MAX_IMAGES):
        by_url.setdefault(image.url, image)
    return tuple(image for image in by_url.values() if image.url)
