"""Splits work into batches, reports progress, and spreads batches over processes."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any, TypeVar

from pipeline.progress import Progress

T = TypeVar("T")

MAX_PROCESSES = 4  # of up to 250 MB each


def in_batches(items: Sequence[T], size: int, activity: str, progress: Progress) -> Iterator[Sequence[T]]:
    for start in range(0, len(items), size):
        progress(activity, start, len(items))
        yield items[start : start + size]
    if items:
        progress(activity, len(items), len(items))


def map_in_processes(function: Callable[..., T], jobs: Sequence[tuple[Any, ...]]) -> Iterator[T]:
    """Yields the result of each job's arguments, in order. With one job or one core it starts no process."""
    from joblib import Parallel, cpu_count, delayed  # which is slow to import

    pool = Parallel(min(cpu_count(), MAX_PROCESSES, len(jobs) or 1), return_as="generator", batch_size=1)
    yield from pool(delayed(function)(*arguments) for arguments in jobs)
