"""Stores photos. All the duplicates of an image share one photo."""

from collections.abc import Collection, Iterable
from datetime import datetime, timedelta
from typing import NamedTuple

from filelock import FileLock

from crawler.records import Thumbnails
from newsblaster.store import changes, classification_queue, vectors
from newsblaster.store.archive import IS_CLASSIFIED, Archive, to_json_array, to_timestamp
from pipeline.files import content_key, write_atomically

ID_DIGITS = 15  # as many as fit SQLite's integers
DAMAGED_FOLDER = "damaged"  # a folder of the archive
MAX_DUPLICATE_CANDIDATES = 20
GOOD_WIDTH = 800
MIN_WIDTH_GAIN = 1.5

# A placeholder is a photo that one outlet uses in this many stories within this span.
PLACEHOLDER_SPAN = timedelta(days=7)
MIN_UNCAPTIONED_REPEATS = 4
MIN_CAPTIONED_REPEATS = 10


def get_duplicate_candidates(archive: Archive, keys: Iterable[int]) -> list[tuple[str, bytes]]:
    """Returns the ids and fingerprints of the photos that share the most keys."""
    rows = archive.db.execute(
        f"""WITH found AS (
            SELECT printf('p%0{ID_DIGITS}x', photo) AS id, count(*) AS shared FROM photo_keys
            WHERE key IN (SELECT value FROM json_each(?)) GROUP BY photo ORDER BY shared DESC LIMIT ?
        )
        SELECT id, coalesce(photos.fingerprint, banned_photos.fingerprint)
        FROM found LEFT JOIN photos USING (id) LEFT JOIN banned_photos USING (id) ORDER BY shared DESC""",
        (to_json_array(keys), MAX_DUPLICATE_CANDIDATES),
    )
    return [(photo, fingerprint) for photo, fingerprint in rows]


def make_id(thumbnails: Thumbnails) -> str:
    """Returns a photo's id. Its letter sets it apart from a story's, and keeps it text in a spreadsheet."""
    return f"p{thumbnails.digest[:ID_DIGITS]}"


def id_to_number(photo: str) -> int:
    return int(photo[1:], 16)


def is_banned(archive: Archive, photo: str) -> bool:
    return bool(archive.value("SELECT 1 FROM banned_photos WHERE id = ?", photo))


def exists(archive: Archive, photo: str) -> bool:
    return bool(archive.value("SELECT 1 FROM photos WHERE id = ?", photo))


def add(
    archive: Archive, thumbnails: Thumbnails, keys: Iterable[int], fingerprint: bytes, now: datetime
) -> str:
    photo = make_id(thumbnails)
    archive.db.execute(
        "INSERT INTO photos (id, file, width, height, first_seen, fingerprint) VALUES (?, ?, ?, ?, ?, ?)",
        (
            photo,
            _write(archive, thumbnails),
            thumbnails.width,
            thumbnails.height,
            to_timestamp(now),
            fingerprint,
        ),
    )
    rows = ((key, id_to_number(photo)) for key in keys)
    archive.db.executemany("INSERT OR IGNORE INTO photo_keys VALUES (?, ?)", rows)
    return photo


def keep_if_better(archive: Archive, photo: str, duplicate: Thumbnails) -> None:
    width, file = archive.db.execute("SELECT width, file FROM photos WHERE id = ?", (photo,)).fetchone()
    query = "SELECT 1 FROM annotations WHERE photo = ?1 UNION ALL SELECT 1 FROM predictions WHERE item = ?1"
    if archive.value(query, photo):
        is_better = width < GOOD_WIDTH and duplicate.width >= MIN_WIDTH_GAIN * width  # worth encoding anew
    else:
        is_better = (duplicate.width, content_key(duplicate.small)) > (
            width,
            file,
        )  # independent of arrival order
    if is_better:
        discard_files(archive, [file])
        archive.db.execute(
            "UPDATE photos SET file = ?, width = ?, height = ? WHERE id = ?",
            (_write(archive, duplicate), duplicate.width, duplicate.height, photo),
        )


def attach(archive: Archive, url: str, photo: str) -> None:
    archive.db.execute("UPDATE images SET photo = ?, skipped = NULL WHERE url = ?", (photo, url))
    mark_changed(archive, photo)


def mark_changed(archive: Archive, photo: str) -> None:
    """Queues a photo to be classified and published again, and its stories to be published again."""
    classification_queue.add(archive, photo)
    changes.add(archive, "photo", [photo])
    stories = archive.column(
        """SELECT DISTINCT story FROM images JOIN articles ON articles.id = article
        JOIN photos ON photos.id = photo WHERE photo = ? AND story IS NOT NULL AND NOT placeholder""",
        photo,
    )
    changes.add(archive, "story", stories)


def mark_placeholders(archive: Archive, now: datetime) -> int:
    """Marks the unlabelled photos that an outlet repeats across stories, and returns their number."""
    with archive.transaction():
        found = archive.column(
            """SELECT DISTINCT photo FROM articles CROSS JOIN appearances AS shown ON article = articles.id
            WHERE dated >= ? AND photo NOT IN (SELECT item FROM labels WHERE status = 'accepted')
            GROUP BY photo, outlet
            HAVING count(DISTINCT story) >= ? OR count(DISTINCT story) >= ?
                AND NOT EXISTS (SELECT 1 FROM images WHERE photo = shown.photo AND caption != '')""",
            to_timestamp(now - PLACEHOLDER_SPAN),
            MIN_CAPTIONED_REPEATS,
            MIN_UNCAPTIONED_REPEATS,
        )
        for photo in found:
            mark_changed(archive, photo)
            archive.db.execute("UPDATE photos SET placeholder = 1 WHERE id = ?", (photo,))
            archive.db.execute("DELETE FROM effective_labels WHERE item = ?", (photo,))
    return len(found)


def discard_files(archive: Archive, files: Collection[str]) -> None:
    vectors.delete(archive, files)
    archive.db.executemany("INSERT OR IGNORE INTO trash VALUES (?)", ((file,) for file in files))


def deletion_lock(archive: Archive) -> FileLock:
    """Returns the lock that must be held to delete a thumbnail."""
    return FileLock(archive.folder / "photos.lock")


def empty_trash(archive: Archive) -> None:
    if not archive.value("SELECT 1 FROM trash"):
        return
    with deletion_lock(archive):
        for file in archive.column("SELECT file FROM trash EXCEPT SELECT file FROM photos"):
            small = archive.thumbnail(file, "small")
            for path in small, archive.thumbnail(file, "large"), archive.folder / DAMAGED_FOLDER / small.name:
                path.unlink(missing_ok=True)
    archive.db.execute("DELETE FROM trash")


def _write(archive: Archive, thumbnails: Thumbnails) -> str:
    file = content_key(thumbnails.small)
    write_atomically(archive.thumbnail(file, "large"), thumbnails.large)
    write_atomically(archive.thumbnail(file, "small"), thumbnails.small)
    return file


def get_file(archive: Archive, photo: str) -> str | None:
    file: str | None = archive.value("SELECT file FROM photos WHERE id = ?", photo)
    return file


class StoredPhoto(NamedTuple):
    id: str
    file: str
    width: int
    height: int


def get_publishable(archive: Archive, photo: str) -> StoredPhoto | None:
    query = f"""SELECT id, file, width, height FROM photos
        WHERE id = ? AND NOT placeholder AND {IS_CLASSIFIED.format("id")}"""
    row = archive.db.execute(query, (photo,)).fetchone()
    return StoredPhoto(*row) if row else None
