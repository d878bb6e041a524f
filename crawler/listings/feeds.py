"""Parses RSS, RDF and Atom feeds."""

import re
import sys
from collections.abc import Iterator
from dataclasses import replace
from datetime import datetime
from io import BytesIO
from typing import Any

import feedparser

from crawler.errors import UnreadableError
from crawler.extract import ArticleImage
from crawler.listings.entries import feed_listing, with_date, with_digest, with_words
from crawler.listings.listing import MAX_CATEGORIES, Listing, distinct_images, make_link, primary_language
from crawler.listings.markup import full_text, one_line, plain_text
from crawler.listings.media import EntryMedia, inline_images, media_by_entry
from crawler.listings.wrappers import credit_outlet, find_linked_article, unwrap_link_post
from crawler.records import ArticleLink
from crawler.urls import page_key, web_url

_CHARACTER_REFERENCE = re.compile(rb"&#(?:[xX]([0-9a-fA-F]+)|(\d{1,99}));")


def read_feed(content: bytes, url: str, content_type: str, now: datetime) -> Listing:
    content = _CHARACTER_REFERENCE.sub(_drop_invalid_reference, content.lstrip())
    try:
        feed = feedparser.parse(
            BytesIO(_rename_media_descriptions(content)),
            response_headers={"content-type": content_type, "content-location": url},
            sanitize_html=False,  # Only the text of the HTML is kept.
            resolve_relative_uris=False,
        )
    except (LookupError, AttributeError, ValueError):  # feedparser's lenient parser has its limits.
        raise UnreadableError("damaged XML") from None
    media = media_by_entry(content.decode(feed.get("encoding") or "utf-8", errors="replace"), url)
    # The two parsers repaired the feed differently, so their entries may not pair up.
    if len(media) != len(feed.entries):
        media = [EntryMedia() for _ in feed.entries]
    entries = zip(feed.entries, media, strict=True)
    return feed_listing([_parse_entry(entry, its_media, feed.feed, url, now) for entry, its_media in entries])


def _rename_media_descriptions(content: bytes) -> bytes:
    """Hides media:description from feedparser, which would take it for the summary or the content."""
    for encoding in ("ascii", "utf-16-le"):  # The second also matches big-endian text, one byte further on.
        content = content.replace("media:description".encode(encoding), "media:text".encode(encoding))
    return content


def _drop_invalid_reference(reference: re.Match[bytes]) -> bytes:
    """Drops a reference to a character that does not exist, such as half an emoji.

    It would stop feedparser.
    """
    code = int(reference[1], 16) if reference[1] else int(reference[2])
    return b"" if 0xD800 <= code <= 0xDFFF or code > sys.maxunicode else reference[0]


def _parse_entry(entry: Any, media: EntryMedia, channel: Any, url: str, now: datetime) -> ArticleLink | None:
    language = primary_language(channel.get("language") or "")
    link = next(filter(None, (make_link(href, url) for href in _addresses(entry, language))), None)
    if link is None:
        return None
    contents = [body.value for body in entry.get("content", ())]
    bodies = [entry.get("summary") or "", *contents]
    names = (one_line(author.get("name") or "") for author in entry.get("authors", ()))
    categories = tuple(plain_text(tag.term) for tag in entry.get("tags", ()) if tag.term)
    link = replace(
        link,
        title=_title(entry),
        authors=tuple(dict.fromkeys(filter(None, names))),
        language=language,
        section=next(iter(categories), ""),
        genre_hints=categories[:MAX_CATEGORIES],
        guid=one_line(entry.get("id") or ""),
        images=distinct_images(media.images or _inline_images(entry, link)),
    )
    linked = find_linked_article(link, max(bodies, key=len), has_headline=bool(link.title))
    summary = next(filter(None, map(plain_text, bodies)), media.description)
    link = unwrap_link_post(with_words(link, summary, full_text(max(contents, key=len, default=""))), linked)
    if outlet := _outlet(entry, channel, url):
        link = credit_outlet(link, outlet)
    # feedparser's own lookup would answer for a missing date with another.
    dates = [dict.get(entry, name) or "" for name in ("published", "updated", "created")]
    return with_digest(with_date(link, now, *dates), *dates)


def _addresses(entry: Any, language: str) -> list[str]:
    """Returns the entry's possible addresses, the best first."""
    alternates = [
        each
        for each in entry.get("links", ())
        if each.get("rel") == "alternate" and "html" in each.get("type", "")
    ]
    alternates.sort(key=lambda each: {language: 0, "": 1}.get(primary_language(each.get("hreflang", "")), 2))
    return [
        entry.get("feedburner_origlink") or "",
        *(each.get("href") or "" for each in alternates),
        entry.get("link") or "",
        web_url(entry.get("id") or ""),
    ]


def _inline_images(entry: Any, link: ArticleLink) -> Iterator[ArticleImage]:
    for body in filter(None, [*reversed(entry.get("content", ())), entry.get("summary_detail")]):
        # Without an xml:base, feedparser gives the feed's URL, but the HTML was written for the page.
        base = web_url(body.get("base") or "")
        yield from inline_images(body.get("value", ""), link.url if base in ("", link.source) else base)


def _outlet(entry: Any, channel: Any, url: str) -> str:
    """Returns the name in the entry's <source>, unless that is the feed itself."""
    source = entry.get("source") or {}
    name = plain_text(source.get("title") or "")
    is_this_feed = page_key(web_url(source.get("href") or "")) == page_key(url)
    return "" if is_this_feed or name == plain_text(channel.get("title") or "") else name


def _title(entry: Any) -> str:
    title = entry.get("title") or ""
    is_markup = entry.get("title_detail", {}).get("type") != "text/plain"
    return plain_text(title) if is_markup else one_line(title)
