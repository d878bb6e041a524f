"""Finds all of a source's links, by reading whatever listings its URL leads to."""

from contextlib import suppress
from dataclasses import replace
from datetime import datetime
from typing import NamedTuple

from scrapy.http import Response

from crawler.errors import FetchError, NotModifiedError
from crawler.records import (
    MAX_SITEMAP_AGE,
    ArticleLink,
    CacheValidators,
    CrawlSource,
    ListingStats,
    SourceListed,
)
from crawler.urls import is_home_page, web_url
from crawler.web.fetcher import MOVED
from crawler.web.requests import LISTING, FetchOptions
from crawler.web.responses import header, read_validators
from crawler.web.server_time import read_server_time
from crawler.web.spider import PoliteSpider

MAX_DEPTH = 2  # an index of indexes of sitemaps
MAX_LISTINGS = 25  # for each source
MAX_DATES = 50  # in a source's statistics


class _Entries(NamedTuple):
    links: tuple[ArticleLink, ...] = ()
    unusable: int = 0  # entries that gave no link


class SourceReader:
    """Reads one source once. Its validators name all its listings, which are polled if it is unchanged."""

    def __init__(self, spider: PoliteSpider, source: CrawlSource) -> None:
        self._spider, self._source = spider, source
        self._previous = {known.url: known for known in source.validators}
        self._validators: dict[str, CacheValidators] = {}
        self._moved_to = source.moved_to
        self._has_unchanged = False
        self._server_time: datetime | None = None

    async def read(self) -> SourceListed:
        entries = await self._read_source()
        links = tuple(replace(link, source=self._source.url) for link in entries.links)
        dates = sorted((link.published for link in links if link.published), reverse=True)
        stats = ListingStats(len(links) + entries.unusable, len(links), tuple(dates[:MAX_DATES]))
        return SourceListed(
            self._source.url,
            links,
            tuple(self._validators.values()),
            stats=None if self._has_unchanged and not links else stats,
            moved_to=self._moved_to,
            server_time=self._server_time,
        )

    async def _read_source(self) -> _Entries:
        if self._moved_to:
            with suppress(FetchError):
                return await self._read(self._source.url, depth=0)
            self._moved_to, self._previous, self._validators = "", {}, {}
        return await self._read(self._source.url, depth=0)

    async def _read(self, url: str, depth: int) -> _Entries:
        known = self._previous.get(url)
        # If this request fails, the next one is unconditional.
        self._validators[url] = CacheValidators(url)
        address = self._moved_to if depth == 0 and self._moved_to else url
        try:
            response = await self._spider.fetcher.get(address, FetchOptions(LISTING, validators=known))
        except NotModifiedError as unchanged:
            self._server_time = unchanged.server_time
            self._validators[url], self._has_unchanged = self._previous[url], True
            return await self._read_all(list(self._previous) if depth == 0 else [], depth + 1)
        self._server_time = read_server_time(response)

        from crawler.listings import read_listing  # A crawl that finds nothing changed needs no parser.

        content_type = header(response, "Content-Type")
        listing = await self._spider.sandboxes.run(
            read_listing, response.body, response.url, content_type, LISTING.max_bytes, self._server_time
        )
        if depth == 0 or not listing.children:  # A 304 from an inner index would not name its children.
            self._validators[url] = read_validators(url, response)
        entries = _Entries(listing.links, listing.entries - len(listing.links))
        if listing.children and depth < MAX_DEPTH:
            entries = await self._read_children(listing.children, entries, depth + 1)
        if depth == 0 and entries.links and _has_moved(address, response):
            self._moved_to = web_url(response.url)
        return entries

    async def _read_children(self, children: tuple[str, ...], own: _Entries, depth: int) -> _Entries:
        """Reads the child listings. A front page's own links stand in for a feed that is broken or empty."""
        try:
            entries = await self._read_all(list(children), depth)
            unchanged = any(self._validators.get(child) == self._previous.get(child) for child in children)
            if entries.links or unchanged or not own.links:
                return _without_old_sitemaps(entries) if len(children) > 1 else entries
        except FetchError:
            if not own.links:
                raise
        for child in children:
            self._validators.pop(child, None)
        return own

    async def _read_all(self, urls: list[str], depth: int) -> _Entries:
        """Reads the listings, and fails only if every one of them fails."""
        parts: list[_Entries] = []
        last_error: FetchError | None = None
        for url in urls:
            if url not in self._validators and len(self._validators) < MAX_LISTINGS:
                try:
                    parts.append(await self._read(url, depth))
                except FetchError as error:
                    last_error = error
        if last_error and not parts:
            raise last_error
        return _Entries(
            tuple(link for part in parts for link in part.links), sum(part.unusable for part in parts)
        )


def _has_moved(url: str, response: Response) -> bool:
    """Returns whether a redirect is worth keeping. One to the home page or to plain http is not."""
    loses_tls = url.startswith("https:") and not response.url.startswith("https:")
    return MOVED in response.flags and not loses_tls and (is_home_page(url) or not is_home_page(response.url))


def _without_old_sitemaps(entries: _Entries) -> _Entries:
    """Drops the links from the old end of a sitemap index, which only the other children show to be old."""
    newest = max((link.published for link in entries.links if link.published), default=None)
    links = (
        link
        for link in entries.links
        if not (newest and link.published and newest - link.published > MAX_SITEMAP_AGE)
    )
    return entries._replace(links=tuple(links))
