"""Has other machines download and read pages and photos.

Every decision stays with the one crawl: robots.txt, each host's pace, redirects, and what is already known.
So its manners and its result are those of a crawl on one machine, and a worker holds nothing to lose.
"""

import pickle
from contextlib import suppress
from typing import Any, TypeVar
from uuid import uuid4

from scrapy import Request
from scrapy.http import Response

from crawler.failures import Passing, WorkerLostError
from crawler.readers import Reader
from crawler.records import Workers
from crawler.spiders.base import PoliteSpider
from crawler.spiders.relay import Delivery, Errand
from crawler.urls import host_of
from crawler.web.fetcher import Kind, Vet

T = TypeVar("T")

MAX_LOSSES = 3  # of workers, in the course of one download


class Delegation:
    def __init__(self, spider: PoliteSpider, workers: Workers) -> None:
        self._spider, self._workers, self._crawl = spider, workers, uuid4().hex

    async def fetch(self, url: str, kind: Kind, reader: Reader[T], vet: Vet = None) -> tuple[Response, T]:
        """As `PoliteSpider.fetch`."""
        reading: Any = None

        async def download(request: Request) -> Response:
            nonlocal reading
            delivery = await self._send(Errand(request, reader, self._spider.guard.admits(request.url)))
            reading = delivery.reading
            return delivery.response

        for _ in range(MAX_LOSSES):
            with suppress(WorkerLostError):  # the repeat waits for its turn, like any request
                response = await self._spider.fetcher.get(url, kind, vet=vet, download=download)
                return response, _unless_failure(reading)
        raise Passing("its workers were lost")

    async def _send(self, errand: Errand) -> Delivery:
        host = host_of(errand.request.url)
        reply = await self._workers.run_errand(host, self._crawl, self._spider.manners, pickle.dumps(errand))
        delivery: Delivery = _unless_failure(pickle.loads(reply))
        return delivery


def _unless_failure(outcome: Any) -> Any:
    if isinstance(outcome, Exception):
        raise outcome
    return outcome
