"""JSON Feed, versions 1 and 1.1."""

import json
from dataclasses import replace
from typing import Any

from crawler.extract import parse_date
from crawler.failures import Refused
from crawler.listings.listing import Listing, distinct, language_of, lead_to, listed_image
from crawler.listings.markup import one_line, plain_text
from crawler.listings.media import inline_images
from crawler.records import Lead


def read_json_feed(text: str, url: str) -> Listing:
    try:
        feed = json.loads(text, strict=False)
    except (ValueError, RecursionError):
        raise Refused("damaged JSON") from None
    if not isinstance(feed.get("items"), list):
        raise Refused("JSON, but no JSON Feed")
    return Listing(tuple(filter(None, (_lead(item, feed, url) for item in feed["items"]))))


def _lead(item: Any, feed: Any, url: str) -> Lead | None:
    permalink = _text(item, "id") if _text(item, "id").startswith("http") else ""
    lead = lead_to(_text(item, "url") or _text(item, "external_url") or permalink, url)
    if lead is None:
        return None
    body = _text(item, "content_html")
    main_image = listed_image(_text(item, "image") or _text(item, "banner_image"), url)
    names = (one_line(_text(author, "name")) for author in _list(item, "authors") or [item.get("author")])
    return replace(
        lead,
        title=one_line(_text(item, "title")),
        published=parse_date(_text(item, "date_published") or _text(item, "date_modified")),
        authors=tuple(filter(None, names)),
        language=language_of(_text(item, "language") or _text(feed, "language")),
        section=next((one_line(tag) for tag in _list(item, "tags") if isinstance(tag, str)), ""),
        summary=one_line(_text(item, "summary") or _text(item, "content_text")) or plain_text(body),
        images=distinct([*inline_images(body, lead.url), main_image]),
    )


def _text(holder: Any, name: str) -> str:
    value = holder.get(name) if isinstance(holder, dict) else None
    return value if isinstance(value, str) else ""


def _list(holder: Any, name: str) -> list[Any]:
    value = holder.get(name)
    return value if isinstance(value, list) else []
