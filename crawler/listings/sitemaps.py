"""Parses sitemaps, with their news and image extensions, and sitemap indexes."""

from dataclasses import replace
from datetime import UTC, datetime, timedelta
from urllib.parse import urlsplit

from crawler.extract import parse_date
from crawler.listings.listing import Listing, distinct_images, make_image, make_link, primary_language
from crawler.listings.markup import Element, parse_xml, plain_text, text_at
from crawler.records import ArticleLink
from crawler.urls import web_url

MAX_CHILDREN = 10
MAX_AGE = timedelta(days=30)  # A general sitemap goes back years, and only news is wanted.


def read_sitemap(markup: str, url: str) -> Listing:
    root = parse_xml(markup)
    entries = [(entry, _date(entry)) for entry in root.iterchildren("{*}url", "{*}sitemap")]
    now = datetime.now(UTC)
    newest = min(now, max((date for _, date in entries if date), default=now))
    recent = [(entry, date) for entry, date in entries if not date or newest - date <= MAX_AGE]
    if root.find("{*}sitemap") is None:
        return Listing(tuple(filter(None, (_parse_entry(entry, date, url) for entry, date in recent))))
    recent.sort(key=lambda dated: dated[1] or newest, reverse=True)
    children = [child for entry, _ in recent if (child := web_url(text_at(entry, "{*}loc"), url))]
    children.sort(key=lambda child: "news" not in urlsplit(child).path.lower())
    return Listing(children=tuple(children[:MAX_CHILDREN]))


def _date(entry: Element) -> datetime | None:
    return parse_date(text_at(entry, "{*}news/{*}publication_date") or text_at(entry, "{*}lastmod"))


def _parse_entry(entry: Element, date: datetime | None, url: str) -> ArticleLink | None:
    link = make_link(text_at(entry, "{*}loc"), url)
    if link is None:
        return None
    return replace(
        link,
        title=plain_text(text_at(entry, "{*}news/{*}title")),
        published=date,
        language=primary_language(text_at(entry, "{*}news/{*}publication/{*}language")),
        images=distinct_images(
            make_image(text_at(image, "{*}loc"), url, text_at(image, "{*}caption"))
            for image in entry.iterchildren("{*}image")
        ),
    )
