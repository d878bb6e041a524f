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
    published: datetime | None = None  # The date always has a time zone, which is UTC if the page names none.
    authors: tuple[str, ...] = ()
    language: str = ""  # The language is a primary subtag, such as "en".
    section: str = ""  # The section is in the publisher's own words.
    text: str = ""  # The text has one paragraph on each line.
    images: tuple[ArticleImage, ...] = ()  # The images are in page order.
    canonical: str = ""  # The canonical URL is absolute, but it is only the page's claim.
    robots: tuple[str, ...] = ()  # These are the contents of the meta tags named "robots" or "newsblaster".
    rejection: str = ""  # This says why the page is not an article. It then has no text and no images.
