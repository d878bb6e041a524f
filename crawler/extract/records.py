"""The records that extraction returns. Their field names are stored, and are keys in exports."""

from dataclasses import dataclass
from datetime import datetime
from typing import Literal

# How exact a publication time is. A "day" is stored as its midnight, and a "local time" as if it were UTC.
Precision = Literal["day", "local time", "time"]


@dataclass(frozen=True, slots=True)
class ArticleImage:
    """A photo as one publisher showed it."""

    url: str
    caption: str = ""
    credit: str = ""
    alt: str = ""
    fallbacks: tuple[str, ...] = ()  # other URLs of the photo, to try in order if `url` fails


@dataclass(frozen=True, slots=True)
class ExtractedArticle:
    title: str = ""
    published: datetime | None = None  # with a time zone; UTC if the page names none
    authors: tuple[str, ...] = ()
    language: str = ""  # primary subtag, such as "en"
    section: str = ""  # in the publisher's own words
    text: str = ""  # one paragraph on each line
    images: tuple[ArticleImage, ...] = ()  # in page order
    canonical: str = ""  # absolute, as the page declares it; not verified
    robots: tuple[str, ...] = ()  # contents of the meta tags named "robots" or "newsblaster"
    rejection: str = ""  # why the page is not an article; it then has no text or images
    precision: Precision = "time"  # of `published`
    has_correction: bool = False  # whether the page says that it has been corrected
    genre_hints: tuple[str, ...] = ()  # such as its schema.org type, or a "Sponsored" or "Opinion" label
    redirect: str = ""  # the absolute target of an immediate meta refresh
    is_challenge: bool = False  # whether this is a firewall's page, and not the publisher's
