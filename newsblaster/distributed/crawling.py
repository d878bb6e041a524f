"""Assigns each host of a crawl to one worker.

Downloads are not Dask tasks. Dask would repeat a lost task at once, regardless of the host's delay, and would
spend a worker's thread on each download that it waits for.
"""

from collections import Counter

from crawler.records import CrawlPolicy
from crawler.remote import relay
from newsblaster.distributed.connection import DaskConnection


class DaskCrawlWorkers:
    def __init__(self, scheduler: str) -> None:
        self._connection = DaskConnection(scheduler)
        self._worker_by_host: dict[str, str] = {}

    async def run_fetch(self, host: str, crawl_id: str, policy: CrawlPolicy, payload: bytes) -> bytes:
        threads = await self._connection.workers()
        if self._worker_by_host.get(host) not in threads:
            hosts = Counter(self._worker_by_host.values())
            self._worker_by_host[host] = min(threads, key=lambda each: (hosts[each] + 1) / threads[each])
        worker = self._worker_by_host[host]
        return bytes(
            await self._connection.run(worker, relay.run_fetch, crawl_id, policy, payload, threads[worker])
        )

    async def close(self) -> None:
        await self._connection.close()
