"""All that is particular to Dask: which workers there are, and a call to one of them.

These are calls, not tasks. Dask would repeat a lost task at once, without regard to a host's pace, and would
spend a worker's thread on each download that it waits for.
"""

import asyncio
import logging
from collections.abc import Callable
from importlib.metadata import PackageNotFoundError, version
from ssl import SSLError
from time import monotonic
from typing import Any

from crawler.errors import CrawlError, WorkerLostError
from pipeline.errors import ModelUnavailableError

RELEASE = version("newsblaster")
ROLL_CALL_SECONDS = 1
GREETING_SECONDS = 3  # for which a worker that does not answer may hold up the others
# How Dask reports certificates that are wrong, unreadable or not configured.
TLS_ERRORS = (SSLError, FileNotFoundError, PermissionError, TypeError, RuntimeError)


class DaskError(CrawlError):
    """The cluster cannot be used."""


class DaskConnection:
    """Connects on first use, so until then it can be pickled. For one event loop."""

    def __init__(self, scheduler: str) -> None:
        self._scheduler = scheduler
        self._client: Any = None
        self._patience = 0.0  # seconds
        self._lock = asyncio.Lock()
        self._threads: dict[str, int] = {}  # of each worker that is present and of our release
        self._greetings: dict[str, asyncio.Task[bool]] = {}  # by worker; whether it answered
        self._next_roll_call = 0.0

    async def workers(self) -> dict[str, int]:
        """The threads of each, the longest known first. Waits a while for one, as the dead are restarted."""
        await self._call_roll()
        deadline = monotonic() + self._patience
        while not self._threads:
            if monotonic() > deadline:
                raise DaskError(
                    f"Dask's scheduler at {self._scheduler} has no workers that answer it. "
                    f"See their logs, or start one with `dask worker {self._scheduler}`."
                )
            await asyncio.sleep(ROLL_CALL_SECONDS)
            await self._call_roll()
        return self._threads

    async def call(self, worker: str, function: Callable[..., Any], *arguments: object) -> Any:
        """Raises what the function does, or `WorkerLostError`. Any `OSError` is taken for a loss."""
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
        for greeting in self._greetings.values():
            greeting.cancel()
        if self._client:
            await self._client.close()

    async def _run(self, worker: str, function: Callable[..., Any], *arguments: object) -> Any:
        try:
            if self._client.status != "running":
                raise ConnectionError("the scheduler is gone")
            return (await self._client.run(function, *arguments, workers=[worker]))[worker]
        except OSError as error:
            self._threads.pop(worker, None)
            self._greetings.pop(worker, None)  # a worker with a fixed port comes back under its old address
            self._next_roll_call = 0
            raise WorkerLostError from error
        except (CrawlError, ModelUnavailableError) as error:
            raise DaskError(f"Dask's worker at {worker} failed: {error}") from error

    async def _call_roll(self) -> None:
        async with self._lock:
            if monotonic() < self._next_roll_call:
                return
            present = await self._present()
            if newcomers := sorted(present.keys() - self._greetings.keys()):
                greetings = {worker: asyncio.create_task(self._greet(worker)) for worker in newcomers}
                self._greetings |= greetings
                await asyncio.wait(greetings.values(), timeout=GREETING_SECONDS)
            greeted = [worker for worker, task in self._greetings.items() if task.done() and task.result()]
            self._threads = {worker: present[worker] for worker in greeted if worker in present}
            self._next_roll_call = monotonic() + ROLL_CALL_SECONDS

    async def _present(self) -> dict[str, int]:
        try:
            if not self._client:
                await self._connect()
            if self._client.status != "running":
                raise ConnectionError
            return dict(await asyncio.wait_for(self._client.nthreads(), self._patience))
        except OSError as error:
            raise DaskError(
                f"Dask's scheduler at {self._scheduler} cannot be reached. "
                "Start it, or remove [compute] from the config to work on this machine alone."
            ) from error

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
        self._patience = parse_timedelta(dask.config.get("distributed.comm.timeouts.connect"))
        try:
            self._client = Client(self._scheduler, asynchronous=True, set_as_default=False)  # type: ignore[no-untyped-call]
            await self._client
        except (CommClosedError, *TLS_ERRORS) as error:
            raise DaskError(
                f"No connection could be agreed with Dask's scheduler at {self._scheduler}. Check its port, "
                "whether it is tcp:// or tls://, and the certificates in Dask's distributed.comm.tls."
            ) from error

    async def _greet(self, worker: str) -> bool:
        """Asks for its release with the standard library's own function, which any worker can run."""
        try:
            theirs = await self._run(worker, version, "newsblaster")
        except PackageNotFoundError:
            theirs = None
        except WorkerLostError:
            return False
        if theirs != RELEASE:
            has = f"Newsblaster {theirs}" if theirs else "no Newsblaster"
            raise DaskError(f"Dask's worker at {worker} has {has}. Restart it with {RELEASE}.")
        return True
