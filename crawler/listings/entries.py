"""Fills in what every format's entries share: the date, the digest, the position and a stand-in headline."""

import hashlib
import re
import textwrap
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime
from urllib.parse import urlsplit

from crawler.articles import is_past
from crawler.extract import parse_date_with_precision
from crawler.listings.listing import Listing
from crawler.records import ArticleLink

MAX_HEADLINE = 100  # characters, in a headline that is made from a post's first words
MIN_FULL_TEXT = 200  # characters; a shorter content that equals the summary is only the summary

_COUNTED = r"(?:comment|komment|coment|repl|point|vote|view|like|share|reaction)\w{0,6}"
_NOISE = re.compile(
    r"https?://\S+"
    rf"|\b\d[\d,.]{{0,9}}k? ?{_COUNTED}|\b{_COUNTED} ?[:(] ?\d+|\bno comments"
    r"|\b(?:\d{1,3}|an?) ?[a-z]{1,7} ago\b|\b(?:vor|il y a|hace|há) \d{1,3} ?\w+|\bjust now|\byesterday"
)
_SENTENCE_END = re.compile(r"(?<=\w{4}[.!?])\s|(?<=[。！？])")
_CUT_SHORT = re.compile(r"(…|\.\.\.)\]?$")


def with_date(link: ArticleLink, now: datetime, *candidates: str) -> ArticleLink:
    """Sets the first of the dates that can be read and is not in the future."""
    dates = (parse_date_with_precision(text, link.language) for text in candidates if text)
    for date, precision in filter(None, dates):
        if is_past(date, now):
            return replace(link, published=date, precision=precision)
    return link


def with_digest(link: ArticleLink, *dates: str, headline: str = "") -> ArticleLink:
    """Sets a digest of the form CONTENT-DATES, without what changes while the article does not."""
    words = [link.title, headline, link.summary, link.text, *(image.caption for image in link.images)]
    photos = (urlsplit(image.url).path for image in link.images)
    return replace(link, digest=f"{_hash([*words, *photos])}-{_hash(dates)}")


def _hash(texts: Sequence[str]) -> str:
    words = re.findall(r"\w+", _NOISE.sub(" ", " ".join(texts).lower()))
    return hashlib.sha256(" ".join(words).encode()).hexdigest()[:12]


def with_words(link: ArticleLink, summary: str, text: str) -> ArticleLink:
    """Sets the summary, the text if it is a full one, and a headline if the entry has none."""
    is_excerpt = _CUT_SHORT.search(text) or (text == summary and len(text) < MIN_FULL_TEXT)
    first_sentence = _SENTENCE_END.split(re.sub(r"https?://\S+", "", summary), maxsplit=1)[0]
    opening = textwrap.shorten(first_sentence, MAX_HEADLINE, placeholder="…")
    if opening == "…":  # The script has no spaces.
        opening = f"{first_sentence[: MAX_HEADLINE - 1]}…"
    return replace(link, title=link.title or opening, summary=summary, text="" if is_excerpt else text)


def feed_listing(entries: Sequence[ArticleLink | None]) -> Listing:
    """Builds a feed's listing. An entry without a usable address is None."""
    links = _without_false_guids([link for link in entries if link])
    dates = [link.published for link in links if link.published]
    is_by_date = dates in (sorted(dates), sorted(dates, reverse=True))
    return Listing(tuple(links) if is_by_date else with_positions(links), entries=len(entries))


def with_positions(links: Sequence[ArticleLink]) -> tuple[ArticleLink, ...]:
    positions = {key: position for position, key in enumerate(dict.fromkeys(link.key for link in links))}
    return tuple(replace(link, position=positions[link.key]) for link in links)


def _without_false_guids(links: list[ArticleLink]) -> list[ArticleLink]:
    """Drops guids that several articles share or that only number the rows, as they would merge articles."""
    uses = Counter(guid for guid, _ in {(link.guid, link.key) for link in links})
    are_row_numbers = len(links) > 2 and any(
        all(link.guid == str(row) for row, link in enumerate(links, first)) for first in (0, 1)
    )
    return [replace(link, guid="") if are_row_numbers or uses[link.guid] > 1 else link for link in links]
