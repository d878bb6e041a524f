"""All that is particular to Dask: which workers there are, and a call to one of them.

These are calls, not tasks. Dask would repeat a lost task at once, without regard to a host's pace, and would
spend a worker's thread on each download that it waits for.
"""

import asyncio
import logging
from collections.abc import Callable
from importlib.metadata import PackageNotFoundError, version
from time import monotonic
from typing import Any

from crawler.failures import CrawlError, WorkerLostError

RELEASE = version("newsblaster")
ROLL_CALL_SECONDS = 1


class ClusterError(CrawlError):
    """The cluster cannot be used. The message is one line."""


class Cluster:
    """Connects on first use, so until then it can be pickled. For one event loop."""

    def __init__(self, scheduler: str) -> None:
        self._scheduler = scheduler
        self._client: Any = None
        self._patience = 0.0  # seconds
        self._lock = asyncio.Lock()
        self._threads: dict[str, int] = {}  # of each worker that is present and of our release
        self._lost: dict[str, OSError] = {}
        self._next_roll_call = 0.0

    async def workers(self) -> dict[str, int]:
        """The threads of each, by its address. Waits a while for one, since a dead worker is restarted."""
        await self._call_roll()
        deadline = monotonic() + self._patience
        while not self._threads:
            if monotonic() > deadline:
                last = "".join(f" {worker} was lost: {why}." for worker, why in [*self._lost.items()][-1:])
                raise ClusterError(
                    f"Dask's scheduler at {self._scheduler} has no workers.{last} "
                    f"Start one with `dask worker {self._scheduler}`."
                )
            await asyncio.sleep(ROLL_CALL_SECONDS)
            await self._call_roll()
        return self._threads

    async def call(self, worker: str, function: Callable[..., Any], *arguments: object) -> Any:
        """Raises what the function does, or `WorkerLostError`."""
        answer = asyncio.create_task(self._run(worker, function, *arguments))
        try:
            while not (await asyncio.wait([answer], timeout=ROLL_CALL_SECONDS))[0]:
                await self._call_roll()
                if worker not in self._threads:  # a machine that loses its power closes no connection
                    raise WorkerLostError
            return answer.result()
        finally:
            answer.cancel()

    async def close(self) -> None:
        if self._client:
            await self._client.close()

    async def _run(self, worker: str, function: Callable[..., Any], *arguments: object) -> Any:
        try:
            if self._client.status != "running":
                raise ConnectionError("the scheduler is gone")
            return (await self._client.run(function, *arguments, workers=[worker]))[worker]
        except OSError as error:
            self._lost[worker], self._next_roll_call = error, 0
            self._threads.pop(worker, None)
            raise WorkerLostError from error

    async def _call_roll(self) -> None:
        async with self._lock:
            if monotonic() < self._next_roll_call:
                return
            present = await self._present()
            newcomers = present.keys() - self._threads.keys() - self._lost.keys()
            await asyncio.gather(*map(self._check_release, newcomers))
            self._threads = {worker: present[worker] for worker in sorted(present.keys() - self._lost.keys())}
            self._next_roll_call = monotonic() + ROLL_CALL_SECONDS

    async def _present(self) -> dict[str, int]:
        try:
            self._client = self._client or await self._connect()
            if self._client.status != "running":
                raise ConnectionError
            return dict(await asyncio.wait_for(self._client.nthreads(), self._patience))
        except (OSError, TypeError) as error:  # TypeError is how Dask reports tls:// without certificates
            detail = f" ({error})" if isinstance(error, TypeError) else ""
            raise ClusterError(
                f"Dask's scheduler at {self._scheduler} cannot be reached{detail}. "
                "Start it, or remove [compute] from the config to work on this machine alone."
            ) from error

    async def _connect(self) -> Any:
        try:
            import dask.config
            from dask.utils import parse_timedelta
            from distributed import Client
        except ImportError as error:
            raise ClusterError(
                "[compute] names a scheduler, but Dask is not installed. "
                "Install Newsblaster with its extra, as newsblaster[cluster]."
            ) from error
        logging.getLogger("distributed").setLevel(logging.CRITICAL)  # failures arrive as exceptions
        self._patience = parse_timedelta(dask.config.get("distributed.comm.timeouts.connect"))
        return await Client(self._scheduler, asynchronous=True, set_as_default=False)  # type: ignore[no-untyped-call]

    async def _check_release(self, worker: str) -> None:
        """Asked with the standard library's own function, which a worker of any release can run."""
        try:
            theirs = await asyncio.wait_for(self._run(worker, version, "newsblaster"), self._patience)
        except PackageNotFoundError:
            theirs = None
        except (WorkerLostError, TimeoutError):
            self._lost.setdefault(worker, TimeoutError("it does not answer"))
            return
        if theirs != RELEASE:
            has = f"Newsblaster {theirs}" if theirs else "no Newsblaster"
            raise ClusterError(f"Dask's worker at {worker} has {has}. Restart it with {RELEASE}.")
