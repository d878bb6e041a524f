"""RSS, RDF and Atom."""

from dataclasses import replace
from io import BytesIO
from typing import Any

import feedparser

from crawler.extract import parse_date
from crawler.listings.listing import Listing, distinct, language_of, lead_to, summary_of
from crawler.listings.markup import Element, one_line, parse_xml, plain_text
from crawler.listings.media import inline_images, media_images
from crawler.records import Lead


def read_feed(content: bytes, url: str, content_type: str) -> Listing:
    feed = feedparser.parse(
        BytesIO(content.lstrip()),
        response_headers={"content-type": content_type, "content-location": url},
        sanitize_html=False,  # only its text is kept
        resolve_relative_uris=False,
    )
    elements = list(parse_xml(content).iter("{*}item", "{*}entry"))
    aligned: list[Element | None] = (
        [*elements] if len(elements) == len(feed.entries) else [None] * len(feed.entries)
    )
    language = language_of(feed.feed.get("language") or "")
    leads = (
        _lead(entry, element, url, language) for entry, element in zip(feed.entries, aligned, strict=True)
    )
    return Listing(tuple(filter(None, leads)))


def _lead(entry: Any, element: Element | None, url: str, language: str) -> Lead | None:
    lead = lead_to(entry.get("feedburner_origlink") or entry.get("link") or "", url)
    if lead is None:
        return None
    bodies = [entry.get("summary", ""), *(body.value for body in entry.get("content", ()))]
    images = list(media_images(element, url)) if element is not None else []
    images = images or [image for body in reversed(bodies) for image in inline_images(body, lead.url)]
    names = (one_line(author.get("name", "")) for author in entry.get("authors", ()))
    return replace(
        lead,
        title=_title(entry),
        published=parse_date(entry.get("published") or dict.get(entry, "updated") or ""),
        authors=tuple(dict.fromkeys(filter(None, names))),
        language=language,
        section=next((plain_text(tag.term) for tag in entry.get("tags", ()) if tag.term), ""),
        summary=summary_of(next(filter(None, map(plain_text, bodies)), "")),
        images=distinct(images),
    )


def _title(entry: Any) -> str:
    title = entry.get("title", "")
    is_markup = entry.get("title_detail", {}).get("type") != "text/plain"
    return plain_text(title) if is_markup else one_line(title)
