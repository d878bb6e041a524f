"""The editor's decisions on labels: making them, finding them by their time, and undoing them."""

from collections.abc import Collection
from datetime import UTC, datetime, timedelta
from typing import Literal

from newsblaster.store import photos
from newsblaster.store.archive import Archive, to_json_array
from newsblaster.store.labels import Label


def decide(archive: Archive, label_id: int, status: Literal["accepted", "rejected"]) -> None:
    """Accepts or rejects a label. To reject one that was accepted is to hand it back."""
    time = datetime.now(UTC)
    if last := archive.value("SELECT max(decided) FROM labels"):  # the latest wins, whatever the clock says
        time = max(time, datetime.fromisoformat(last) + timedelta(microseconds=1))
    moment = time.isoformat(timespec="microseconds")
    query = """UPDATE labels SET status = ?1, decided = ?2,
        formerly_accepted = iif(status = 'accepted' AND ?1 = 'rejected', decided, NULL) WHERE id = ?3"""
    archive.db.execute(query, (status, moment, label_id))


def reinstate_photos(archive: Archive, items: Collection[str]) -> None:
    """Clears the placeholder mark of photos that the editor has labelled."""
    query = """UPDATE photos SET placeholder = 0 WHERE id IN (SELECT value FROM json_each(?)) AND placeholder
        AND EXISTS (SELECT 1 FROM labels WHERE item = photos.id AND status = 'accepted') RETURNING id"""
    for photo in archive.column(query, to_json_array(items)):
        photos.mark_changed(archive, photo)


def get_span(archive: Archive, label_ids: Collection[int]) -> str:
    """Returns the ISO 8601 interval that covers decisions made together, as a short name for them all."""
    query = """SELECT coalesce(min(decided) || '/' || max(decided), '') FROM labels
        WHERE id IN (SELECT value FROM json_each(?))"""
    return str(archive.value(query, to_json_array(label_ids)))


def get_stamp(archive: Archive) -> tuple[object, ...]:
    """Returns a value that changes with every decision and every undo."""
    query = "SELECT count(decided), count(formerly_accepted), max(decided) FROM labels"
    return tuple(archive.db.execute(query).fetchone())


def get_decided_in(archive: Archive, span: str) -> list[Label]:
    first, _, last = span.partition("/")
    rows = archive.db.execute(
        "SELECT * FROM labels WHERE decided BETWEEN ? AND ? ORDER BY decided", (first, last)
    )
    return [Label(**dict(row)) for row in rows]


def undo(archive: Archive, label: Label) -> None:
    """Restores what was handed back, makes a suggestion pending again, or deletes the editor's own label."""
    if label.formerly_accepted:
        query = """UPDATE labels SET status = 'accepted', decided = formerly_accepted,
            formerly_accepted = NULL WHERE id = ?"""
        archive.db.execute(query, (label.id,))
        return
    since = archive.column(
        "DELETE FROM labels WHERE item = ? AND task = ? AND label = ? AND status = 'pending' RETURNING votes",
        label.item,
        label.task,
        label.label,
    )
    if votes := label.votes + sum(since):
        query = "UPDATE labels SET status = 'pending', decided = NULL, votes = ? WHERE id = ?"
        archive.db.execute(query, (votes, label.id))
    else:
        archive.db.execute("DELETE FROM labels WHERE id = ?", (label.id,))


def get_latest(archive: Archive, tasks: Collection[str], count: int) -> list[Label]:
    query = """SELECT * FROM labels WHERE decided NOTNULL AND task IN (SELECT value FROM json_each(?))
        ORDER BY decided DESC LIMIT ?"""
    return [Label(**dict(row)) for row in archive.db.execute(query, (to_json_array(tasks), count))]
