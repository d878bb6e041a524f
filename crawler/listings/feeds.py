"""Parses RSS, RDF and Atom feeds."""

import re
import sys
from dataclasses import replace
from io import BytesIO
from typing import Any

import feedparser

from crawler.errors import UnreadableError
from crawler.extract import ArticleImage, parse_date
from crawler.listings.listing import Listing, distinct_images, make_link, primary_language
from crawler.listings.markup import one_line, plain_text
from crawler.listings.media import inline_images, media_by_entry
from crawler.records import ArticleLink

_CHARACTER_REFERENCE = re.compile(rb"&#(?:[xX]([0-9a-fA-F]+)|(\d{1,99}));")


def read_feed(content: bytes, url: str, content_type: str) -> Listing:
    content = _CHARACTER_REFERENCE.sub(_drop_invalid_reference, content.lstrip())
    try:
        feed = feedparser.parse(
            # feedparser would take media:description for the summary.
            BytesIO(content.replace(b"media:description", b"media:text")),
            response_headers={"content-type": content_type, "content-location": url},
            sanitize_html=False,  # Only the text of the HTML is kept.
            resolve_relative_uris=False,
        )
    except (LookupError, AttributeError, ValueError):  # feedparser's lenient parser has its limits.
        raise UnreadableError("damaged XML") from None
    media = media_by_entry(content.decode(feed.get("encoding") or "utf-8", errors="replace"), url)
    # The two parsers repaired the feed differently, so their entries may not pair up.
    if len(media) != len(feed.entries):
        media = [[] for _ in feed.entries]
    language = primary_language(feed.feed.get("language") or "")
    links = (
        _parse_entry(entry, images, url, language) for entry, images in zip(feed.entries, media, strict=True)
    )
    return Listing(tuple(filter(None, links)))


def _drop_invalid_reference(reference: re.Match[bytes]) -> bytes:
    """Drops a reference to a character that does not exist, such as half an emoji.

    It would stop feedparser.
    """
    code = int(reference[1], 16) if reference[1] else int(reference[2])
    return b"" if 0xD800 <= code <= 0xDFFF or code > sys.maxunicode else reference[0]


def _parse_entry(entry: Any, images: list[ArticleImage], url: str, language: str) -> ArticleLink | None:
    link = make_link(entry.get("feedburner_origlink") or entry.get("link") or "", url)
    if link is None:
        return None
    bodies = [entry.get("summary") or "", *(body.value for body in entry.get("content", ()))]
    images = images or [image for body in reversed(bodies) for image in inline_images(body, link.url)]
    names = (one_line(author.get("name") or "") for author in entry.get("authors", ()))
    return replace(
        link,
        title=_title(entry),
        published=parse_date(entry.get("published") or dict.get(entry, "updated") or ""),
        authors=tuple(dict.fromkeys(filter(None, names))),
        language=language,
        section=next((plain_text(tag.term) for tag in entry.get("tags", ()) if tag.term), ""),
        summary=next(filter(None, map(plain_text, bodies)), ""),
        images=distinct_images(images),
    )


def _title(entry: Any) -> str:
    title = entry.get("title") or ""
    is_markup = entry.get("title_detail", {}).get("type") != "text/plain"
    return plain_text(title) if is_markup else one_line(title)
