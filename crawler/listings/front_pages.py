"""Finds the feed that a front or section page announces, and the articles that it links to."""

import re
from collections.abc import Iterator

from lxml.html import HtmlElement

from crawler.errors import UnreadableError
from crawler.extract import parse_html
from crawler.listings.entries import with_digest, with_positions
from crawler.listings.listing import Listing, make_link
from crawler.records import ArticleLink
from crawler.urls import looks_like_article, page_key, page_path, same_site, web_url

_FEED_TYPES = ("application/rss+xml", "application/atom+xml", "application/rdf+xml", "application/feed+json")
_NOT_AN_ARTICLE = re.compile(
    r"/(tags?|topics?|category|categories|authors?|profiles?|page|search|subscribe|login|signin|account"
    r"|newsletters?|privacy(-policy)?|terms(-of-\w+)?|about(-us)?|contact(-us)?)(/|$)"
    r"|\.(jpe?g|png|gif|webp|svg|pdf|mp[34]|zip|xml|rss)$",
    re.IGNORECASE,
)
_OUTSIDE_MENUS = "//a[@href][not(ancestor::nav or ancestor::footer or ancestor::*[@role='navigation'])]"


def read_front_page(content: bytes, url: str, content_type: str) -> Listing:
    root = parse_html(content, content_type)
    base = web_url(root.xpath("string(//base/@href)"), url) or url
    anchors = list(_article_anchors(root, url, base))
    headlines = {link.key: _headline(anchor) for link, anchor in reversed(anchors) if _is_headline(anchor)}
    distinct = dict.fromkeys(link for link, _ in anchors)
    links = with_positions([with_digest(link, headline=headlines.get(link.key, "")) for link in distinct])
    feeds = list(_announced_feeds(root, base))
    if not links and not feeds:
        raise UnreadableError("no feed and no article links")
    # A section page often announces the whole site's feed, which would bring in every other section.
    section = re.sub(r"\.\w+$", "", page_path(url).rpartition("/")[2]).lower()
    own = [feed for feed, title in feeds if section in f"{page_key(feed)} {title}".lower()]
    if not own and not links:
        own = [feed for feed, _ in feeds]
    return Listing(links, children=tuple(own[:1]), entries=len(links))


def _announced_feeds(root: HtmlElement, base: str) -> Iterator[tuple[str, str]]:
    for link in root.iter("link"):
        url, title = web_url(link.get("href", ""), base), link.get("title", "")
        is_feed = link.get("type", "").lower().startswith(_FEED_TYPES)
        if url and is_feed and not re.search(r"\bcomments\b", f"{url} {title}", re.IGNORECASE):
            yield url, title


def _article_anchors(root: HtmlElement, url: str, base: str) -> Iterator[tuple[ArticleLink, HtmlElement]]:
    """Yields links without titles, so that one that proves not to be an article leaves nothing behind."""
    own_key = page_key(url)
    for anchor in root.xpath(_OUTSIDE_MENUS):
        link = make_link(anchor.get("href"), base)
        if not link or link.key == own_key or not same_site(link.url, url):
            continue
        path = page_path(link.url)
        is_paging = re.search(r"[?&]page=\d", link.url)
        if (
            not is_paging
            and not _NOT_AN_ARTICLE.search(path)
            and (looks_like_article(link.url) or _is_headline(anchor))
        ):
            yield link, anchor


def _headline(anchor: HtmlElement) -> str:
    """Returns the anchor's heading, or else its text. A card's anchor also holds times and counts."""
    return " ".join(next(anchor.iter("h1", "h2", "h3", "h4"), anchor).itertext())


def _is_headline(anchor: HtmlElement) -> bool:
    in_heading = anchor.xpath("boolean(ancestor::h2|ancestor::h3|ancestor::article|.//h2|.//h3)")
    return len(anchor.text_content().split()) >= (2 if in_heading else 4)
