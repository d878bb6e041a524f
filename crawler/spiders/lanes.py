"""A bound on the errands under way, and so on memory, that no one host can use up."""

import asyncio
from collections import defaultdict
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from crawler.urls import host_of, web_url

LANES_PER_HOST = 4
LANES = 128


class Lanes:
    def __init__(self, delay: float) -> None:
        per_host = 2 if delay else LANES_PER_HOST  # with a delay, more would only stand in the host's queue
        self._all = asyncio.Semaphore(LANES)
        self._by_host: dict[str, asyncio.Semaphore] = defaultdict(lambda: asyncio.Semaphore(per_host))

    @asynccontextmanager
    async def enter(self, url: str) -> AsyncIterator[None]:
        async with self._by_host[host_of(web_url(url))], self._all:
            yield
