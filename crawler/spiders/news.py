"""Crawls a plan: sources give links, links give articles, and articles give photos."""

import asyncio

from crawler.errors import ExcludedError, FetchError
from crawler.permissions import read_permissions
from crawler.readers import read_photo
from crawler.records import (
    ArticleFound,
    ArticleLink,
    CrawlPolicy,
    CrawlSource,
    DeadLink,
    HostClosed,
    PendingPhoto,
    PhotoFetched,
    PhotoSkipped,
    Plan,
    SourceFailed,
    Thumbnails,
)
from crawler.remote.client import RemoteFetcher
from crawler.spiders.concurrency import ConcurrencyLimiter
from crawler.spiders.deduplicator import LinkDeduplicator
from crawler.spiders.links import LinkFollower
from crawler.spiders.sources import SourceReader
from crawler.web.fetcher import PHOTO
from crawler.web.responses import robots_headers
from crawler.web.spider import PoliteSpider, Send


class NewsSpider(PoliteSpider):
    name = "news"

    def __init__(self, send: Send, policy: CrawlPolicy, plan: Plan) -> None:
        super().__init__(send, policy, [source.url for source in plan.sources])
        self._plan = plan
        # Listings are always fetched locally, so that a crawl that finds nothing new needs no workers.
        self._client = RemoteFetcher(self, plan.workers) if plan.workers else self
        self._deduplicator = LinkDeduplicator(plan.seen, plan.links)
        self._follower = LinkFollower(self._client, self._deduplicator)
        self._tasks = asyncio.TaskGroup()
        self._source_limiter, self._page_limiter, self._photo_limiter = (
            ConcurrencyLimiter(policy.delay) for _ in range(3)
        )
        self._photo_urls = {photo.url for photo in plan.photos}

    async def run(self) -> None:
        for closed in self._plan.closed_hosts:
            self.fetcher.pause_host(closed)
        async with self._tasks as tasks:
            listings = [tasks.create_task(self._read_source(source)) for source in self._plan.sources]
            # Earlier failures go last, so that they cannot use up a host's time budget ahead of new articles.
            if listings:
                await asyncio.wait(listings)
            for link in sorted(self._deduplicator.pending, key=lambda link: link.failures):
                tasks.create_task(self._follow(link))
            for photo in sorted(self._plan.photos, key=lambda photo: photo.failures):
                tasks.create_task(self._fetch_photo(photo))
        if self._plan.workers:
            await self._plan.workers.close()

    async def on_host_closed(self, closed: HostClosed) -> None:
        await self.emit(closed)

    async def _read_source(self, source: CrawlSource) -> None:
        async with self._source_limiter.slot(source.url):
            try:
                listed = await SourceReader(self, source).read_new_links(self._deduplicator)
            except FetchError as error:
                await self.emit(SourceFailed(source.url, str(error)))
                return
            await self.emit(listed)
        for link in listed.links if self._plan.follow_links else ():
            self._tasks.create_task(self._follow(link))

    async def _follow(self, link: ArticleLink) -> None:
        async with self._page_limiter.slot(link.url):
            outcome = await self._follower.follow(link)
            # Once the event is emitted, these images count as seen.
            images = outcome.article.images if isinstance(outcome, ArticleFound) else ()
            new_photos = [image.url for image in images if self._claim_photo(image.url)]
            await self.emit(outcome)
        if isinstance(outcome, DeadLink) and outcome.successor:
            self._tasks.create_task(self._follow(outcome.successor))
        for url in new_photos if self._plan.follow_images else ():
            self._tasks.create_task(self._fetch_photo(PendingPhoto(url)))

    async def _fetch_photo(self, photo: PendingPhoto) -> None:
        async with self._photo_limiter.slot(photo.url):
            try:
                await self.emit(PhotoFetched(photo.url, await self._fetch_thumbnails(photo.url)))
            except FetchError as error:
                await self.emit(PhotoSkipped(photo.url, str(error), error.should_retry(photo.failures)))

    async def _fetch_thumbnails(self, url: str) -> Thumbnails:
        response, thumbnails = await self._client.fetch(url, PHOTO, read_photo)
        if not read_permissions(robots_headers(response)).images:
            raise ExcludedError("marked noindex")
        return thumbnails

    def _claim_photo(self, url: str) -> bool:
        is_new = url not in self._photo_urls and not self._plan.seen.has_photo(url)
        self._photo_urls.add(url)
        return is_new
