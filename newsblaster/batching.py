"""Splits work into batches, and reports progress."""

from collections.abc import Iterator, Sequence
from typing import TypeVar

from pipeline.progress import Progress

T = TypeVar("T")


def in_batches(items: Sequence[T], size: int, activity: str, progress: Progress) -> Iterator[Sequence[T]]:
    for start in range(0, len(items), size):
        progress(activity, start, len(items))
        yield items[start : start + size]
    if items:
        progress(activity, len(items), len(items))
