"""What extraction finds on a page."""

from dataclasses import dataclass
from datetime import datetime


@dataclass(frozen=True, slots=True)
class Image:
    """A photo as one publisher showed it."""

    url: str
    caption: str = ""
    credit: str = ""
    alt: str = ""


@dataclass(frozen=True, slots=True)
class Page:
    title: str = ""
    published: datetime | None = None  # always with a time zone; UTC where the page names none
    authors: tuple[str, ...] = ()
    language: str = ""  # a primary subtag, such as "en"
    section: str = ""  # in the publisher's own words
    text: str = ""  # one paragraph a line
    images: tuple[Image, ...] = ()  # in page order
    canonical: str = ""  # absolute, but only the page's claim
    robots: tuple[str, ...] = ()  # the contents of the meta tags named "robots" or "newsblaster"
    rejection: str = ""  # why the page is no article; it then has no text and no images
