"""Parses JSON Feed, versions 1 and 1.1."""

import json
from dataclasses import replace
from datetime import datetime
from typing import Any

from crawler.errors import UnreadableError
from crawler.listings.entries import feed_listing, with_date, with_digest, with_words
from crawler.listings.listing import (
    MAX_CATEGORIES,
    Listing,
    distinct_images,
    make_image,
    make_link,
    primary_language,
)
from crawler.listings.markup import full_text, one_line
from crawler.listings.media import inline_images
from crawler.listings.wrappers import MAX_WORDS_WITHOUT_HEADLINE, find_linked_article, unwrap_link_post
from crawler.records import ArticleLink


def read_json_feed(text: str, url: str, now: datetime) -> Listing:
    try:
        feed = json.loads(text, strict=False)
    except (ValueError, RecursionError):
        raise UnreadableError("damaged JSON") from None
    if not isinstance(feed.get("items"), list):
        raise UnreadableError("JSON, but no JSON Feed")
    return feed_listing([_parse_entry(item, feed, url, now) for item in feed["items"]])


def _parse_entry(item: Any, feed: Any, url: str, now: datetime) -> ArticleLink | None:
    permalink = _text(item, "id") if _text(item, "id").startswith("http") else ""
    link = make_link(_text(item, "url") or _text(item, "external_url") or permalink, url)
    if link is None:
        return None
    body = _text(item, "content_html")
    main_image = make_image(_text(item, "image") or _text(item, "banner_image"), url)
    names = (one_line(_text(author, "name")) for author in _list(item, "authors") or [item.get("author")])
    tags = tuple(one_line(tag) for tag in _list(item, "tags") if isinstance(tag, str))
    link = replace(
        link,
        title=one_line(_text(item, "title")),
        authors=tuple(filter(None, names)),
        language=primary_language(_text(item, "language") or _text(feed, "language")),
        section=next(iter(tags), ""),
        genre_hints=tags[:MAX_CATEGORIES],
        guid=one_line(str(item.get("id") or "")),
        images=distinct_images([*inline_images(body, link.url), main_image]),
    )
    text = full_text(body) or full_text(_text(item, "content_text"), is_markup=False)
    external = _text(item, "external_url") if len(text.split()) <= MAX_WORDS_WITHOUT_HEADLINE else ""
    linked = external if _text(item, "url") else ""
    linked = linked or find_linked_article(link, body, has_headline=bool(link.title))
    link = unwrap_link_post(with_words(link, one_line(_text(item, "summary") or text), text), linked)
    dates = [_text(item, "date_published"), _text(item, "date_modified")]
    return with_digest(with_date(link, now, *dates), *dates)


def _text(parent: Any, name: str) -> str:
    value = parent.get(name) if isinstance(parent, dict) else None
    return value if isinstance(value, str) else ""


def _list(parent: Any, name: str) -> list[Any]:
    value = parent.get(name)
    return value if isinstance(value, list) else []
