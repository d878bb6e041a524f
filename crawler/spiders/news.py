"""The crawl of a plan: sources give leads, leads give articles, and articles give photos."""

import asyncio

from crawler.failures import CrawlFailure, Unwanted
from crawler.permissions import read_permissions
from crawler.readers import read_photo
from crawler.records import (
    ArticleFound,
    DeadLink,
    HostClosed,
    Lead,
    Manners,
    PhotoFetched,
    PhotoSkipped,
    Plan,
    Source,
    SourceFailed,
    Thumbnails,
    WantedPhoto,
)
from crawler.spiders.base import PoliteSpider, Send
from crawler.spiders.claims import Claims
from crawler.spiders.delegation import Delegation
from crawler.spiders.lanes import Lanes
from crawler.spiders.leads import LeadFollower
from crawler.spiders.sources import SourceReader
from crawler.web.fetcher import PHOTO
from crawler.web.responses import robots_headers


class NewsSpider(PoliteSpider):
    name = "news"

    def __init__(self, send: Send, manners: Manners, plan: Plan) -> None:
        super().__init__(send, manners, [source.url for source in plan.sources])
        self._plan = plan
        # Listings are never delegated, so that a crawl that finds nothing new has no need of workers.
        self._fetching = Delegation(self, plan.workers) if plan.workers else self
        self._claims = Claims(plan.memory, plan.leads)
        self._follower = LeadFollower(self._fetching, self._claims)
        self._errands = asyncio.TaskGroup()
        self._source_lanes, self._page_lanes, self._photo_lanes = (Lanes(manners.delay) for _ in range(3))
        self._photo_urls = {photo.url for photo in plan.photos}

    async def work(self) -> None:
        for closed in self._plan.closed_hosts:
            self.fetcher.respect(closed)
        async with self._errands as errands:
            listings = [errands.create_task(self._list(source)) for source in self._plan.sources]
            # What failed before goes last, so that it cannot use up a host's patience ahead of the news.
            if listings:
                await asyncio.wait(listings)
            for lead in sorted(self._claims.left_over, key=lambda lead: lead.failures):
                errands.create_task(self._follow(lead))
            for photo in sorted(self._plan.photos, key=lambda photo: photo.failures):
                errands.create_task(self._fetch_photo(photo))
        if self._plan.workers:
            await self._plan.workers.close()

    async def note_closure(self, closed: HostClosed) -> None:
        await self.report(closed)

    async def _list(self, source: Source) -> None:
        async with self._source_lanes.enter(source.url):
            try:
                listed = await SourceReader(self, source).new_leads(self._claims)
            except CrawlFailure as failure:
                await self.report(SourceFailed(source.url, str(failure)))
                return
            await self.report(listed)
        for lead in listed.leads if self._plan.follow_leads else ():
            self._errands.create_task(self._follow(lead))

    async def _follow(self, lead: Lead) -> None:
        async with self._page_lanes.enter(lead.url):
            outcome = await self._follower.follow(lead)
            # Asked before the report, after which the memory knows these very images.
            images = outcome.article.images if isinstance(outcome, ArticleFound) else ()
            wanted = [image.url for image in images if self._claim_photo(image.url)]
            await self.report(outcome)
        if isinstance(outcome, DeadLink) and outcome.successor:
            self._errands.create_task(self._follow(outcome.successor))
        for url in wanted if self._plan.follow_images else ():
            self._errands.create_task(self._fetch_photo(WantedPhoto(url)))

    async def _fetch_photo(self, photo: WantedPhoto) -> None:
        async with self._photo_lanes.enter(photo.url):
            try:
                await self.report(PhotoFetched(photo.url, await self._thumbnails(photo.url)))
            except CrawlFailure as failure:
                await self.report(
                    PhotoSkipped(photo.url, str(failure), failure.worth_another_try(photo.failures))
                )

    async def _thumbnails(self, url: str) -> Thumbnails:
        response, thumbnails = await self._fetching.fetch(url, PHOTO, read_photo)
        if not read_permissions(robots_headers(response)).images:
            raise Unwanted("marked noindex")
        return thumbnails

    def _claim_photo(self, url: str) -> bool:
        is_new = url not in self._photo_urls and not self._plan.memory.knows_photo(url)
        self._photo_urls.add(url)
        return is_new
