"""Tells a firewall's block from one forbidden page, and keeps a crawl away from a host that blocks it."""

from collections import Counter
from collections.abc import Awaitable, Callable

from crawler.errors import BlockedError, FetchError, RefusedError
from crawler.records import HostBlocked
from crawler.urls import host_of

MAX_REFUSALS_IN_A_ROW = 3


class BlockedHosts:
    def __init__(self, on_blocked: Callable[[HostBlocked], Awaitable[None]]) -> None:
        self._on_blocked = on_blocked
        self._refusals: Counter[str] = Counter()
        self._blocked: set[str] = set()

    def check_url(self, url: str) -> None:
        if host_of(url) in self._blocked:
            raise BlockedError("the site is blocking us")

    def record_success(self, url: str) -> None:
        del self._refusals[host_of(url)]

    async def record_error(self, url: str, error: FetchError) -> None:
        host = host_of(url)
        self._refusals[host] += isinstance(error, RefusedError)
        is_block = isinstance(error, BlockedError) or self._refusals[host] >= MAX_REFUSALS_IN_A_ROW
        if is_block and host not in self._blocked:
            self._blocked.add(host)
            await self._on_blocked(HostBlocked(host, str(error)))
