"""The labels that readers suggest and the editor decides on."""

from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any, Literal

from newsblaster.store.archive import Archive, to_json_array, to_timestamp
from newsblaster.store.items import subject_of
from pipeline.classify.records import Task

Status = Literal["pending", "accepted", "rejected"]


@dataclass(frozen=True)
class Label:
    id: int
    item: str
    task: str
    label: str
    status: Status
    votes: int  # from readers; the editor's own label has none
    suggested: str
    decided: str | None
    formerly_accepted: str | None  # set on a label that was handed back to the model


def suggest(archive: Archive, item: str, task: str, label: str, votes: int = 1) -> int:
    """Stores a suggestion and returns its id. A repeat of a pending one adds to its votes."""
    [label_id] = archive.column(
        """INSERT INTO labels (item, task, label, votes, status, suggested) VALUES (?, ?, ?, ?, 'pending', ?)
        ON CONFLICT DO UPDATE SET votes = votes + excluded.votes RETURNING id""",
        item,
        task,
        label,
        votes,
        to_timestamp(datetime.now(UTC)),
    )
    return int(label_id)


def get_all(archive: Archive, status: Status | None = None) -> Iterator[Label]:
    query = "SELECT * FROM labels WHERE status = coalesce(?, status) ORDER BY id"
    return (Label(**dict(row)) for row in archive.db.execute(query, (status,)))


def get_by_ids(archive: Archive, label_ids: Collection[int]) -> dict[int, Label]:
    query = "SELECT * FROM labels WHERE id IN (SELECT value FROM json_each(?))"
    return {row["id"]: Label(**dict(row)) for row in archive.db.execute(query, (to_json_array(label_ids),))}


def get_accepted_of(archive: Archive, item: str) -> list[Label]:
    """Returns an item's accepted labels, the earliest first, including those that later ones override."""
    query = "SELECT * FROM labels WHERE item = ? AND status = 'accepted' ORDER BY decided, id"
    return [Label(**dict(row)) for row in archive.db.execute(query, (item,))]


def get_ever_accepted_of(archive: Archive, item: str) -> list[Label]:
    """Returns an item's accepted labels, and those that have been handed back."""
    query = "SELECT * FROM labels WHERE item = ? AND (status = 'accepted' OR formerly_accepted NOTNULL)"
    return [Label(**dict(row)) for row in archive.db.execute(query, (item,))]


def rename_category(archive: Archive, task: str, old_id: str, new_id: str) -> None:
    _update_or_merge(archive, {"task": task, "label": old_id}, "label", new_id)


def move_to_item(archive: Archive, old_id: str, new_id: str) -> None:
    _update_or_merge(archive, {"item": old_id}, "item", new_id)


def move_pending(archive: Archive, task: str, old_id: str, new_id: str) -> None:
    _update_or_merge(archive, {"item": old_id, "task": task, "status": "pending"}, "item", new_id)


def _update_or_merge(archive: Archive, where: Mapping[str, str], column: str, value: str) -> None:
    """Sets a column of the matching labels, merging any that then repeat a pending suggestion."""
    condition = " AND ".join(f"{name} = :{name}" for name in where)
    query = f"UPDATE OR IGNORE labels SET {column} = :value WHERE {condition}"
    archive.db.execute(query, {**where, "value": value})
    query = f"DELETE FROM labels WHERE {condition} RETURNING item, task, label, votes"
    for row in archive.db.execute(query, where).fetchall():
        repeat: dict[str, Any] = dict(row) | {column: value}
        suggest(archive, **repeat)


def get_accepted(
    archive: Archive, tasks: Mapping[str, Task], items: Collection[str] | None = None
) -> dict[str, dict[str, str]]:
    """Returns the latest accepted label by task and item.

    A subcategory also accepts its category, and lapses when the item is given another category.
    """
    of_items = "" if items is None else "AND item IN (SELECT value FROM json_each(:items))"
    rows = archive.db.execute(
        f"SELECT item, task, label FROM labels WHERE status = 'accepted' {of_items} ORDER BY decided, id",
        {"items": to_json_array(items or ())},
    )
    found: dict[str, dict[str, str]] = {task: {} for task in tasks}
    for item, *task_and_label in rows:
        for task, label in implied_labels(tasks, *task_and_label):
            if subject_of(item) == tasks[task].subject:
                if (former := found[task].get(item, label)) != label:
                    for subtask in get_subtasks(tasks, task, former):
                        found[subtask].pop(item, None)
                found[task][item] = label
    return found


def get_subtasks(tasks: Mapping[str, Task], task: str, label: str) -> list[str]:
    """Returns the tasks under a category, at any depth."""
    return [
        other.id
        for other in tasks.values()
        if other.parent and (task, label) in implied_labels(tasks, *other.parent)
    ]


def implied_labels(tasks: Mapping[str, Task], task: str, label: str) -> Iterator[tuple[str, str]]:
    """Yields a (task, label) and then its parent categories, if the config still has them."""
    if task in tasks and label in tasks[task].labels:
        yield task, label
        if (parent := tasks[task].parent) and tasks[parent[0]].subject == tasks[task].subject:
            yield from implied_labels(tasks, *parent)


def get_pending_ids(archive: Archive) -> list[int]:
    return archive.column("SELECT id FROM labels WHERE status = 'pending'")


def get_pending(archive: Archive, offset: int, count: int) -> list[Label]:
    """Returns pending suggestions, grouped by item, the most voted first."""
    query = """SELECT * FROM labels WHERE status = 'pending'
        WINDOW same_item AS (PARTITION BY item)
        ORDER BY max(votes) OVER same_item DESC, min(id) OVER same_item, task, votes DESC, id
        LIMIT ? OFFSET ?"""
    return [Label(**dict(row)) for row in archive.db.execute(query, (count, offset))]
