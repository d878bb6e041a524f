"""Runs the encoders' models as Dask tasks. The vector cache stays with the coordinator."""

import asyncio
import logging
from collections.abc import Sequence
from contextlib import suppress
from functools import cache
from pathlib import Path
from threading import Lock
from typing import Any

from crawler.errors import WorkerLostError
from newsblaster.distributed.connection import DaskConnection, DaskError
from newsblaster.guarded_encoders import InMemoryImage, blank_input, with_zero_vector
from pipeline.encoders import Encoders
from pipeline.encoders.repository import ModelRepository
from pipeline.errors import ModelUnavailableError, UnusableInputError

logger = logging.getLogger(__name__)
_loading = Lock()


class DaskEncoders(Encoders):
    def __init__(self, scheduler: str, *arguments: Any) -> None:
        super().__init__(*arguments)
        self._scheduler = scheduler

    def run_model(self, kind: str, inputs: Sequence[object]) -> list[Any]:
        async def run() -> list[Any]:
            connection = DaskConnection(self._scheduler)
            try:
                return await self._map(connection, kind, [_read_if_path(each) for each in inputs])
            finally:
                await connection.close()

        try:
            return asyncio.run(run())
        except DaskError as error:
            raise ModelUnavailableError(str(error)) from error

    async def _map(self, connection: DaskConnection, kind: str, inputs: list[object]) -> list[Any]:
        repository = self.repository(kind)
        model = (repository.location, repository.stamp, kind)
        with suppress(WorkerLostError):
            return list(await connection.map(_encode, inputs, *model))
        if len(inputs) > 1:  # Dask blames every task of a dead worker, so each input is tried alone
            return [(await self._map(connection, kind, [each]))[0] for each in inputs]
        try:  # the input is not to blame if even a blank one kills workers
            [blank] = await connection.map(_encode, [blank_input(kind)], *model)
        except WorkerLostError:
            raise DaskError(
                f"Dask's workers keep dying as they encode {kind}s. See their logs, and memory."
            ) from None
        name = inputs[0] if kind == "photo" else f"{inputs[0]!r:.80}"
        logger.warning("Set aside, as encoding it kills Dask's workers: %s", name)
        return [with_zero_vector(blank)]


def _read_if_path(value: object) -> object:
    try:
        return InMemoryImage(value.read_bytes(), str(value)) if isinstance(value, Path) else value
    except OSError as error:
        raise UnusableInputError(f"{value} is not a readable image ({error}).") from error


def _encode(value: object, location: str | Path, stamp: str, kind: str) -> Any:
    """Encodes one input on a worker."""
    from distributed import get_worker

    try:
        with _loading:
            model = _worker_encoders(location, stamp).load_model(kind)
    except (OSError, ModelUnavailableError) as error:
        raise DaskError(f"Dask's worker at {get_worker().address} failed: {error}") from error
    return model(value)


@cache
def _worker_encoders(location: str | Path, stamp: str) -> Encoders:
    """Returns encoders that keep their models loaded for the life of the worker."""
    if ModelRepository(location).stamp != stamp:
        raise ModelUnavailableError(f"The folder {location} holds another model than the coordinator's.")
    return Encoders(location, location)
