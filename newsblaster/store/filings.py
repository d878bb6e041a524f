"""What the models predict, and the labels that are in force once the editor's are laid over that."""

import json
from collections.abc import Collection, Mapping

from newsblaster.store import changes, labels, stories
from newsblaster.store.archive import Archive
from pipeline.categorize.records import Prediction, Task

Filing = tuple[str, float, str, bool]  # label, confidence, evidence, accepted

NOTICEABLE = 0.03  # a change of confidence


def save_predictions(archive: Archive, task: Task, predictions: Mapping[str, Prediction]) -> None:
    rows = (
        (item, task.id, found.label, round(found.confidence, 2), json.dumps(found.evidence))
        for item, found in predictions.items()
    )
    archive.db.executemany("INSERT OR REPLACE INTO predictions VALUES (?, ?, ?, ?, ?)", rows)


def drop_task(archive: Archive, task: str) -> None:
    """Forgets what was derived for a task that has left the config. People's labels stay."""
    with archive.transaction():
        changes.note(
            archive, "photo", archive.column("DELETE FROM filings WHERE task = ? RETURNING item", task)
        )
        archive.db.execute("DELETE FROM predictions WHERE task = ?", (task,))
        archive.db.execute("UPDATE models SET in_use = 0 WHERE task = ?", (task,))


def rename(archive: Archive, task: str, former: str, present: str) -> None:
    for table in "predictions", "filings":
        query = f"UPDATE {table} SET label = ? WHERE task = ? AND label = ?"
        archive.db.execute(query, (present, task, former))


def refile(archive: Archive, tasks: Mapping[str, Task], items: Collection[str]) -> None:
    """Derives the items' labels anew, and notes those that changed."""
    story_ids = [item for item in items if item.isdigit()]
    photo_ids = {item for item in items if not item.isdigit()}
    if any(task.parent and tasks[task.parent[0]].subject == "story" for task in tasks.values()):
        photo_ids.update(stories.photos_of(archive, story_ids))
    accepted = labels.in_force(archive, tasks, [*story_ids, *photo_ids])
    query = "SELECT task, label, confidence, evidence, accepted FROM filings WHERE item = ?"
    for item in *story_ids, *photo_ids:
        filings = _derive(archive, tasks, item, accepted)
        if _differ(filings, {task: tuple(filing) for task, *filing in archive.db.execute(query, (item,))}):
            archive.db.execute("DELETE FROM filings WHERE item = ?", (item,))
            rows = ((item, task, *filing) for task, filing in filings.items())
            archive.db.executemany("INSERT INTO filings VALUES (?, ?, ?, ?, ?, ?)", rows)
            changes.note(archive, "story" if item.isdigit() else "photo", [item])


def _differ(new: Mapping[str, Filing], old: Mapping[str, Filing]) -> bool:
    """Retraining nudges every confidence, which is no reason to publish every page again."""
    return new.keys() != old.keys() or any(
        (label, evidence, accepted) != (old[task][0], *old[task][2:])
        or abs(confidence - old[task][1]) >= NOTICEABLE
        for task, (label, confidence, evidence, accepted) in new.items()
    )


def _derive(
    archive: Archive, tasks: Mapping[str, Task], item: str, accepted: Mapping[str, Mapping[str, str]]
) -> dict[str, Filing]:
    query = "SELECT task, label, confidence, evidence, 0 FROM predictions WHERE item = ?"
    predicted = {task: tuple(filing) for task, *filing in archive.db.execute(query, (item,))}
    filings: dict[str, Filing] = {}

    def applies(parent: str, category: str, is_accepted: bool) -> bool:
        if tasks[parent].subject == "story":  # the editor's word on a photo holds wherever its story goes
            return is_accepted or _in_a_story_filed_as(archive, item, parent, category)
        return parent in filings and filings[parent][0] == category

    for task in tasks.values():
        label = accepted[task.id].get(item)
        filing = (label, 1.0, "[]", True) if label else predicted.get(task.id)
        if (
            filing
            and filing[0] in task.labels
            and (task.parent is None or applies(*task.parent, bool(label)))
        ):
            filings[task.id] = filing
    return filings


def _in_a_story_filed_as(archive: Archive, photo: str, task: str, label: str) -> bool:
    return bool(
        archive.value(
            """SELECT 1 FROM images JOIN articles ON articles.id = article
            CROSS JOIN filings ON item = CAST(story AS TEXT) WHERE photo = ? AND task = ? AND label = ?""",
            photo,
            task,
            label,
        )
    )
