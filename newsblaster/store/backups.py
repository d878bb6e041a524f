"""Copies an archive while it is in use."""

import shutil
from contextlib import closing, nullcontext, suppress
from pathlib import Path

from newsblaster.store.archive import Archive, connect
from newsblaster.store.photos import deletion_lock
from pipeline.progress import Progress


def copy_archive(archive: Archive, folder: Path, progress: Progress) -> None:
    """Copies a snapshot of the database, and then the thumbnails that it names, which never change."""
    folder.mkdir(parents=True)
    with nullcontext() if archive.is_read_only else deletion_lock(archive), closing(connect(folder)) as db:
        archive.db.backup(db)
        db.execute("PRAGMA journal_mode = WAL")  # which the temporary copy of a read-only archive lacks
        copy = Archive(folder, db)
        files = copy.column("SELECT file FROM photos")
        for done, file in enumerate(files, 1):
            for size in "small", "large":
                copy.thumbnail(file, size).parent.mkdir(parents=True, exist_ok=True)
                with suppress(FileNotFoundError):  # the thumbnail is missing from the original too
                    shutil.copy2(archive.thumbnail(file, size), copy.thumbnail(file, size))
            progress("Copying photos", done, len(files))
