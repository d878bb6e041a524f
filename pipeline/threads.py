"""Spreads work over the cores. Threads suffice, as ONNX Runtime and NumPy release the interpreter's lock."""

from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

T = TypeVar("T")


def map_on_cores(function: Callable[..., T], *arguments: Iterable[object]) -> list[T]:
    from joblib import cpu_count  # which knows a container's CPU quota, but is slow to import

    with ThreadPoolExecutor(cpu_count()) as pool:
        return list(pool.map(function, *arguments))
