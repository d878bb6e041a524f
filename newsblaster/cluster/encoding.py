"""Encoders whose models run on the workers. Their cache stays with the coordinator."""

import asyncio
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import cache
from io import BytesIO
from pathlib import Path
from threading import Lock
from typing import Any, TypeVar

from crawler.failures import WorkerLostError
from newsblaster.cluster.connection import Cluster, ClusterError
from pipeline.encoders import Encoders
from pipeline.encoders.repository import Repository
from pipeline.errors import ModelUnavailableError, UnusableInputError

T = TypeVar("T")

MAX_LOSSES = 3  # of workers, in the course of one batch

_loading = Lock()


class ClusterEncoders(Encoders):
    def __init__(self, scheduler: str, *arguments: Any) -> None:
        super().__init__(*arguments)
        self._scheduler = scheduler

    def _compute(self, kind: str, items: Sequence[T]) -> list[Any]:
        parcels = [_Photo(item) if isinstance(item, Path) else item for item in items]
        try:
            return asyncio.run(self._spread(kind, parcels))
        except ClusterError as error:
            raise ModelUnavailableError(str(error)) from error

    async def _spread(self, kind: str, items: Sequence[object]) -> list[Any]:
        """Each worker gets a share by its threads. That of a lost one is dealt again."""
        cluster, model = Cluster(self._scheduler), self._model(kind)
        task = (model.location, model.stamp, kind)
        outputs: dict[int, Any] = {}

        async def encode(worker: str, threads: int, share: list[int]) -> None:
            with suppress(WorkerLostError):
                results = await cluster.call(worker, _encode, *task, [items[n] for n in share], threads)
                outputs.update(zip(share, results, strict=True))

        try:
            for _ in range(MAX_LOSSES):
                threads = dict(await cluster.workers())
                shares = _deal([n for n in range(len(items)) if n not in outputs], threads)
                await asyncio.gather(*(encode(worker, threads[worker], shares[worker]) for worker in shares))
                if len(outputs) == len(items):
                    return [outputs[n] for n in range(len(items))]
        finally:
            await cluster.close()
        raise ClusterError(f"Dask's workers keep dying as they encode {kind}s. See their logs, and memory.")


class _Photo(BytesIO):
    """A file's bytes, which messages call by its path."""

    def __init__(self, path: Path) -> None:
        try:
            super().__init__(path.read_bytes())
        except OSError as error:
            raise UnusableInputError(f"{path} is not a picture that can be read ({error}).") from error
        self._name = str(path)

    def __str__(self) -> str:
        return self._name


def _deal(numbers: list[int], threads: dict[str, int]) -> dict[str, list[int]]:
    seats = sorted((seat, worker) for worker, count in threads.items() for seat in range(count))
    shares: dict[str, list[int]] = {}
    for turn, number in enumerate(numbers):
        shares.setdefault(seats[turn % len(seats)][1], []).append(number)
    return shares


async def _encode(
    location: str | Path, stamp: str, kind: str, items: list[object], threads: int
) -> list[Any]:
    """Runs on a worker, whose event loop must stay free to answer the scheduler."""

    def compute() -> list[Any]:
        with _loading:
            tower = _encoders(location, stamp)._tower(kind)
        with ThreadPoolExecutor(threads) as pool:
            return list(pool.map(tower, items))

    return await asyncio.to_thread(compute)


@cache
def _encoders(location: str | Path, stamp: str) -> Encoders:
    """Kept for the life of the worker, with the models that it has loaded."""
    if Repository(location).stamp != stamp:
        raise ModelUnavailableError(f"A worker's folder {location} holds another model than this machine's.")
    return Encoders(location, location)
