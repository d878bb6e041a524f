"""Single pages, by their addresses."""

import asyncio

from crawler.extract import Page
from crawler.failures import CrawlFailure
from crawler.readers import read_page
from crawler.records import Manners
from crawler.spiders.base import PoliteSpider, Send
from crawler.spiders.lanes import Lanes
from crawler.web.fetcher import PAGE


class PagesSpider(PoliteSpider):
    name = "pages"

    def __init__(self, send: Send, manners: Manners, urls: tuple[str, ...]) -> None:
        super().__init__(send, manners, urls)
        self._urls, self._lanes = urls, Lanes(manners.delay)

    async def work(self) -> None:
        pages = {url: asyncio.create_task(self._page(url)) for url in dict.fromkeys(self._urls)}
        for url in self._urls:
            await self.report((url, await pages[url]))

    async def _page(self, url: str) -> Page:
        try:
            async with self._lanes.enter(url):
                _, page = await self.fetch(url, PAGE, read_page)
                return page
        except CrawlFailure as failure:
            return Page(rejection=str(failure))
