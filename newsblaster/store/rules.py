"""The editor's word rules."""

from newsblaster.store.archive import Archive


def save(archive: Archive, task: str, word: str, label: str | None) -> None:
    """Stores a rule. With no label, it stops the word from ever deciding a category."""
    archive.db.execute("INSERT OR REPLACE INTO rules VALUES (?, ?, ?)", (task, word, label))


def get_by_task(archive: Archive, task: str) -> dict[str, str | None]:
    return dict(archive.db.execute("SELECT word, label FROM rules WHERE task = ? ORDER BY word", (task,)))


def rename_category(archive: Archive, task: str, old_id: str, new_id: str) -> None:
    archive.db.execute("UPDATE rules SET label = ? WHERE task = ? AND label = ?", (new_id, task, old_id))
