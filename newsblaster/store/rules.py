"""The editor's word rules."""

from newsblaster.store.archive import Archive


def put(archive: Archive, task: str, word: str, label: str | None) -> None:
    """With no label, the word is struck: it never decides."""
    archive.db.execute("INSERT OR REPLACE INTO rules VALUES (?, ?, ?)", (task, word, label))


def of(archive: Archive, task: str) -> dict[str, str | None]:
    return dict(archive.db.execute("SELECT word, label FROM rules WHERE task = ? ORDER BY word", (task,)))


def rename(archive: Archive, task: str, former: str, present: str) -> None:
    archive.db.execute("UPDATE rules SET label = ? WHERE task = ? AND label = ?", (present, task, former))
