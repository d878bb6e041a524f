"""The items that the models have yet to see as they now are."""

from collections.abc import Iterable

from newsblaster.store.archive import Archive
from newsblaster.store.items import subject_of

REQUEUE_LIMIT = 5000  # the items that a retrained model looks at again
NEWEST_FIRST = {
    "story": "SELECT id FROM stories WHERE merged_into IS NULL ORDER BY id DESC",
    "photo": "SELECT id FROM photos WHERE NOT placeholder ORDER BY rowid DESC",
}


def add(archive: Archive, item: object) -> None:
    archive.db.execute("INSERT OR IGNORE INTO classification_queue VALUES (?)", (item,))


def requeue(archive: Archive, subject: str, *, everything: bool = False) -> None:
    query = f"INSERT OR IGNORE INTO classification_queue {NEWEST_FIRST[subject]} LIMIT ?"
    archive.db.execute(query, (-1 if everything else REQUEUE_LIMIT,))


def get_pending(archive: Archive, subject: str) -> list[str]:
    return [
        item
        for item in archive.column("SELECT item FROM classification_queue")
        if subject_of(item) == subject
    ]


def remove(archive: Archive, items: Iterable[str]) -> None:
    archive.db.executemany("DELETE FROM classification_queue WHERE item = ?", ((item,) for item in items))
