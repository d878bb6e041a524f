"""Limits the tasks in progress, and so the memory used, in such a way that no one host takes every slot."""

import asyncio
from collections import defaultdict
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from crawler.urls import host_of, web_url

MAX_TASKS_PER_HOST = 4
MAX_TASKS = 128


class ConcurrencyLimiter:
    def __init__(self, delay: float) -> None:
        # With a delay, further tasks would only wait in the host's queue.
        per_host = 2 if delay else MAX_TASKS_PER_HOST
        self._all = asyncio.Semaphore(MAX_TASKS)
        self._by_host: dict[str, asyncio.Semaphore] = defaultdict(lambda: asyncio.Semaphore(per_host))

    @asynccontextmanager
    async def slot(self, url: str) -> AsyncIterator[None]:
        async with self._by_host[host_of(web_url(url))], self._all:
            yield
