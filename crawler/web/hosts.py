"""The pace of requests to one host, and the end of our patience with it."""

import asyncio
import math
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from time import monotonic

from crawler.failures import Postponed

MAX_WAIT = 60  # seconds of Crawl-delay or Retry-After that are waited out
MAX_CLOSURE = 24 * 3600  # seconds of Retry-After that are believed; a slip must not silence a source for good
PATIENCE = 600  # seconds by which one host may prolong a crawl
SLOW_DOWNLOAD = 5  # seconds; only what a download takes beyond this tries our patience
MAX_FAILURES_IN_A_ROW = 5


class Host:
    def __init__(self, delay: float) -> None:
        self._own_delay = self._delay = delay
        self._queue = asyncio.Lock()
        self._last_answer = self._paused_until = -math.inf
        self._patience: float = PATIENCE
        self._failures = 0
        self._left_because = ""

    @asynccontextmanager
    async def turn(self) -> AsyncIterator[None]:
        """Waits for the time of the next request. With any delay, requests go one by one."""
        async with self._queue:
            while not self._left_because and (wait := self._ready_at() - monotonic()) > 0:
                await asyncio.sleep(wait)
            if self._left_because:
                raise Postponed(self._left_because)
            if self._delay:
                async with self._timed():
                    yield
                return
        async with self._timed():
            yield

    def obey_crawl_delay(self, seconds: float) -> None:
        if seconds > max(MAX_WAIT, self._own_delay):
            self._left_because = f"robots.txt asks for a Crawl-delay of over {MAX_WAIT} s"
        else:
            self._delay = max(self._delay, seconds)

    def pause(self, seconds: float) -> None:
        if seconds > MAX_WAIT:
            self._left_because = "the site asks us to come back later"
        elif seconds > 0 and (until := monotonic() + seconds) > self._paused_until:
            self._spend(min(seconds, until - self._paused_until))
            self._paused_until = until

    def note_answer(self) -> None:
        self._failures = 0

    def note_failure(self) -> None:
        self._failures += 1
        if self._failures >= MAX_FAILURES_IN_A_ROW:
            self._left_because = "the site keeps failing"

    def _ready_at(self) -> float:
        return max(self._last_answer + self._delay, self._paused_until)

    @asynccontextmanager
    async def _timed(self) -> AsyncIterator[None]:
        start = monotonic()
        try:
            yield
        finally:
            self._last_answer = monotonic()
            self._spend(self._delay - self._own_delay + max(0, self._last_answer - start - SLOW_DOWNLOAD))

    def _spend(self, seconds: float) -> None:
        self._patience -= seconds
        if self._patience < 0:
            self._left_because = "the site is too slow for one crawl"
