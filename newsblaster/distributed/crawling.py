"""Gives each host of a crawl to one worker."""

from collections import Counter

from crawler.records import CrawlPolicy
from crawler.remote import relay
from newsblaster.distributed.connection import DaskConnection


class DaskCrawlWorkers:
    def __init__(self, scheduler: str) -> None:
        self._cluster = DaskConnection(scheduler)
        self._owners: dict[str, str] = {}  # by host
        self._hosts: Counter[str] = Counter()  # by worker

    async def run_fetch(self, host: str, crawl: str, policy: CrawlPolicy, payload: bytes) -> bytes:
        threads = await self._cluster.workers()
        if self._owners.get(host) not in threads:
            self._owners[host] = min(threads, key=lambda worker: (self._hosts[worker] + 1) / threads[worker])
            self._hosts[self._owners[host]] += 1
        owner = self._owners[host]
        return bytes(await self._cluster.call(owner, relay.run_fetch, crawl, policy, payload, threads[owner]))

    async def close(self) -> None:
        await self._cluster.close()
