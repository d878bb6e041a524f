"""Limits the tasks in progress, and so the memory used, in such a way that no one host takes every slot."""

import asyncio
import heapq
from collections import defaultdict
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from itertools import count

from crawler.urls import host_of, web_url

MAX_TASKS_PER_HOST = 4
MAX_TASKS = 128

Priority = tuple[int, ...]  # the lowest goes first


class ConcurrencyLimiter:
    def __init__(self, delay: float) -> None:
        # With a delay, further tasks would only wait in the host's queue.
        per_host = 2 if delay else MAX_TASKS_PER_HOST
        self._all = asyncio.Semaphore(MAX_TASKS)
        self._by_host: dict[str, _PrioritySemaphore] = defaultdict(lambda: _PrioritySemaphore(per_host))

    @asynccontextmanager
    async def slot(self, url: str, priority: Priority = ()) -> AsyncIterator[None]:
        async with self._by_host[host_of(web_url(url))].hold(priority), self._all:
            yield


class _PrioritySemaphore:
    """Serves waiting tasks by priority, and then in order of arrival. Cancelling a task ends the crawl."""

    def __init__(self, slots: int) -> None:
        self._free = slots
        self._waiting: list[tuple[Priority, int, asyncio.Event]] = []
        self._arrivals = count()

    @asynccontextmanager
    async def hold(self, priority: Priority) -> AsyncIterator[None]:
        if self._free:
            self._free -= 1
        else:
            heapq.heappush(self._waiting, (priority, next(self._arrivals), turn := asyncio.Event()))
            await turn.wait()
        try:
            yield
        finally:
            if self._waiting:
                heapq.heappop(self._waiting)[-1].set()
            else:
                self._free += 1
