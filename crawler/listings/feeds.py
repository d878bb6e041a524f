"""RSS, RDF and Atom."""

import re
import sys
from dataclasses import replace
from io import BytesIO
from typing import Any

import feedparser

from crawler.extract import Image, parse_date
from crawler.failures import Refused
from crawler.listings.listing import Listing, distinct, language_of, lead_to
from crawler.listings.markup import one_line, plain_text
from crawler.listings.media import inline_images, media_by_entry
from crawler.records import Lead

_CHARACTER_REFERENCE = re.compile(rb"&#(?:[xX]([0-9a-fA-F]+)|(\d{1,99}));")


def read_feed(content: bytes, url: str, content_type: str) -> Listing:
    content = _CHARACTER_REFERENCE.sub(_if_possible, content.lstrip())
    try:
        feed = feedparser.parse(
            BytesIO(content.replace(b"media:description", b"media:text")),  # or it passes for the summary
            response_headers={"content-type": content_type, "content-location": url},
            sanitize_html=False,  # only its text is kept
            resolve_relative_uris=False,
        )
    except (LookupError, AttributeError, ValueError):  # its lenient parser has limits
        raise Refused("damaged XML") from None
    media = media_by_entry(content.decode(feed.get("encoding") or "utf-8", errors="replace"), url)
    if len(media) != len(feed.entries):  # the two parsers mended it differently, so the pairs are unsure
        media = [[] for _ in feed.entries]
    language = language_of(feed.feed.get("language") or "")
    leads = (_lead(entry, images, url, language) for entry, images in zip(feed.entries, media, strict=True))
    return Listing(tuple(filter(None, leads)))


def _if_possible(reference: re.Match[bytes]) -> bytes:
    """One reference to a character that does not exist, such as half an emoji, would stop feedparser."""
    code = int(reference[1], 16) if reference[1] else int(reference[2])
    return b"" if 0xD800 <= code <= 0xDFFF or code > sys.maxunicode else reference[0]


def _lead(entry: Any, images: list[Image], url: str, language: str) -> Lead | None:
    lead = lead_to(entry.get("feedburner_origlink") or entry.get("link") or "", url)
    if lead is None:
        return None
    bodies = [entry.get("summary") or "", *(body.value for body in entry.get("content", ()))]
    images = images or [image for body in reversed(bodies) for image in inline_images(body, lead.url)]
    names = (one_line(author.get("name") or "") for author in entry.get("authors", ()))
    return replace(
        lead,
        title=_title(entry),
        published=parse_date(entry.get("published") or dict.get(entry, "updated") or ""),
        authors=tuple(dict.fromkeys(filter(None, names))),
        language=language,
        section=next((plain_text(tag.term) for tag in entry.get("tags", ()) if tag.term), ""),
        summary=next(filter(None, map(plain_text, bodies)), ""),
        images=distinct(images),
    )


def _title(entry: Any) -> str:
    title = entry.get("title") or ""
    is_markup = entry.get("title_detail", {}).get("type") != "text/plain"
    return plain_text(title) if is_markup else one_line(title)
