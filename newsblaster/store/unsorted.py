"""The items that the models have yet to see as they now are."""

from collections.abc import Iterable

from newsblaster.store.archive import Archive

LATELY = 5000  # the items that a retrained model looks at again
NEWEST_FIRST = {
    "story": "SELECT id FROM stories WHERE merged_into IS NULL ORDER BY id DESC",
    "photo": "SELECT id FROM photos WHERE NOT placeholder ORDER BY rowid DESC",
}


def add(archive: Archive, item: object) -> None:
    archive.db.execute("INSERT OR IGNORE INTO unsorted VALUES (?)", (item,))


def add_again(archive: Archive, subject: str, *, everything: bool = False) -> None:
    query = f"INSERT OR IGNORE INTO unsorted {NEWEST_FIRST[subject]} LIMIT ?"
    archive.db.execute(query, (-1 if everything else LATELY,))


def of(archive: Archive, subject: str) -> list[str]:
    return archive.column("SELECT item FROM unsorted WHERE (item GLOB 'p*') = ?", subject == "photo")


def remove(archive: Archive, items: Iterable[str]) -> None:
    archive.db.executemany("DELETE FROM unsorted WHERE item = ?", ((item,) for item in items))
