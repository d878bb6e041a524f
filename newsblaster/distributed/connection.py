"""Wraps Dask's client, to add a release check and errors that say what to do."""

import asyncio
import logging
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import CancelledError
from contextlib import contextmanager
from importlib.metadata import PackageNotFoundError, version
from ssl import SSLError
from typing import Any

from crawler.errors import CrawlError, WorkerLostError

RELEASE = version("newsblaster")
POLL_SECONDS = 1
# Dask raises these for certificates that are wrong, unreadable or not configured.
TLS_ERRORS = (SSLError, FileNotFoundError, PermissionError, TypeError, RuntimeError)


class DaskError(CrawlError):
    """Dask's scheduler or workers cannot be used."""


class DaskConnection:
    """A client for one event loop. It connects on first use, so until then it can be pickled."""

    def __init__(self, scheduler: str) -> None:
        self._scheduler = scheduler
        self._client: Any = None
        self._timeout = 0.0  # seconds
        self._lock = asyncio.Lock()
        self._checked_workers: set[str] = set()

    async def workers(self) -> dict[str, int]:
        """Returns each worker's number of threads. If there is no worker, waits for one to restart."""
        async with self._lock:
            with self._scheduler_errors():
                if not self._client:
                    await self._connect()
                while not (threads := await self._thread_counts()):
                    await self._wait_for_a_worker()
                await self._check_releases(sorted(threads.keys() - self._checked_workers))
                return threads

    async def run(self, worker: str, function: Callable[..., Any], *arguments: object) -> Any:
        """Calls a function on one worker, outside Dask's task graph, so that it is never repeated."""
        try:
            return (await self._client.run(function, *arguments, workers=[worker]))[worker]
        except OSError as error:
            self._checked_workers.discard(worker)  # with a fixed port, it restarts under the same address
            raise WorkerLostError from error
        except CrawlError as error:
            raise DaskError(f"Dask's worker at {worker} failed: {error}") from error

    async def map(self, function: Callable[..., Any], items: Sequence[object], *arguments: object) -> Any:
        """Runs a task for each item. Raises `WorkerLostError` if Dask gives one up for killing workers."""
        await self.workers()
        from distributed import KilledWorker

        futures = [self._client.submit(function, item, *arguments, pure=False) for item in items]
        results = asyncio.ensure_future(self._client.gather(futures))
        try:
            with self._scheduler_errors():
                while not (await asyncio.wait([results], timeout=POLL_SECONDS))[0]:
                    await self.workers()  # Dask itself would wait for ever for a worker
                return results.result()
        except KilledWorker as error:
            raise WorkerLostError from error
        finally:
            results.cancel()
            for future in futures:
                future.release()

    async def close(self) -> None:
        if self._client:
            await self._client.close()

    async def _connect(self) -> None:
        try:
            import dask.config
            from dask.utils import parse_timedelta
            from distributed import Client
            from distributed.comm.core import CommClosedError
        except ImportError as error:
            raise DaskError(
                "[compute] names a scheduler, but Dask is not installed. "
                "Install Newsblaster with its extra, as newsblaster[cluster]."
            ) from error
        for log in ("distributed", "distributed.client"):  # failures arrive as exceptions
            logging.getLogger(log).setLevel(logging.CRITICAL)
        self._timeout = parse_timedelta(dask.config.get("distributed.comm.timeouts.connect"))
        try:
            self._client = Client(self._scheduler, asynchronous=True, set_as_default=False)  # type: ignore[no-untyped-call]
            await self._client
        except (CommClosedError, *TLS_ERRORS) as error:
            raise DaskError(
                f"No connection could be agreed with Dask's scheduler at {self._scheduler}. Check its port, "
                "whether it is tcp:// or tls://, and the certificates in Dask's distributed.comm.tls."
            ) from error

    async def _thread_counts(self) -> dict[str, int]:
        if self._client.status != "running":
            raise ConnectionError
        return dict(await asyncio.wait_for(self._client.nthreads(), self._timeout))

    async def _wait_for_a_worker(self) -> None:
        try:
            await self._client.wait_for_workers(1, timeout=self._timeout)
        except TimeoutError as error:
            raise DaskError(
                f"Dask's scheduler at {self._scheduler} has no workers. "
                f"See their logs, or start one with `dask worker {self._scheduler}`."
            ) from error

    async def _check_releases(self, workers: list[str]) -> None:
        """Asks with a function of the standard library, which even a worker without Newsblaster can run."""
        if not workers:
            return
        releases = await self._client.run(version, "newsblaster", workers=workers, on_error="return")
        for worker, release in releases.items():
            if release == RELEASE:
                self._checked_workers.add(worker)
            elif isinstance(release, str | PackageNotFoundError):  # any other error means a lost worker
                installed = f"Newsblaster {release}" if isinstance(release, str) else "no Newsblaster"
                raise DaskError(f"Dask's worker at {worker} has {installed}. Restart it with {RELEASE}.")

    @contextmanager
    def _scheduler_errors(self) -> Iterator[None]:
        try:
            yield
        except (OSError, CancelledError) as error:  # Dask cancels the futures of a lost scheduler
            raise DaskError(
                f"Dask's scheduler at {self._scheduler} cannot be reached. "
                "Start it, or remove [compute] from the config to work on this machine alone."
            ) from error
