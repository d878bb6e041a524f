"""Crawls a plan: sources give links, links give articles, and articles give photos."""

import asyncio
import random

from crawler.errors import FetchError
from crawler.records import (
    ArticleFound,
    ArticleLink,
    CrawledArticle,
    CrawlPolicy,
    CrawlSource,
    DeadLink,
    HostClosed,
    PendingPhoto,
    Plan,
    SourceFailed,
    SourceListed,
)
from crawler.remote.client import RemoteFetcher
from crawler.spiders.concurrency import ConcurrencyLimiter, Priority
from crawler.spiders.deduplicator import LinkDeduplicator
from crawler.spiders.links import LinkFollower
from crawler.spiders.photos import fetch_photo
from crawler.spiders.priorities import HeadlineIndex, page_priority, photo_priority
from crawler.spiders.selection import select_links
from crawler.spiders.sources import SourceReader
from crawler.urls import host_of, web_url
from crawler.web.blocks import BlockedHosts
from crawler.web.spider import PoliteSpider, Send


class NewsSpider(PoliteSpider):
    name = "news"

    def __init__(self, send: Send, policy: CrawlPolicy, plan: Plan) -> None:
        configured = {source.url for source in plan.sources} | {link.source for link in plan.revisits}
        super().__init__(send, policy, configured)
        self._plan = plan
        # Listings are always fetched locally, so that a crawl that finds nothing new needs no workers.
        self._client = RemoteFetcher(self, plan.workers) if plan.workers else self
        self._deduplicator = LinkDeduplicator(plan.seen, plan.links)
        self._blocks = BlockedHosts(self.emit)
        self._follower = LinkFollower(self._client, self._deduplicator, self._blocks)
        self._tasks = asyncio.TaskGroup()
        self._source_limiter, self._page_limiter = (ConcurrencyLimiter(policy.delay) for _ in range(2))
        # With a delay, pages and photos compete for a host's turns, so they wait in one queue.
        self._photo_limiter = self._page_limiter if policy.delay else ConcurrencyLimiter(policy.delay)
        self._headlines = HeadlineIndex()
        self._headlines.add(self._deduplicator.pending)
        self._photo_urls = {photo.url for photo in plan.photos}
        self._hosts_with_pages = {host_of(link.url) for link in (*plan.links, *plan.revisits)}

    async def run(self) -> None:
        for closed in self._plan.closed_hosts:
            self.fetcher.pause_host(closed)
        async with self._tasks as tasks:
            listings = [tasks.create_task(self._read_source(source)) for source in self._plan.sources]
            if listings:
                await asyncio.wait(listings)
            last = 2 * self.policy.max_articles_per_source  # a rank behind every new and changed link
            revisits = filter(self._deduplicator.claim_revisit, self._plan.revisits)
            for rank, link in enumerate((*self._headlines.rank(self._deduplicator.pending), *revisits), last):
                tasks.create_task(self._follow(link, rank))
            for photo in sorted(self._plan.photos, key=lambda photo: photo.failures):
                tasks.create_task(self._fetch_photo(photo, photo_priority(0, last, photo.failures)))
        if self._plan.workers:
            await self._plan.workers.close()

    async def on_host_closed(self, closed: HostClosed) -> None:
        await self.emit(closed)

    async def _read_source(self, source: CrawlSource) -> None:
        async with self._source_limiter.slot(source.url):
            try:
                listed = await self._list(source)
            except FetchError as error:
                await self.emit(SourceFailed(source.url, str(error)))
                return
            self._headlines.add(listed.links)
            await self.emit(listed)
        if self._plan.follow_links and (listed.links or listed.changed):
            await asyncio.sleep(self.policy.delay)  # The host must rest anyway, and other listings arrive.
            for rank, link in enumerate((*self._headlines.rank(listed.links), *listed.changed)):
                self._tasks.create_task(self._follow(link, rank, is_changed=link.article is not None))

    async def _list(self, source: CrawlSource) -> SourceListed:
        url = web_url(source.moved_to or source.url)
        # A host's only request goes to its listing or a page by lot, as a crawl cannot recall the last.
        is_contested = host_of(url) in self._hosts_with_pages and await self.fetcher.allows_one_request(url)
        if is_contested and random.getrandbits(1):
            return SourceListed(source.url, (), source.validators, moved_to=source.moved_to)
        listed = await SourceReader(self, source).read()
        limit = self.policy.max_articles_per_source
        return select_links(listed, source, self._plan.seen, self._deduplicator, limit)

    async def _follow(self, link: ArticleLink, rank: int, is_changed: bool = False) -> None:
        async with self._page_limiter.slot(link.url, page_priority(link, rank)):
            outcome = await self._follower.follow(link, is_changed)
            # Once the event is emitted, its images count as seen.
            new_photos = self._claim_photos(outcome.article) if isinstance(outcome, ArticleFound) else {}
            await self.emit(outcome)
        if isinstance(outcome, DeadLink) and outcome.successor:
            self._tasks.create_task(self._follow(outcome.successor, rank))
        for position, photo in new_photos.items():
            self._tasks.create_task(self._fetch_photo(photo, photo_priority(position, rank)))

    async def _fetch_photo(self, photo: PendingPhoto, priority: Priority) -> None:
        async with self._photo_limiter.slot(photo.url, priority):
            await self.emit(await fetch_photo(photo, self._client, self._blocks))

    def _claim_photos(self, article: CrawledArticle) -> dict[int, PendingPhoto]:
        """Returns the photos that are still to fetch, by their position in the article."""
        return {
            position: PendingPhoto(image.url, fallbacks=image.fallbacks, referer=article.url)
            for position, image in enumerate(article.images)
            if self._claim_photo(image.url)
        }

    def _claim_photo(self, url: str) -> bool:
        is_new = url not in self._photo_urls and not self._plan.seen.has_photo(url)
        self._photo_urls.add(url)
        return is_new
