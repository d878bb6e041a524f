"""Finds a source's new links, by reading whatever listings its URL leads to."""

from dataclasses import replace
from datetime import UTC, datetime

from crawler.errors import FetchError
from crawler.records import ArticleLink, CacheValidators, CrawlSource, SourceListed
from crawler.spiders.deduplicator import LinkDeduplicator
from crawler.web.fetcher import LISTING
from crawler.web.responses import header
from crawler.web.spider import PoliteSpider

MAX_DEPTH = 2  # an index of indexes of sitemaps
MAX_LISTINGS = 25  # for each source

_UNDATED = datetime.min.replace(tzinfo=UTC)


class SourceReader:
    """Reads one source once. Its validators name all its listings, which are polled if it is unchanged."""

    def __init__(self, spider: PoliteSpider, source: CrawlSource) -> None:
        self._spider, self._source = spider, source
        self._previous = {known.url: known for known in source.validators}
        self._validators: dict[str, CacheValidators] = {}

    async def read_new_links(self, deduplicator: LinkDeduplicator) -> SourceListed:
        listed = [
            replace(link, source=self._source.url) for link in await self._read(self._source.url, depth=0)
        ]
        links: dict[str, ArticleLink] = {}
        for link in filter(deduplicator.is_new, listed):
            links.setdefault(link.key, link)
        newest = sorted(links.values(), key=lambda link: link.published or _UNDATED, reverse=True)
        limit = self._spider.policy.max_articles_per_source
        deduplicator.claim(newest[:limit])
        # If links were left out, a 304 next time would hide them.
        validators = () if len(newest) > limit else tuple(self._validators.values())
        return SourceListed(
            self._source.url, tuple(newest[:limit]), validators, deduplicator.add_spares(listed)
        )

    async def _read(self, url: str, depth: int) -> list[ArticleLink]:
        known = self._previous.get(url, CacheValidators(url))
        # If this request fails, the next one is unconditional.
        self._validators[url] = CacheValidators(url)
        response = await self._spider.fetcher.get(url, LISTING, _conditional_headers(known))
        if response.status == 304:
            self._validators[url] = known
            return await self._read_all(list(self._previous) if depth == 0 else [], depth + 1)

        from crawler.listings import read_listing  # A crawl that finds nothing changed needs no parser.

        content_type = header(response, "Content-Type")
        listing = await self._spider.sandboxes.run(
            read_listing, response.body, response.url, content_type, LISTING.max_bytes
        )
        if depth == 0 or not listing.children:  # A 304 from an inner index would not name its children.
            self._validators[url] = CacheValidators(
                url, header(response, "ETag"), header(response, "Last-Modified")
            )
        if not listing.children or depth == MAX_DEPTH:
            return list(listing.links)
        return await self._read_children(url, listing.children, listing.links, depth + 1)

    async def _read_children(
        self, url: str, children: tuple[str, ...], own_links: tuple[ArticleLink, ...], depth: int
    ) -> list[ArticleLink]:
        """Reads the child listings. A front page's own links stand in for a feed that is broken or empty."""
        try:
            links = await self._read_all(list(children), depth)
            unchanged = any(self._validators.get(child) == self._previous.get(child) for child in children)
            if links or unchanged or not own_links:
                return links
        except FetchError:
            if not own_links:
                raise
        for child in children:
            self._validators.pop(child, None)
        return list(own_links)

    async def _read_all(self, urls: list[str], depth: int) -> list[ArticleLink]:
        """Reads the listings, and fails only if every one of them fails."""
        links: list[ArticleLink] = []
        last_error: FetchError | None = None
        answered = False
        for url in urls:
            if url not in self._validators and len(self._validators) < MAX_LISTINGS:
                try:
                    links += await self._read(url, depth)
                    answered = True
                except FetchError as error:
                    last_error = error
        if last_error and not answered:
            raise last_error
        return links


def _conditional_headers(known: CacheValidators) -> dict[str, str]:
    headers = {"If-None-Match": known.etag, "If-Modified-Since": known.last_modified}
    return {name: value for name, value in headers.items() if value}
