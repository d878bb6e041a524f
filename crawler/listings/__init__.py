"""Bytes in, leads out: feeds, sitemaps and front pages, told apart by their content. No I/O."""

import re
import zlib

from crawler.failures import Refused
from crawler.listings.feeds import read_feed
from crawler.listings.front_pages import read_front_page
from crawler.listings.json_feeds import read_json_feed
from crawler.listings.listing import Listing
from crawler.listings.sitemaps import read_sitemap

__all__ = ["Listing", "read_listing"]

_FIRST_TAG = re.compile(
    rb"<!--.*?(?:-->|\Z)|<(?:\w+:)?(rss|feed|rdf|urlset|sitemapindex|html|body)\b", re.I | re.S
)


def read_listing(content: bytes, url: str, content_type: str, max_bytes: int) -> Listing:
    """Raises `Refused` for what is no listing. Servers label feeds too loosely to go by `content_type`."""
    if content.startswith(b"\x1f\x8b"):
        content = zlib.decompressobj(wbits=31).decompress(content, max_bytes + 1)
        if len(content) > max_bytes:
            raise Refused("too large")
    opening = content[:16384].replace(b"\0", b"").lstrip(b"\xef\xbb\xbf\xfe\xff \t\r\n")
    if opening.startswith(b"{"):
        return read_json_feed(content, url)
    root = next(filter(None, _FIRST_TAG.findall(opening)), b"").lower()
    if root in (b"rss", b"feed", b"rdf"):
        return read_feed(content, url, content_type)
    if root in (b"urlset", b"sitemapindex"):
        return read_sitemap(content, url)
    return read_front_page(content, url, content_type)
