"""Moves what people said in a photo task to the task's new id."""

from newsblaster.store.archive import Archive
from newsblaster.store.items import subject_of


def has_classified_photos(archive: Archive, task: str) -> bool:
    """Returns whether a task is for photos. One of its effective labels tells, as all have one subject."""
    item = archive.value("SELECT item FROM effective_labels WHERE task = ?", task)
    return item is not None and subject_of(item) == "photo"


def rename_photo_task(archive: Archive, old_id: str, new_id: str) -> None:
    query = "UPDATE OR IGNORE labels SET task = ? WHERE task = ? AND item GLOB 'p*'"
    archive.db.execute(query, (new_id, old_id))
    archive.db.execute("UPDATE OR IGNORE rules SET task = ? WHERE task = ?", (new_id, old_id))
