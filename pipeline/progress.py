"""The callback through which long-running work reports its progress."""

from typing import Protocol


class Progress(Protocol):
    def __call__(self, activity: str, done: int, total: int) -> None: ...


def silent(activity: str, done: int, total: int) -> None:
    pass
