"""Downloads and parses what a crawl on another machine asks for. That crawl applies the crawl policy."""

import asyncio
import pickle
import traceback
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from scrapy import Request
from scrapy.http import Response

from crawler.errors import CrawlError, FetchError
from crawler.readers import Reader
from crawler.records import CrawlPolicy
from crawler.web.responses import SUCCESS, redirect_target
from crawler.web.spider import PoliteSpider, Send

BACKLOG = 1024  # more than a crawl has in progress at once


@dataclass(frozen=True, slots=True)
class RemoteFetch:
    """One request. A redirect goes back to the coordinator, as it may lead to another worker's host."""

    request: Request
    reader: Reader[Any]
    is_allowed_host: bool  # A host that a source names may have a private address.


@dataclass(frozen=True, slots=True)
class RemoteResult:
    response: Response  # without a body, unless it is a redirect
    parsed: Any = None  # the reader's result, or its `FetchError`


class RelaySpider(PoliteSpider):
    name = "relay"

    def __init__(self, send: Send, policy: CrawlPolicy, task: tuple[Path, int]) -> None:
        self._socket, cores = task
        super().__init__(send, policy, (), cores)

    async def run(self) -> None:
        server = await asyncio.start_unix_server(self._handle_connection, self._socket, backlog=BACKLOG)
        await self.emit("listening")
        await server.serve_forever()

    async def _handle_connection(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        with closing(writer):
            try:
                reply = pickle.dumps(await self._run_fetch(pickle.loads(await reader.read())))
            except (FetchError, CrawlError) as error:
                reply = pickle.dumps(error)
            except Exception as error:  # noqa: BLE001 (it ends the crawl, as it would on one machine)
                crash = CrawlError(f"a worker failed with {error!r}.")
                crash.add_note(traceback.format_exc())  # pickling keeps notes, but no traceback
                reply = pickle.dumps(crash)
            writer.write(len(reply).to_bytes(8) + reply)

    async def _run_fetch(self, remote_fetch: RemoteFetch) -> RemoteResult:
        if remote_fetch.is_allowed_host:
            self.guard.allow(remote_fetch.request.url)
        response = await self.download(remote_fetch.request)
        is_redirect = bool(redirect_target(response))
        body = response.body if is_redirect else b""
        head = Response(response.url, status=response.status, headers=response.headers, body=body)
        if is_redirect or response.status not in SUCCESS:
            return RemoteResult(head)
        try:
            return RemoteResult(head, await self.read(response, remote_fetch.reader))
        except FetchError as error:
            return RemoteResult(head, error)
