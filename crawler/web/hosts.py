"""Paces the requests to one host, and decides when to leave it for the next crawl."""

import asyncio
import math
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from time import monotonic

from crawler.errors import CrawlDelayError, PostponedError

MAX_WAIT = 60  # seconds of Crawl-delay or Retry-After that are always waited out
MAX_LONG_WAITS = 300  # seconds that one crawl waits, in all, for a longer Crawl-delay
# Retry-After is capped at this many seconds, so that a mistake cannot silence a source for ever.
MAX_CLOSURE = 24 * 3600
TIME_BUDGET = 600  # seconds by which one host may prolong a crawl
SLOW_DOWNLOAD = 5  # seconds; only a download's time beyond this counts against the budget
MAX_FAILURES_IN_A_ROW = 5


class HostThrottle:
    def __init__(self, delay: float) -> None:
        self._policy_delay = self._delay = delay
        self._queue = asyncio.Lock()
        self._last_response = self._paused_until = -math.inf
        self._budget: float = TIME_BUDGET
        self._failures = 0
        self._postponed_reason = ""
        self.long_delay = 0.0  # a Crawl-delay of over `MAX_WAIT`
        self.turns_left = math.inf

    @asynccontextmanager
    async def turn(self) -> AsyncIterator[None]:
        """Waits for the time of the next request. With any delay, requests go one by one."""
        async with self._queue:
            if not self.turns_left:
                raise CrawlDelayError("waiting for the site's Crawl-delay")
            while not self._postponed_reason and (wait := self._ready_at() - monotonic()) > 0:
                await asyncio.sleep(wait)
            if self._postponed_reason:
                raise PostponedError(self._postponed_reason)
            self.turns_left -= 1
            if self._delay:
                async with self._timed():
                    yield
                return
        async with self._timed():
            yield

    def obey_crawl_delay(self, seconds: float) -> None:
        if seconds > max(MAX_WAIT, self._policy_delay) and not self.long_delay:
            self.long_delay, self.turns_left = seconds, 1 + MAX_LONG_WAITS // seconds
            self._last_response = -math.inf  # If robots.txt counted, it would take every crawl's turn.
        self._delay = max(self._delay, seconds)

    def pause(self, seconds: float) -> None:
        if seconds > MAX_WAIT:
            self._postponed_reason = "the site asks us to come back later"
        elif seconds > 0 and (until := monotonic() + seconds) > self._paused_until:
            self._spend(min(seconds, until - self._paused_until))
            self._paused_until = until

    def record_success(self) -> None:
        self._failures = 0

    def record_failure(self) -> None:
        self._failures += 1
        if self._failures >= MAX_FAILURES_IN_A_ROW:
            self._postponed_reason = "the site keeps failing"

    def _ready_at(self) -> float:
        return max(self._last_response + self._delay, self._paused_until)

    @asynccontextmanager
    async def _timed(self) -> AsyncIterator[None]:
        start = monotonic()
        try:
            yield
        finally:
            self._last_response = monotonic()
            self._spend(
                self._delay - self._policy_delay + max(0, self._last_response - start - SLOW_DOWNLOAD)
            )

    def _spend(self, seconds: float) -> None:
        self._budget -= seconds
        if self._budget < 0:
            self._postponed_reason = "the site is too slow for one crawl"
