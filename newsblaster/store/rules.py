"""The editor's word rules."""

from newsblaster.store.archive import Archive


def save(archive: Archive, task: str, word: str, label: str | None) -> None:
    """With no label, the word is struck: it never decides."""
    archive.db.execute("INSERT OR REPLACE INTO rules VALUES (?, ?, ?)", (task, word, label))


def get_by_task(archive: Archive, task: str) -> dict[str, str | None]:
    return dict(archive.db.execute("SELECT word, label FROM rules WHERE task = ? ORDER BY word", (task,)))


def rename_category(archive: Archive, task: str, former: str, present: str) -> None:
    archive.db.execute("UPDATE rules SET label = ? WHERE task = ? AND label = ?", (present, task, former))
