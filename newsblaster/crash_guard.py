"""Finds the inputs that crash a model natively, so that they cannot stop every run.

A file lists the inputs that a model is working on. If the process dies, the next one finds them listed, and
tries them in a sandbox first. Only an input that crashes there too is set aside, so a kill costs none.
"""

import logging
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import TypeVar

from crawler.errors import FetchError
from crawler.sandbox import SandboxPool
from pipeline.errors import ModelUnavailableError
from pipeline.files import content_key, write_atomically

T = TypeVar("T")
Trial = Callable[[Sequence[T]], None]  # runs the model on some inputs, and can be pickled

FOLDER = "in-progress"  # a folder of the archive

logger = logging.getLogger(__name__)


@contextmanager
def guard(archive: Path, kind: str, inputs: Sequence[T], trial: Trial[T], blank: T) -> Iterator[set[int]]:
    """Yields the indexes of the inputs that the block must leave out. `blank` is a harmless input."""
    record, listed = archive / FOLDER / kind, set[str]()
    with suppress(FileNotFoundError):
        listed.update(record.read_text("ascii", "replace").split())
    keys = [content_key(ascii(value).encode()) for value in inputs]
    suspects = {index: inputs[index] for index, key in enumerate(keys) if key in listed}
    culprits = _find_culprits(kind, suspects, trial, blank) if suspects else set()
    _write(record, listed | set(keys))
    try:
        yield culprits
    finally:
        _write(record, listed - set(keys) | {keys[index] for index in culprits})


def _write(record: Path, keys: set[str]) -> None:
    if keys:
        write_atomically(record, "\n".join(keys).encode())
    else:
        record.unlink(missing_ok=True)


def _find_culprits(kind: str, suspects: Mapping[int, T], trial: Trial[T], blank: T) -> set[int]:
    with closing(SandboxPool(1)) as sandbox:

        def fails(inputs: Sequence[T]) -> bool:
            with suppress(FetchError):
                sandbox.call(partial(_run_trial, trial, inputs), b"")
                return False
            return True

        def bisect(indexes: Sequence[int]) -> set[int]:
            if not fails([suspects[index] for index in indexes]):
                return set()
            half = len(indexes) // 2
            return bisect(indexes[:half]) | bisect(indexes[half:]) if half else set(indexes)

        if fails([blank]):
            raise ModelUnavailableError(f"The model for {kind}s crashes on any input. Is memory short?")
        culprits = bisect(list(suspects))
    for index in culprits:
        logger.warning("Set aside, as it crashes the model for %ss: %.200r", kind, suspects[index])
    return culprits


def _run_trial(trial: Trial[T], inputs: Sequence[T], _content: bytes) -> None:
    trial(inputs)
