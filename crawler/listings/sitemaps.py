"""Parses sitemaps, with their news and image extensions, and sitemap indexes."""

import re
from dataclasses import replace
from datetime import datetime
from urllib.parse import urlsplit

from crawler.extract import parse_date
from crawler.listings.entries import with_date, with_digest
from crawler.listings.listing import Listing, distinct_images, make_image, make_link, primary_language
from crawler.listings.markup import Element, parse_xml, plain_text, text_at
from crawler.records import MAX_SITEMAP_AGE, ArticleLink
from crawler.urls import web_url

MAX_CHILDREN = 10

_YEAR_ONWARDS = re.compile(r"(?<!\d)(?:19|20)\d\d(?:\d\d){0,2}(?!\d).*")


def read_sitemap(markup: str, url: str, now: datetime) -> Listing:
    root = parse_xml(markup)
    entries = [(entry, _date(entry)) for entry in root.iterchildren("{*}url", "{*}sitemap")]
    newest = min(now, max((date for _, date in entries if date), default=now))
    recent = [(entry, date) for entry, date in entries if not date or newest - date <= MAX_SITEMAP_AGE]
    if root.find("{*}sitemap") is None:
        links = [_parse_entry(entry, url, now) for entry, _ in recent]
        return Listing(tuple(filter(None, links)), entries=len(links))
    recent.sort(key=lambda dated: dated[1] or newest, reverse=True)
    children = [child for entry, _ in recent if (child := web_url(text_at(entry, "{*}loc"), url))]
    if not any(date for _, date in recent):
        children = _likely_newest_first(children)
    children.sort(key=lambda child: "news" not in urlsplit(child).path.lower())
    return Listing(children=tuple(children[:MAX_CHILDREN]))


def _likely_newest_first(children: list[str]) -> list[str]:
    """Orders undated children by the dates in their names, or else from both ends of the index inwards."""
    named = {child: _YEAR_ONWARDS.search(child.split("/", 3)[-1]) for child in children}
    dates = {
        child: list(map(int, re.findall(r"\d{1,9}", found[0]))) for child, found in named.items() if found
    }
    others = [child for child in named if child not in dates]
    from_both_ends = dict.fromkeys(
        child for pair in zip(others, reversed(others), strict=True) for child in pair
    )
    by_date = sorted(dates, key=dates.__getitem__, reverse=True)
    return [*by_date[: MAX_CHILDREN // 2], *from_both_ends, *by_date[MAX_CHILDREN // 2 :]]


def _dates(entry: Element) -> tuple[str, str]:
    return text_at(entry, "{*}news/{*}publication_date"), text_at(entry, "{*}lastmod")


def _date(entry: Element) -> datetime | None:
    return next(filter(None, map(parse_date, filter(None, _dates(entry)))), None)


def _parse_entry(entry: Element, url: str, now: datetime) -> ArticleLink | None:
    link = make_link(text_at(entry, "{*}loc"), url)
    if link is None:
        return None
    link = replace(
        link,
        title=plain_text(text_at(entry, "{*}news/{*}title")),
        language=primary_language(text_at(entry, "{*}news/{*}publication/{*}language")),
        images=distinct_images(
            make_image(text_at(image, "{*}loc"), url, text_at(image, "{*}caption"))
            for image in entry.iterchildren("{*}image")
        ),
    )
    return with_digest(with_date(link, now, *_dates(entry)), *_dates(entry))
