"""The articles and photos whose names are yet to be found. Triggers fill the queue."""

from collections.abc import Iterable
from typing import NamedTuple

from newsblaster.store import names
from newsblaster.store.archive import Archive, to_json_array
from newsblaster.store.items import article_id, subject_of
from pipeline.text import OPENING_CHARACTERS

MAX_USES = 3  # of a photo's distinct captions and credits


class Wording(NamedTuple):
    """An article's headline and opening, or one caption of a photo with its credit."""

    title: str
    text: str
    language: str
    credit: str


def get_pending(archive: Archive) -> list[str]:
    """Returns the queued items that the site can show: those with outdated names, and then the newest."""
    return archive.column(
        """SELECT item FROM (
            SELECT item, dated AS time FROM naming_queue
            CROSS JOIN articles ON id = CAST(substr(item, 2) AS INTEGER)
            WHERE item GLOB 'a*' AND withdrawn ISNULL
            UNION ALL SELECT item, (
                SELECT max(dated) FROM images CROSS JOIN articles ON id = article WHERE images.photo = item
            ) FROM naming_queue CROSS JOIN photo_revisions ON photo = item
        ) AS queued
        ORDER BY EXISTS (SELECT 1 FROM names WHERE names.item = queued.item) DESC, time DESC, item"""
    )


def get_wordings(archive: Archive, item: str) -> list[Wording]:
    """Returns the words to find an item's names in. A photo's fullest caption comes first."""
    if subject_of(item) == "article":
        query = "SELECT title, substr(text_or_summary, 1, ?), language, '' FROM articles WHERE id = ?"
        return [Wording(*row) for row in archive.db.execute(query, (OPENING_CHARACTERS, article_id(item)))]
    query = """SELECT '', substr(caption_or_alt, 1, ?), min(language), credit
        FROM images CROSS JOIN articles ON id = article WHERE photo = ? GROUP BY caption_or_alt, credit
        ORDER BY max(length(caption)) DESC, length(credit) DESC, caption_or_alt, credit LIMIT ?"""
    return [Wording(*row) for row in archive.db.execute(query, (OPENING_CHARACTERS, item, MAX_USES))]


def remove(archive: Archive, items: Iterable[str]) -> None:
    query = "DELETE FROM naming_queue WHERE item IN (SELECT value FROM json_each(?))"
    archive.db.execute(query, (to_json_array(items),))


def requeue_withdrawn(archive: Archive) -> None:
    """Deletes the names of withdrawn articles and of photos that are kept only for their labels.

    They stay in the queue, in case they come back.
    """
    query = """SELECT item FROM (
            SELECT 'a' || id AS item FROM articles WHERE withdrawn NOTNULL
            UNION SELECT item FROM labels WHERE item GLOB 'p*'
                AND NOT EXISTS (SELECT 1 FROM photo_revisions WHERE photo = item)
        ) AS gone WHERE EXISTS (SELECT 1 FROM names WHERE names.item = gone.item)"""
    with archive.transaction():
        for item in archive.column(query):
            names.save(archive, item, [])
            archive.db.execute("INSERT OR IGNORE INTO naming_queue VALUES (?)", (item,))
