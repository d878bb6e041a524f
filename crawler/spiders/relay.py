"""Downloads and reads what a crawl on another machine asks for. That crawl sees to the manners."""

import asyncio
import pickle
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from scrapy import Request
from scrapy.http import Response

from crawler.failures import CrawlError, CrawlFailure
from crawler.readers import Reader
from crawler.records import Manners
from crawler.spiders.base import PoliteSpider, Send
from crawler.web.responses import SUCCESS, redirect_target

BACKLOG = 1024  # more than a crawl has under way


@dataclass(frozen=True, slots=True)
class Errand:
    """One request. A redirect goes back to the crawl, as it may lead to another worker's host."""

    request: Request
    reader: Reader[Any]
    is_named: bool  # whether a source names its host, which may then have a private address


@dataclass(frozen=True, slots=True)
class Delivery:
    response: Response  # without its body, unless that is a redirect
    reading: Any = None  # what the reader returned, or its `CrawlFailure`


class RelaySpider(PoliteSpider):
    name = "relay"

    def __init__(self, send: Send, manners: Manners, task: tuple[Path, int]) -> None:
        self._socket, cores = task
        super().__init__(send, manners, (), cores)

    async def work(self) -> None:
        server = await asyncio.start_unix_server(self._answer, self._socket, backlog=BACKLOG)
        await self.report("listening")
        await server.serve_forever()

    async def _answer(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        with closing(writer):
            try:
                reply = pickle.dumps(await self._run(pickle.loads(await reader.read())))
            except (CrawlFailure, CrawlError) as error:
                reply = pickle.dumps(error)
            except Exception as error:  # noqa: BLE001 (it ends the crawl, as it would on one machine)
                reply = pickle.dumps(CrawlError(f"a worker failed with {error!r}."))
            writer.write(len(reply).to_bytes(8) + reply)

    async def _run(self, errand: Errand) -> Delivery:
        if errand.is_named:
            self.guard.admit(errand.request.url)
        response = await self.download(errand.request)
        is_redirect = bool(redirect_target(response))
        body = response.body if is_redirect else b""
        head = Response(response.url, status=response.status, headers=response.headers, body=body)
        if is_redirect or response.status not in SUCCESS:
            return Delivery(head)
        try:
            return Delivery(head, await self.read(response, errand.reader))
        except CrawlFailure as failure:
            return Delivery(head, failure)
