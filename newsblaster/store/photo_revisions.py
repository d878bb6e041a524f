"""The searchable photos, numbered in the order of their last change."""

from collections.abc import Iterable
from typing import NamedTuple

from newsblaster.store.archive import Archive, to_json_array

SELECT = """SELECT photo, file,
        coalesce((SELECT caption FROM best_captions WHERE best_captions.photo = photos.id), '')
    FROM photo_revisions CROSS JOIN photos ON photos.id = photo"""


class PhotoRevision(NamedTuple):
    """A photo's current file and best caption."""

    photo: str
    file: str
    caption: str


def get_last_number(archive: Archive) -> int:
    return int(archive.value("SELECT coalesce(max(id), 0) FROM photo_revisions"))


def get_between(archive: Archive, after: int, up_to: int) -> dict[str, int]:
    """Returns the revision number of each photo that changed in a range, oldest first."""
    query = "SELECT photo, id FROM photo_revisions WHERE id > ? AND id <= ? ORDER BY id"
    return dict(archive.db.execute(query, (after, up_to)))


def get_latest_photos(archive: Archive, count: int) -> list[str]:
    return archive.column("SELECT photo FROM photo_revisions ORDER BY id DESC LIMIT ?", count)


def count(archive: Archive) -> int:
    return int(archive.value("SELECT count(*) FROM photo_revisions"))


def get_current(archive: Archive, photos: Iterable[str]) -> list[PhotoRevision]:
    """Returns the photos' revisions in the order given, without deleted photos and placeholders."""
    photos = list(photos)
    rows = archive.db.execute(
        f"{SELECT} WHERE photo IN (SELECT value FROM json_each(?))", (to_json_array(photos),)
    )
    found = {row["photo"]: PhotoRevision(*row) for row in rows}
    return [found[photo] for photo in photos if photo in found]
