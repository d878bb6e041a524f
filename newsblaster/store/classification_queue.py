"""The items that are new or changed, and wait to be classified."""

from collections.abc import Iterable

from newsblaster.store.archive import Archive
from newsblaster.store.items import subject_of

MAX_REQUEUED = 5000  # the newest items, which a retrained model classifies again
NEWEST_FIRST = {
    "story": "SELECT id FROM stories WHERE merged_into IS NULL ORDER BY id DESC",
    "article": "SELECT 'a' || id AS id FROM articles ORDER BY articles.id DESC",
    "photo": "SELECT id FROM photos WHERE NOT placeholder ORDER BY rowid DESC",
}


def add(archive: Archive, item: object) -> None:
    archive.db.execute("INSERT OR IGNORE INTO classification_queue VALUES (?)", (item,))


def requeue(archive: Archive, subject: str, *, everything: bool = False) -> None:
    query = f"INSERT OR IGNORE INTO classification_queue {NEWEST_FIRST[subject]} LIMIT ?"
    archive.db.execute(query, (-1 if everything else MAX_REQUEUED,))


def get_pending(archive: Archive, subject: str) -> list[str]:
    return [
        item
        for item in archive.column("SELECT item FROM classification_queue")
        if subject_of(item) == subject
    ]


def remove(archive: Archive, items: Iterable[str]) -> None:
    archive.db.executemany("DELETE FROM classification_queue WHERE item = ?", ((item,) for item in items))
