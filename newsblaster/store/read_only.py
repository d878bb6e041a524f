"""Connects to a database that this user may read but not write, and leaves its folder as it is."""

import os
import shutil
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from newsblaster.errors import ArchiveError


def is_read_only(database: Path) -> bool:
    """SQLite writes beside the database too, so its folder counts."""
    return database.exists() and not all(os.access(path, os.W_OK) for path in (database, database.parent))


def is_refused_write(error: sqlite3.Error) -> bool:
    return getattr(error, "sqlite_errorname", "").startswith("SQLITE_READONLY")


@contextmanager
def readable_uri(database: Path) -> Iterator[str]:
    """Yields a URI that reads all committed changes, including those in a write-ahead log."""
    log, log_index = (database.with_name(f"{database.name}-{suffix}") for suffix in ("wal", "shm"))
    if log.exists() and log_index.exists():
        yield f"{database.absolute().as_uri()}?mode=ro"
    elif log.exists():  # SQLite must write the index in order to read the log
        with TemporaryDirectory() as scratch:
            for file in database, log:
                shutil.copyfile(file, Path(scratch, file.name))
            yield f"{Path(scratch, database.name).as_uri()}?mode=ro"
    else:  # nobody has it open, and `immutable` is the only way to read it without creating a log
        modified = database.stat().st_mtime_ns
        yield f"{database.absolute().as_uri()}?immutable=1"
        if database.stat().st_mtime_ns != modified:
            raise ArchiveError(
                f"{database} changed while it was read, so the result may be wrong. Try again."
            )
