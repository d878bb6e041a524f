"""The photos that can be found, in the order of their last change."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from newsblaster.store.archive import Archive, as_array

SELECT = """SELECT photo, file, coalesce((
        SELECT iif(caption = '', alt, caption) FROM images WHERE images.photo = photos.id
        ORDER BY length(caption) DESC, length(alt) DESC, url
    ), '') FROM photo_revisions CROSS JOIN photos ON photos.id = photo"""


class Revision(NamedTuple):
    """A photo as it now is, with its fullest caption."""

    photo: str
    file: str
    caption: str


def last(archive: Archive) -> int:
    return int(archive.value("SELECT coalesce(max(id), 0) FROM photo_revisions"))


def between(archive: Archive, after: int, through: int) -> dict[str, int]:
    """Their numbers by photo, oldest first."""
    query = "SELECT photo, id FROM photo_revisions WHERE id > ? AND id <= ? ORDER BY id"
    return dict(archive.db.execute(query, (after, through)))


def latest(archive: Archive, count: int) -> list[str]:
    return archive.column("SELECT photo FROM photo_revisions ORDER BY id DESC LIMIT ?", count)


def count(archive: Archive) -> int:
    return int(archive.value("SELECT count(*) FROM photo_revisions"))


def with_phrase(archive: Archive, phrase: str, most: int) -> list[str]:
    """The latest photos with a caption that has these words in a row, in any case and with any accents."""
    quoted = '"' + " ".join(re.findall(r"\w+", phrase)) + '"'
    query = """SELECT photo FROM caption_words(?) AS found CROSS JOIN photo_revisions ON id = found.rowid
        ORDER BY found.rowid DESC LIMIT ?"""
    return archive.column(query, quoted, most)


def of(archive: Archive, photos: Iterable[str]) -> list[Revision]:
    """In the order given, less those that have gone or are placeholders."""
    photos = list(photos)
    rows = archive.db.execute(
        f"{SELECT} WHERE photo IN (SELECT value FROM json_each(?))", (as_array(photos),)
    )
    found = {row["photo"]: Revision(*row) for row in rows}
    return [found[photo] for photo in photos if photo in found]
