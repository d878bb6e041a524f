"""What people have said of stories and photos."""

from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Literal

from newsblaster.store.archive import Archive, as_array, as_text
from pipeline.categorize.records import Task

Status = Literal["pending", "accepted", "rejected"]


@dataclass(frozen=True)
class Label:
    id: int
    item: str
    task: str
    label: str
    status: Status
    votes: int
    suggested: str
    decided: str | None


def suggest(archive: Archive, item: str, task: str, label: str) -> int:
    """Gives the suggestion's id. A repeat of a pending one counts as a vote for it."""
    [number] = archive.column(
        """INSERT INTO labels (item, task, label, status, suggested) VALUES (?, ?, ?, 'pending', ?)
        ON CONFLICT DO UPDATE SET votes = votes + 1 RETURNING id""",
        item,
        task,
        label,
        as_text(datetime.now(UTC)),
    )
    return int(number)


def decide(archive: Archive, number: int, status: Literal["accepted", "rejected"]) -> None:
    moment = datetime.now(UTC).isoformat(
        timespec="microseconds"
    )  # the latest decision wins, so order matters
    archive.db.execute("UPDATE labels SET status = ?, decided = ? WHERE id = ?", (status, moment, number))


def listed(archive: Archive, status: Status | None = None) -> Iterator[Label]:
    query = "SELECT * FROM labels WHERE status = coalesce(?, status) ORDER BY id"
    return (Label(**dict(row)) for row in archive.db.execute(query, (status,)))


def by_id(archive: Archive, numbers: Collection[int]) -> dict[int, Label]:
    query = "SELECT * FROM labels WHERE id IN (SELECT value FROM json_each(?))"
    return {row["id"]: Label(**dict(row)) for row in archive.db.execute(query, (as_array(numbers),))}


def rename(archive: Archive, task: str, former: str, present: str) -> None:
    query = "UPDATE OR IGNORE labels SET label = ? WHERE task = ? AND label = ?"
    archive.db.execute(query, (present, task, former))


def in_force(
    archive: Archive, tasks: Mapping[str, Task], items: Collection[str] | None = None
) -> dict[str, dict[str, str]]:
    """The editor's last word, by task and item. Accepting a photo's subcategory also accepts its category."""
    of_items = "" if items is None else "AND item IN (SELECT value FROM json_each(:items))"
    rows = archive.db.execute(
        f"SELECT item, task, label FROM labels WHERE status = 'accepted' {of_items} ORDER BY decided, id",
        {"items": as_array(items or ())},
    )
    found: dict[str, dict[str, str]] = {task: {} for task in tasks}
    for item, task, label in rows:
        while task in tasks and label in tasks[task].labels:
            found[task][item] = label
            parent = tasks[task].parent
            if parent is None or tasks[parent[0]].subject != tasks[task].subject:
                break
            task, label = parent
    return found
