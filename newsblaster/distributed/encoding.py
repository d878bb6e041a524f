"""Encoders whose models run on the workers. Their cache stays with the coordinator."""

import asyncio
import logging
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import cache
from pathlib import Path
from threading import Lock
from typing import Any, TypeVar

from crawler.errors import WorkerLostError
from newsblaster.distributed.connection import DaskConnection, DaskError
from newsblaster.distributed.photo import InMemoryImage
from pipeline.encoders import Encoders, PhotoEncoding
from pipeline.encoders.repository import ModelRepository
from pipeline.errors import ModelUnavailableError

T = TypeVar("T")

MAX_LOSSES = 4  # of workers, in the course of one item
DEATHS_TO_BLAME = 2  # the first may be the work of the system

_loading = Lock()


class DaskEncoders(Encoders):
    def __init__(self, scheduler: str, *arguments: Any) -> None:
        super().__init__(*arguments)
        self._scheduler = scheduler

    def run_model(self, kind: str, items: Sequence[T]) -> list[Any]:
        parcels = [InMemoryImage.of(item) if isinstance(item, Path) else item for item in items]
        try:
            return asyncio.run(_Batch(self._scheduler, self.repository(kind), kind).encode(parcels))
        except DaskError as error:
            raise ModelUnavailableError(str(error)) from error


class _Batch:
    def __init__(self, scheduler: str, model: ModelRepository, kind: str) -> None:
        self._cluster, self._kind = DaskConnection(scheduler), kind
        self._task = (model.location, model.stamp, kind)

    async def encode(self, items: Sequence[object]) -> list[Any]:
        try:
            outputs = await self._spread(items)
            return [outputs[n] if n in outputs else await self._alone(item) for n, item in enumerate(items)]
        finally:
            await self._cluster.close()

    async def _spread(self, items: Sequence[object]) -> dict[int, Any]:
        """Each worker gets a share by its threads. That of a lost one is missing from the result."""
        threads, outputs = dict(await self._cluster.workers()), dict[int, Any]()

        async def encode(worker: str, share: list[int]) -> None:
            with suppress(WorkerLostError):
                results = await self._call(worker, [items[n] for n in share], threads[worker])
                outputs.update(zip(share, results, strict=True))

        try:
            async with asyncio.TaskGroup() as calls:
                for worker, share in _deal(len(items), threads).items():
                    calls.create_task(encode(worker, share))
        except ExceptionGroup as errors:
            raise errors.exceptions[0] from None
        return outputs

    async def _alone(self, item: object) -> Any:
        """A blank goes first, so that no item is blamed for a worker that cannot even hold the model."""
        deaths = 0
        for _ in range(MAX_LOSSES):
            worker, blank = next(iter(await self._cluster.workers())), None
            with suppress(WorkerLostError):
                [blank] = await self._call(
                    worker, [InMemoryImage.blank() if isinstance(item, InMemoryImage) else ""]
                )
                return (await self._call(worker, [item]))[0]
            deaths += blank is not None
            if deaths == DEATHS_TO_BLAME:
                return _set_aside(item, blank)
        raise DaskError(
            f"Dask's workers keep dying as they encode {self._kind}s. See their logs, and memory."
        )

    async def _call(self, worker: str, items: list[object], threads: int = 1) -> Any:
        return await self._cluster.call(worker, _encode, *self._task, items, threads)


def _set_aside(item: object, blank: Any) -> Any:
    """A vector of zeros, which resembles nothing. It is cached, so the item is not sent again."""
    name = item if isinstance(item, InMemoryImage) else f"{item!r:.80}"
    logging.getLogger(__name__).warning("Set aside, as encoding it kills Dask's workers: %s", name)
    return blank._replace(vector=0 * blank.vector) if isinstance(blank, PhotoEncoding) else 0 * blank


def _deal(count: int, threads: dict[str, int]) -> dict[str, list[int]]:
    seats = sorted((seat, worker) for worker in threads for seat in range(threads[worker]))
    shares: dict[str, list[int]] = {}
    for number in range(count):
        shares.setdefault(seats[number % len(seats)][1], []).append(number)
    return shares


async def _encode(
    location: str | Path, stamp: str, kind: str, items: list[object], threads: int
) -> list[Any]:
    """Runs on a worker, whose event loop must stay free to answer the scheduler."""

    def compute() -> list[Any]:
        with _loading:
            tower = _encoders(location, stamp).load_model(kind)
        with ThreadPoolExecutor(threads) as pool:
            return list(pool.map(tower, items))

    try:
        return await asyncio.to_thread(compute)
    except OSError as error:  # a full disk, say, which must not pass for a lost connection
        raise ModelUnavailableError(str(error)) from error


@cache
def _encoders(location: str | Path, stamp: str) -> Encoders:
    """Kept for the life of the worker, with the models that it has loaded."""
    if ModelRepository(location).stamp != stamp:
        raise ModelUnavailableError(f"The folder {location} holds another model than the coordinator's.")
    return Encoders(location, location)
