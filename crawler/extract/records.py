"""The records that extraction returns. Their field names are stored, and are keys in exports."""

from dataclasses import dataclass
from datetime import datetime


@dataclass(frozen=True, slots=True)
class ArticleImage:
    """A photo as one publisher showed it."""

    url: str
    caption: str = ""
    credit: str = ""
    alt: str = ""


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
