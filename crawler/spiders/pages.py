"""Fetches single pages by their URLs."""

import asyncio

from crawler.errors import FetchError
from crawler.extract import ExtractedArticle
from crawler.readers import read_page
from crawler.records import CrawlPolicy
from crawler.spiders.concurrency import ConcurrencyLimiter
from crawler.web.requests import PAGE, FetchOptions
from crawler.web.spider import PoliteSpider, Send


class PagesSpider(PoliteSpider):
    name = "pages"

    def __init__(self, send: Send, policy: CrawlPolicy, urls: tuple[str, ...]) -> None:
        super().__init__(send, policy, urls)
        self._urls, self._limiter = urls, ConcurrencyLimiter(policy.delay)

    async def run(self) -> None:
        pages = {url: asyncio.create_task(self._fetch_page(url)) for url in dict.fromkeys(self._urls)}
        for url in self._urls:
            await self.emit((url, await pages[url]))

    async def _fetch_page(self, url: str) -> ExtractedArticle:
        try:
            async with self._limiter.slot(url):
                _, page = await self.fetch(url, read_page, FetchOptions(PAGE))
                return page
        except FetchError as error:
            return ExtractedArticle(rejection=str(error))
