"""Single pages, by their addresses."""

import asyncio

from scrapy.http import Response

from crawler.extract import Page, extract
from crawler.failures import CrawlFailure
from crawler.records import Manners
from crawler.spiders.base import PoliteSpider, Send
from crawler.spiders.lanes import Lanes
from crawler.web.fetcher import PAGE
from crawler.web.responses import header


async def read_page(spider: PoliteSpider, response: Response) -> Page:
    content_type = header(response, "Content-Type")
    if content_type.lower().startswith(("image/", "audio/", "video/", "application/pdf")):
        return Page(rejection="not a web page")
    return await spider.compute(extract, response.body, response.url, content_type)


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
                return await read_page(self, await self.fetcher.get(url, PAGE))
        except CrawlFailure as failure:
            return Page(rejection=str(failure))
