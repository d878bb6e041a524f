"""The disk space of the files that are too many to measure each time: pages and thumbnails."""

import sqlite3
from collections.abc import Iterable, Iterator, Mapping
from contextlib import closing, contextmanager
from pathlib import Path

from newsblaster.store.archive import DATABASE
from newsblaster.store.manifest.database import MANIFEST_FILE, BuildManifest

STORED_THUMBNAILS = "SELECT file FROM archive.photos UNION ALL SELECT file FROM archive.trash"


@contextmanager
def open_sizes(folder: Path, mode: str = "ro") -> Iterator[BuildManifest]:
    """Opens an existing manifest as it is, with the archive attached for reading."""
    manifest, archive = ((folder / name).absolute().as_uri() for name in (MANIFEST_FILE, DATABASE))
    with closing(sqlite3.connect(f"{manifest}?mode={mode}", uri=True, isolation_level=None)) as db:
        db.execute("ATTACH ? AS archive", (f"{archive}?mode=ro",))
        yield BuildManifest(folder, db)


def save_output(manifest: BuildManifest, sizes: Mapping[str, int]) -> None:
    """Saves the sizes of files and folders in the output, by path. One that is gone has the size 0."""
    manifest.db.executemany("DELETE FROM output_sizes WHERE path = ?", ((p,) for p in sizes if not sizes[p]))
    query = "INSERT INTO output_sizes VALUES (?1, ?2) ON CONFLICT DO UPDATE SET bytes = ?2 WHERE bytes != ?2"
    manifest.db.executemany(query, (row for row in sizes.items() if row[1]))


def clear_output(manifest: BuildManifest) -> None:
    manifest.db.execute("DELETE FROM output_sizes")


def sum_output(manifest: BuildManifest, folder: str) -> int:
    """Returns the size of all that is inside one of the output's folders."""
    query = "SELECT coalesce(sum(bytes), 0) FROM output_sizes WHERE path > ?1 || '/' AND path < ?1 || '0'"
    return int(manifest.value(query, folder))


def get_unmeasured_thumbnails(manifest: BuildManifest) -> set[str]:
    query = f"SELECT file FROM ({STORED_THUMBNAILS}) WHERE file NOT IN (SELECT file FROM thumbnail_sizes)"
    return set(manifest.column(query))


def sum_thumbnails(manifest: BuildManifest) -> int:
    query = f"SELECT coalesce(sum(bytes), 0) FROM thumbnail_sizes WHERE +file IN ({STORED_THUMBNAILS})"
    return int(manifest.value(query))


def save_thumbnails(manifest: BuildManifest, sizes: Iterable[tuple[str, int]]) -> None:
    """Adds the sizes of new thumbnails, and forgets those of deleted ones."""
    with manifest.db:
        manifest.db.execute("BEGIN")
        manifest.db.executemany("INSERT OR REPLACE INTO thumbnail_sizes VALUES (?, ?)", sizes)
        manifest.db.execute(f"DELETE FROM thumbnail_sizes WHERE file NOT IN ({STORED_THUMBNAILS})")
