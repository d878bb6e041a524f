"""Pairs each of the article's photos with its caption, and drops duplicates."""

import re
from collections import Counter
from dataclasses import replace

from crawler.extract.candidates import ImageCandidate
from crawler.extract.credits import split_credit
from crawler.extract.frames import CaptionFinder
from crawler.extract.hints import CAPTION, FIGURE, HIDDEN
from crawler.extract.image_urls import FILE, file_name, is_placeholder
from crawler.extract.layout import Line
from crawler.extract.markup import absolute_url, clean_text
from crawler.extract.metadata import PageMetadata
from crawler.extract.records import ArticleImage

MAX_DUPLICATES = 8  # of one photo, searched for its caption
DECORATION = re.compile(
    r"(?<![a-z])(?:logos?|icons?|avatars?|gravatar|emoji|badge|button|sprite|banner|authors?|tracking|themes"
    r"|social)(?![a-z])|[a-z](?:icon|logo)\.png"
)


def pair_photos(
    candidates: list[ImageCandidate], finder: CaptionFinder, metadata: PageMetadata
) -> tuple[list[ArticleImage], set[Line]]:
    """Returns the photos in page order, and the lines that their captions took."""
    photos: dict[str, ArticleImage] = {}
    taken: set[Line] = set()
    occurrences: Counter[str] = Counter()
    key_by_name: dict[str, str] = {}
    publishers = (metadata.tag("og:site_name"), metadata.article_value("publisher"))
    for candidate in candidates:
        occurrences[candidate.key] += 1
        if occurrences[candidate.key] > MAX_DUPLICATES:
            continue
        caption = finder.find(candidate)
        if caption.text and caption.text in publishers:
            caption = replace(caption, text="", credit=caption.credit or caption.text)
        is_described = caption.credit or (caption.text and _is_in_figure(candidate, caption.lines))
        if not (is_described or candidate.is_lead) and _is_decoration(candidate):
            continue
        if candidate.needs_caption and not caption.text:
            continue
        taken.update(caption.lines)
        # One file name in two folders is one photo in two sizes, unless they are described differently.
        kept_key = key_by_name.setdefault(file_name(candidate.urls.widest), candidate.key)
        if (
            kept_key not in photos
            or _differ(photos[kept_key].caption, caption.text)
            or _differ(photos[kept_key].alt, candidate.alt)
        ):
            kept_key = candidate.key
        if kept_key not in photos or (caption.text and not photos[kept_key].caption):
            url, *fallbacks = candidate.urls.best
            photos[kept_key] = ArticleImage(
                url, caption.text, caption.credit, candidate.alt, tuple(fallbacks)
            )
    return list(photos.values()), taken


def _is_in_figure(candidate: ImageCandidate, caption: list[Line]) -> bool:
    return any(box.context & (FIGURE | CAPTION) for box in (candidate.box, *(line.box for line in caption)))


def _differ(first: str, second: str) -> bool:
    return bool(first and second) and first != second


def _is_decoration(candidate: ImageCandidate) -> bool:
    url = candidate.urls.widest.lower()
    is_tracking_pixel = candidate.box.context & HIDDEN and not FILE.search(url)
    return bool(is_tracking_pixel or DECORATION.search(url))


def declared_photo(metadata: PageMetadata) -> list[ArticleImage]:
    """Returns the photo that a page names in its metadata but leaves to its scripts to show."""
    for url in metadata.images:
        image_url = absolute_url(metadata.base, url)
        if image_url and not DECORATION.search(image_url.lower()) and not is_placeholder(image_url):
            described = url == metadata.article_value("image", "url") and isinstance(
                metadata.article["image"], dict
            )
            caption, credit = split_credit(metadata.article_value("image", "caption") if described else "")
            return [ArticleImage(image_url, caption, credit, clean_text(metadata.tag("og:image:alt")))]
    return []
