"""One view of the archive, which a run at work beside it does not disturb."""

from collections.abc import Iterator
from contextlib import contextmanager

from newsblaster.store.archive import Archive


@contextmanager
def snapshot(archive: Archive) -> Iterator[None]:
    with archive.db:
        archive.db.execute("BEGIN DEFERRED")
        yield


def changes_ever_noted(archive: Archive) -> int:
    """Only ever grows, unless the archive is replaced by an older copy."""
    return int(archive.value("SELECT seq FROM sqlite_sequence WHERE name = 'changes'") or 0)
