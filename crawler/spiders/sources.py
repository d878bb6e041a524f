"""From a source's URL to its new leads, by way of whatever listings it points at."""

from dataclasses import replace
from datetime import UTC, datetime

from crawler.failures import CrawlFailure
from crawler.records import Lead, Listed, Source, Validators
from crawler.spiders.base import PoliteSpider
from crawler.spiders.claims import Claims
from crawler.web.fetcher import LISTING
from crawler.web.responses import header

MAX_DEPTH = 2  # an index of indexes of sitemaps
MAX_LISTINGS = 25  # for one source

_UNDATED = datetime.min.replace(tzinfo=UTC)


class SourceReader:
    """Reads one source once. Its validators name every listing behind it, to be polled if it is unchanged."""

    def __init__(self, spider: PoliteSpider, source: Source) -> None:
        self._spider, self._source = spider, source
        self._remembered = {known.url: known for known in source.validators}
        self._validators: dict[str, Validators] = {}

    async def new_leads(self, claims: Claims) -> Listed:
        listed = [
            replace(lead, source=self._source.url) for lead in await self._read(self._source.url, depth=0)
        ]
        leads: dict[str, Lead] = {}
        for lead in filter(claims.is_new, listed):
            leads.setdefault(lead.key, lead)
        newest = sorted(leads.values(), key=lambda lead: lead.published or _UNDATED, reverse=True)
        limit = self._spider.manners.max_articles_per_source
        claims.stake(newest[:limit])
        # After a cut, a 304 would hide the rest.
        validators = () if len(newest) > limit else tuple(self._validators.values())
        return Listed(self._source.url, tuple(newest[:limit]), validators, claims.line_up(listed))

    async def _read(self, url: str, depth: int) -> list[Lead]:
        known = self._remembered.get(url, Validators(url))
        self._validators[url] = Validators(url)  # if it fails, it is asked for in full next time
        response = await self._spider.fetcher.get(url, LISTING, _conditions(known))
        if response.status == 304:
            self._validators[url] = known
            return await self._read_all(list(self._remembered) if depth == 0 else [], depth + 1)

        from crawler.listings import read_listing  # a crawl that finds nothing changed needs no parser

        content_type = header(response, "Content-Type")
        listing = await self._spider.sandboxes.run(
            read_listing, response.body, response.url, content_type, LISTING.max_bytes
        )
        if depth == 0 or not listing.children:  # a 304 from an inner index would not name its children
            self._validators[url] = Validators(
                url, header(response, "ETag"), header(response, "Last-Modified")
            )
        if not listing.children or depth == MAX_DEPTH:
            return list(listing.leads)
        return await self._read_children(url, listing.children, listing.leads, depth + 1)

    async def _read_children(
        self, url: str, children: tuple[str, ...], own_leads: tuple[Lead, ...], depth: int
    ) -> list[Lead]:
        """A front page's own links stand in for a feed that is broken or empty."""
        try:
            leads = await self._read_all(list(children), depth)
            unchanged = any(self._validators.get(child) == self._remembered.get(child) for child in children)
            if leads or unchanged or not own_leads:
                return leads
        except CrawlFailure:
            if not own_leads:
                raise
        for child in children:
            self._validators.pop(child, None)
        return list(own_leads)

    async def _read_all(self, urls: list[str], depth: int) -> list[Lead]:
        """Fails only if every one of them does."""
        leads: list[Lead] = []
        failure: CrawlFailure | None = None
        answered = False
        for url in urls:
            if url not in self._validators and len(self._validators) < MAX_LISTINGS:
                try:
                    leads += await self._read(url, depth)
                    answered = True
                except CrawlFailure as error:
                    failure = error
        if failure and not answered:
            raise failure
        return leads


def _conditions(known: Validators) -> dict[str, str]:
    headers = {"If-None-Match": known.etag, "If-Modified-Since": known.last_modified}
    return {name: value for name, value in headers.items() if value}
