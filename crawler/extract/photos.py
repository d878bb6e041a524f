"""The article's photos, each once, with its caption."""

import re
from collections import Counter

from crawler.extract.credits import split_credit
from crawler.extract.frames import Frames
from crawler.extract.hints import HIDDEN
from crawler.extract.layout import Line
from crawler.extract.markup import absolute, plain
from crawler.extract.metadata import Metadata
from crawler.extract.page import Image
from crawler.extract.pictures import Candidate
from crawler.extract.sources import FILE, file_name, is_placeholder

MOST_COPIES = 8  # of one photo that are searched for its caption
ORNAMENT = re.compile(
    r"(?<![a-z])(?:logos?|icons?|avatars?|gravatar|emoji|badge|button|sprite|banner|authors?|tracking|themes"
    r"|social)(?![a-z])"
)


def pair_photos(candidates: list[Candidate], frames: Frames) -> tuple[list[Image], set[Line]]:
    """The photos in page order, and the lines that their captions took."""
    photos: dict[str, Image] = {}
    taken: set[Line] = set()
    copies: Counter[str] = Counter()
    first_named: dict[str, str] = {}
    for candidate in candidates:
        copies[candidate.photo] += 1
        if copies[candidate.photo] > MOST_COPIES:
            continue
        caption = frames.caption(candidate)
        if not (caption.text or caption.credit or candidate.is_lead) and _is_furniture(candidate):
            continue
        taken.update(caption.lines)
        # One file name in two folders is one photo in two sizes, unless they are described differently.
        key = first_named.setdefault(file_name(candidate.url), candidate.photo)
        if (
            key not in photos
            or _differ(photos[key].caption, caption.text)
            or _differ(photos[key].alt, candidate.alt)
        ):
            key = candidate.photo
        if key not in photos or (caption.text and not photos[key].caption):
            photos[key] = Image(candidate.url, caption.text, caption.credit, candidate.alt)
    return list(photos.values()), taken


def _differ(first: str, second: str) -> bool:
    return bool(first and second) and first != second


def _is_furniture(candidate: Candidate) -> bool:
    url = candidate.url.lower()
    is_beacon = candidate.box.context & HIDDEN and not FILE.search(url)
    return bool(is_beacon or ORNAMENT.search(url))


def declared_photo(metadata: Metadata) -> list[Image]:
    """The photo that a page names but leaves to its scripts to show."""
    for url in metadata.images:
        address = absolute(metadata.base, url)
        if address and not ORNAMENT.search(address.lower()) and not is_placeholder(address):
            described = url == metadata.claim("image", "url") and isinstance(metadata.article["image"], dict)
            caption, credit = split_credit(metadata.claim("image", "caption") if described else "")
            return [Image(address, caption, credit, plain(metadata.tag("og:image:alt")))]
    return []
