"""What our spiders share: polite downloads, sandboxes for heavy work, and a line to the parent."""

import asyncio
import os
import ssl
from collections.abc import AsyncIterator, Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from typing import Any, TypeVar

import certifi
from scrapy import Request, Spider
from scrapy.crawler import AsyncCrawlerProcess
from scrapy.exceptions import CannotResolveHostError
from scrapy.http import Response
from scrapy.utils.misc import load_object

from crawler.failures import Unwanted
from crawler.readers import Reader
from crawler.records import HostClosed, Manners
from crawler.sandbox import CORES, Sandboxes
from crawler.web.fetcher import Fetcher, Kind, Vet
from crawler.web.guard import AddressGuard
from crawler.web.responses import download_failure, header
from crawler.web.settings import scrapy_settings

T = TypeVar("T")
Send = Callable[[object], None]


class PoliteSpider(Spider):
    """Subclasses await their downloads in `work`, so that each errand reads from top to bottom."""

    fetcher: Fetcher
    guard: AddressGuard

    def __init__(self, send: Send, manners: Manners, named_urls: Iterable[str], cores: int = CORES) -> None:
        super().__init__()
        self.manners, self._send, self._named_urls = manners, send, named_urls
        self.sandboxes = Sandboxes(cores)
        # A slow parent holds up this thread, and not the loop, where downloads would time out.
        self._courier = ThreadPoolExecutor(1)
        self.crash: BaseException | None = None

    async def work(self) -> None:
        raise NotImplementedError

    async def note_closure(self, closed: HostClosed) -> None:
        """For a spider whose caller will crawl again."""

    async def start(self) -> AsyncIterator[Any]:
        try:
            self.guard = self._install_guard()
            self.fetcher = Fetcher(self.download, self.manners.delay, self.note_closure)
            await self.work()
            self.sandboxes.close()
            await self.report(None)
        except* Exception as errors:  # noqa: BLE001 (Scrapy would only log it)
            self.crash = errors.exceptions[0]
        return
        yield  # Scrapy wants a generator

    async def report(self, event: object) -> None:
        await asyncio.get_running_loop().run_in_executor(self._courier, self._send, event)

    async def fetch(self, url: str, kind: Kind, reader: Reader[T], vet: Vet = None) -> tuple[Response, T]:
        """A polite download, and what the reader makes of it. Raises `CrawlFailure`."""
        response = await self.fetcher.get(url, kind, vet=vet)
        return response, await self.read(response, reader)

    async def read(self, response: Response, reader: Reader[T]) -> T:
        return await self.sandboxes.run(reader, response.body, response.url, header(response, "Content-Type"))

    async def download(self, request: Request) -> Response:
        """Guarded, but without manners: those are the fetcher's."""
        try:
            return await self.crawler.engine.download_async(request)
        except Exception as error:  # Twisted's have no common base
            if isinstance(error, CannotResolveHostError) and self.guard.has_refused(request.url):
                raise Unwanted("private address") from error
            raise download_failure(error) from error

    def _install_guard(self) -> AddressGuard:
        from twisted.internet import reactor  # importing it any sooner would install the wrong one

        pluggable: Any = reactor
        guard = AddressGuard(pluggable.nameResolver, self._named_urls)
        pluggable.installNameResolver(guard)
        return guard


def run_spider(path: str, send: Send, manners: Manners, task: object) -> None:
    # The OpenSSL under Twisted is not Python's, and may not know where this system keeps its authorities.
    os.environ.setdefault("SSL_CERT_FILE", ssl.get_default_verify_paths().cafile or certifi.where())
    process = AsyncCrawlerProcess(scrapy_settings(manners), install_root_handler=False)
    crawler = process.create_crawler(load_object(path))
    crawling = process.crawl(crawler, send, manners, task)
    process.start(install_signal_handlers=False)
    crawling.result()
    if isinstance(crawler.spider, PoliteSpider) and crawler.spider.crash:
        raise crawler.spider.crash
