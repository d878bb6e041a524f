"""The base of all spiders: polite downloads, sandboxes for parsing, and events for the parent process."""

import asyncio
import os
import ssl
from collections.abc import AsyncIterator, Callable, Iterable
from concurrent.futures import Future
from typing import Any, TypeVar

import certifi
from scrapy import Request, Spider
from scrapy.crawler import AsyncCrawlerProcess
from scrapy.exceptions import CannotResolveHostError
from scrapy.http import Response
from scrapy.utils.misc import load_object

from crawler.errors import PrivateAddressError
from crawler.readers import Reader
from crawler.records import CrawlPolicy, HostClosed
from crawler.sandbox import SandboxPool
from crawler.web.fetcher import Fetcher
from crawler.web.guard import AddressGuard
from crawler.web.requests import FetchOptions
from crawler.web.responses import error_for_download, header
from crawler.web.server_time import read_server_time
from crawler.web.settings import scrapy_settings

T = TypeVar("T")
Send = Callable[[object], Future[None]]  # queues an event for the parent process


class PoliteSpider(Spider):
    """Subclasses await their downloads in `run`, so that each task reads from top to bottom."""

    fetcher: Fetcher
    guard: AddressGuard

    def __init__(
        self, send: Send, policy: CrawlPolicy, allowed_urls: Iterable[str], cores: int | None = None
    ) -> None:
        super().__init__()
        self.policy, self._send, self._allowed_urls = policy, send, allowed_urls
        self.sandboxes = SandboxPool(cores)
        self.crash: BaseException | None = None

    async def run(self) -> None:
        raise NotImplementedError

    async def on_host_closed(self, closed: HostClosed) -> None:
        """Does nothing here. A spider whose caller will crawl again reports the closed host."""

    async def start(self) -> AsyncIterator[Any]:
        try:
            self.guard = self._install_guard()
            self.fetcher = Fetcher(self.download, self.policy.delay, self.on_host_closed)
            await self.run()
            self.sandboxes.close()
            await self.emit(None)
        except* Exception as errors:  # noqa: BLE001 (Scrapy would only log it)
            self.crash = errors.exceptions[0]
        return
        yield  # Scrapy requires a generator.

    async def emit(self, event: object) -> None:
        await asyncio.wrap_future(self._send(event))

    async def fetch(self, url: str, reader: Reader[T], options: FetchOptions) -> tuple[Response, T]:
        """Downloads the URL politely, and returns the response and the reader's result.

        Raises `FetchError`.
        """
        response = await self.fetcher.get(url, options)
        return response, await self.read(response, reader)

    async def read(self, response: Response, reader: Reader[T]) -> T:
        content_type, server_time = header(response, "Content-Type"), read_server_time(response)
        return await self.sandboxes.run(reader, response.body, response.url, content_type, server_time)

    async def download(self, request: Request) -> Response:
        """Sends one request through the address guard. Politeness is left to the `Fetcher`."""
        if self.policy.proxy:
            await self.guard.check_target(request.url)
            request = request.replace(meta=request.meta | {"proxy": self.policy.proxy})
        try:
            return await self.crawler.engine.download_async(request)
        except Exception as error:  # Twisted's errors have no common base class.
            if isinstance(error, CannotResolveHostError) and self.guard.has_refused(request.url):
                raise PrivateAddressError("private address") from error
            raise error_for_download(error) from error

    def _install_guard(self) -> AddressGuard:
        from twisted.internet import reactor  # An earlier import would install the wrong reactor.

        pluggable: Any = reactor
        guard = AddressGuard(pluggable.nameResolver, self._allowed_urls)
        if not self.policy.proxy:  # With a proxy, every connection goes to the proxy, which may be private.
            pluggable.installNameResolver(guard)
        return guard


def run_spider(path: str, send: Send, policy: CrawlPolicy, task: object) -> None:
    # Twisted's OpenSSL is not Python's, and may not know where this system keeps its CA certificates.
    os.environ.setdefault("SSL_CERT_FILE", ssl.get_default_verify_paths().cafile or certifi.where())
    process = AsyncCrawlerProcess(scrapy_settings(policy), install_root_handler=False)
    crawler = process.create_crawler(load_object(path))
    crawling = process.crawl(crawler, send, policy, task)
    process.start(install_signal_handlers=False)
    crawling.result()
    if isinstance(crawler.spider, PoliteSpider) and crawler.spider.crash:
        raise crawler.spider.crash
