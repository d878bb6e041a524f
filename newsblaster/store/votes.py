"""Counts each reader once for a suggestion."""

from newsblaster.store import labels
from newsblaster.store.archive import Archive


def add(archive: Archive, item: str, task: str, label: str, voter: str) -> None:
    """Stores a suggestion or adds a vote to it, unless this voter has one there."""
    with archive.transaction():
        label_id = labels.suggest(archive, item, task, label, votes=0)
        if archive.db.execute("INSERT OR IGNORE INTO votes VALUES (?, ?)", (label_id, voter)).rowcount:
            labels.suggest(archive, item, task, label)
