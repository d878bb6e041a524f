"""Parses feeds, sitemaps and front pages into article links. This package does no I/O."""

import zlib
from datetime import datetime

from w3lib.encoding import html_to_unicode

from crawler.errors import UnreadableError
from crawler.extract.dates import latest_time
from crawler.listings.feeds import read_feed
from crawler.listings.front_pages import read_front_page
from crawler.listings.json_feeds import read_json_feed
from crawler.listings.listing import Listing
from crawler.listings.markup import find_root
from crawler.listings.sitemaps import read_sitemap

__all__ = ["Listing", "read_listing"]


def read_listing(
    content: bytes, url: str, content_type: str, max_bytes: int, server_time: datetime | None = None
) -> Listing:
    """Parses a listing, or raises `UnreadableError`.

    The content decides its kind, as servers mislabel feeds.
    """
    if content.startswith(b"\x1f\x8b"):
        content = _gunzip(content, max_bytes)
    _, text = html_to_unicode(content_type, content)
    now = latest_time(server_time)
    if text.lstrip().startswith("{"):
        return read_json_feed(text, url, now)
    root, _ = find_root(text)
    if root in ("rss", "feed", "rdf"):
        return read_feed(content, url, content_type, now)
    if root in ("urlset", "sitemapindex"):
        return read_sitemap(text, url, now)
    return read_front_page(content, url, content_type)


def _gunzip(packed: bytes, max_bytes: int) -> bytes:
    try:
        content = zlib.decompressobj(wbits=31).decompress(packed, max_bytes + 1)
    except zlib.error:
        raise UnreadableError("damaged download") from None
    if len(content) > max_bytes:
        raise UnreadableError("too large")
    return content
