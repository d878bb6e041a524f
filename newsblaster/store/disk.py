"""The disk space that the archive and the site take, in allocated blocks, as `du` counts it."""

import os
import shutil
import sqlite3
from collections.abc import Collection
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime, timedelta
from pathlib import Path

from newsblaster.config import Config
from newsblaster.store import runs
from newsblaster.store.archive import DATABASE, Archive, to_timestamp
from newsblaster.store.manifest import sizes
from newsblaster.store.manifest.database import MANIFEST_FILE, publish_lock

GIGABYTE = 10**9
GROWTH_PERIOD = timedelta(days=7)
BLOCK = 512  # bytes; the unit of `st_blocks`
# The folders of the output that grow with the archive. The manifest has the sizes of what is in them.
GROWING_FOLDERS = "story", "photo", "pictures", "photos", "editions", "search", "person", "place"
STAGING = ".staging"  # in the output; not counted, since the next build deletes what a killed one has left
STAMP = "assets/stamp.txt"  # in the output; it ends with the token of the build that wrote it


@dataclass(frozen=True)
class DiskUsage:
    """Sizes in bytes. The first four add up to the total."""

    database: int
    photos: int
    site: int  # the output's growing folders, and the manifest
    other: int  # the rest of both folders, such as write-ahead logs, the photo index and the front pages
    total: int
    logs: int  # the write-ahead logs, which are part of `other`
    reusable: int  # the part of the total that SQLite will fill again before it grows
    growth_per_day: int
    free: int


def get_free_bytes(config: Config) -> int:
    """Returns the free space on the fuller of the disks that hold the archive and the site."""
    return min(shutil.disk_usage(folder).free for folder in (config.data, config.output) if folder.exists())


def is_low_on_space(config: Config) -> bool:
    return get_free_bytes(config) < config.archive.min_free_gigabytes * GIGABYTE


def get_usage(config: Config, archive: Archive, now: datetime) -> DiskUsage:
    """Measures disk usage, and estimates growth from the mean article's size and the recent daily count."""
    database, manifest = (measure(archive.folder / name) for name in (DATABASE, MANIFEST_FILE))
    photos, pages, freed_in_manifest = _measure_many(config, archive)
    logs = sum(measure(archive.folder / f"{name}-wal") for name in (DATABASE, MANIFEST_FILE))
    other = _measure_tree(archive.folder, (DATABASE, MANIFEST_FILE, "photos"))
    other += _measure_tree(config.output, (*GROWING_FOLDERS, STAGING))
    freed, site = _get_freed_bytes(archive), pages + manifest
    growing = database - freed + photos + (0 if config.site.days else site - freed_in_manifest)
    return DiskUsage(
        database,
        photos,
        site,
        other,
        database + photos + site + other,
        logs,
        freed + freed_in_manifest + logs,
        round(growing * _get_daily_share(archive, now)),
        get_free_bytes(config),
    )


def record_thumbnail_sizes(archive: Archive) -> None:
    with publish_lock(archive.folder), sizes.open_sizes(archive.folder, "rw") as manifest:
        new = sizes.get_unmeasured_thumbnails(manifest)
        sizes.save_thumbnails(manifest, [(file, _measure_thumbnails(archive, file)) for file in new])


def read_stamp(output: Path) -> tuple[str, str]:
    """Returns the digest of the settings and the token of the output's last build, or empty strings."""
    with suppress(OSError):
        digest, _, token = (output / STAMP).read_text("utf-8", "replace").partition(" ")
        return digest, token
    return "", ""


def measure(path: Path) -> int:
    """Returns the size of a file, or of a folder without its contents, or 0 if there is none."""
    with suppress(FileNotFoundError, NotADirectoryError):
        return path.stat().st_blocks * BLOCK
    return 0


def measure_in_output(output: Path, path: str) -> int:
    """Like `measure`, but a thumbnail that is a hard link into the archive counts there."""
    with suppress(FileNotFoundError):
        found = (output / path).stat()
        return 0 if found.st_nlink > 1 and path.endswith(".webp") else found.st_blocks * BLOCK
    return 0


def _measure_many(config: Config, archive: Archive) -> tuple[int, int, int]:
    """Returns the sizes of the thumbnails, of the growing folders, and of the manifest's free pages."""
    thumbnails, folders = archive.folder / "photos", [config.output / name for name in GROWING_FOLDERS]
    with suppress(sqlite3.DatabaseError), sizes.open_sizes(archive.folder) as manifest:
        if manifest.generation() == read_stamp(config.output)[1]:
            new = sizes.get_unmeasured_thumbnails(manifest)
            return (
                sizes.sum_thumbnails(manifest)
                + sum(_measure_thumbnails(archive, file) for file in new)
                + sum(map(measure, (thumbnails, *thumbnails.glob("*/")))),
                sum(measure(folder) + sizes.sum_output(manifest, folder.name) for folder in folders),
                _get_freed_bytes(manifest),
            )
    seen: set[int] = set()  # the manifest is missing, of an older release, or not this output's
    return _measure_tree(thumbnails, seen=seen), sum(_measure_tree(f, seen=seen) for f in folders), 0


def _measure_tree(root: Path, skipped: Collection[str] = (), seen: set[int] | None = None) -> int:
    """Walks a folder, but not its entries named in `skipped`. `seen` holds the inodes of hard links."""
    total, seen = measure(root), set() if seen is None else seen
    with suppress(FileNotFoundError, NotADirectoryError, PermissionError), os.scandir(root) as entries:
        for entry in entries:
            with suppress(FileNotFoundError):  # a run may be at work
                if entry.name in skipped:
                    continue
                if entry.is_dir(follow_symlinks=False):
                    total += _measure_tree(Path(entry.path), seen=seen)
                elif (found := entry.stat(follow_symlinks=False)).st_ino not in seen:
                    total += found.st_blocks * BLOCK
                    seen.update([found.st_ino] if found.st_nlink > 1 else ())
    return total


def _measure_thumbnails(archive: Archive, file: str) -> int:
    return measure(archive.thumbnail(file, "small")) + measure(archive.thumbnail(file, "large"))


def _get_freed_bytes(database: Archive) -> int:
    return int(database.value("PRAGMA freelist_count") * database.value("PRAGMA page_size"))


def _get_daily_share(archive: Archive, now: datetime) -> float:
    """Returns the share of all articles that a recent day has brought."""
    recent = archive.value(
        "SELECT count(*) FROM articles WHERE dated >= ?", to_timestamp(now - GROWTH_PERIOD)
    )
    first = runs.get_first_start(archive) or now
    days = min(GROWTH_PERIOD.days, max(0, (now - first).days) + 1)
    return float(recent / max(archive.value("SELECT count(*) FROM articles") * days, 1))
