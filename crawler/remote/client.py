"""The coordinator's side of a remote fetch, which has workers download and parse pages and photos.

Every decision stays with the coordinator: robots.txt, each host's pace, redirects, and what is already known.
So the crawl behaves as it does on one machine, and a worker holds no state that could be lost.
"""

import pickle
from contextlib import suppress
from typing import Any, TypeVar
from uuid import uuid4

from scrapy import Request
from scrapy.http import Response

from crawler.errors import TransientError, WorkerLostError
from crawler.readers import Reader
from crawler.records import RemoteWorkers
from crawler.remote.spider import RemoteFetch, RemoteResult
from crawler.urls import host_of
from crawler.web.requests import FetchOptions
from crawler.web.spider import PoliteSpider

T = TypeVar("T")

MAX_WORKER_LOSSES = 3  # for one download


class RemoteFetcher:
    def __init__(self, spider: PoliteSpider, workers: RemoteWorkers) -> None:
        self._spider, self._workers, self._crawl_id = spider, workers, uuid4().hex

    async def fetch(self, url: str, reader: Reader[T], options: FetchOptions) -> tuple[Response, T]:
        """Does the same as `PoliteSpider.fetch`, on a worker."""
        parsed: Any = None

        async def download(request: Request) -> Response:
            nonlocal parsed
            result = await self._send(RemoteFetch(request, reader, self._spider.guard.allows(request.url)))
            parsed = result.parsed
            return result.response

        for _ in range(MAX_WORKER_LOSSES):
            with suppress(WorkerLostError):  # The retry waits for its turn, like any request.
                response = await self._spider.fetcher.get(url, options, download)
                return response, _raise_if_error(parsed)
        raise TransientError("its workers were lost")

    async def _send(self, remote_fetch: RemoteFetch) -> RemoteResult:
        host = host_of(remote_fetch.request.url)
        reply = await self._workers.run_fetch(
            host, self._crawl_id, self._spider.policy, pickle.dumps(remote_fetch)
        )
        result: RemoteResult = _raise_if_error(pickle.loads(reply))
        return result


def _raise_if_error(outcome: Any) -> Any:
    if isinstance(outcome, Exception):
        raise outcome
    return outcome
