"""The models' predictions, and the effective labels: predictions overridden by the editor's labels."""

import json
from collections.abc import Collection, Mapping
from typing import NamedTuple

from newsblaster.store import changes, labels, photo_appearances
from newsblaster.store.archive import Archive, to_json_array
from newsblaster.store.classification_queue import MAX_REQUEUED, NEWEST_FIRST
from newsblaster.store.genres import NEWS
from newsblaster.store.items import article_id, subject_of
from pipeline.classify.records import Prediction, Task

_LabelRow = tuple[str, float, str, bool]  # label, confidence, evidence, accepted

MIN_CONFIDENCE_CHANGE = 0.03  # a smaller change is not stored


def save_predictions(archive: Archive, task: Task, predictions: Mapping[str, Prediction]) -> None:
    rows = (
        (item, task.id, found.label, round(found.confidence, 2), json.dumps(found.evidence))
        for item, found in predictions.items()
    )
    archive.db.executemany("INSERT OR REPLACE INTO predictions VALUES (?, ?, ?, ?, ?)", rows)


def delete_task(archive: Archive, task: str) -> None:
    """Deletes what was derived for a task that has left the config. People's labels stay."""
    with archive.transaction():
        for item in archive.column("DELETE FROM effective_labels WHERE task = ? RETURNING item", task):
            _log_change(archive, item)
        archive.db.execute("DELETE FROM predictions WHERE task = ?", (task,))
        archive.db.execute("UPDATE models SET in_use = 0 WHERE task = ?", (task,))


def rename_category(archive: Archive, task: str, old_id: str, new_id: str) -> None:
    for table in "predictions", "effective_labels":
        query = f"UPDATE {table} SET label = ? WHERE task = ? AND label = ?"
        archive.db.execute(query, (new_id, task, old_id))


def reclassify(archive: Archive, tasks: Mapping[str, Task], items: Collection[str]) -> set[int]:
    """Recomputes the items' effective labels, and logs the items whose labels changed.

    Returns the stories whose summaries are outdated, because the genre of one of their articles changed.
    """
    article_ids = [item for item in items if subject_of(item) == "article"]
    story_ids = [item for item in items if subject_of(item) == "story"]
    photo_ids = {item for item in items if subject_of(item) == "photo"}
    if any(task.parent and tasks[task.parent[0]].subject == "story" for task in tasks.values()):
        photo_ids.update(photo_appearances.get_photo_ids(archive, story_ids))
    accepted = labels.get_accepted(archive, tasks, [*article_ids, *story_ids, *photo_ids])
    query = "SELECT task, label, confidence, evidence, accepted FROM effective_labels WHERE item = ?"
    outdated = set()
    for item in *article_ids, *story_ids, *photo_ids:
        derived = _derive(archive, tasks, item, accepted)
        former = {task: tuple(row) for task, *row in archive.db.execute(query, (item,))}
        if _differ(derived, former):
            archive.db.execute("DELETE FROM effective_labels WHERE item = ?", (item,))
            rows = ((item, task, *row) for task, row in derived.items())
            archive.db.executemany("INSERT INTO effective_labels VALUES (?, ?, ?, ?, ?, ?)", rows)
            story = _log_change(archive, item)
            if story and any(row[0] != NEWS for row in (*derived.values(), *former.values())):
                outdated.add(story)
    return outdated


def _log_change(archive: Archive, item: str) -> int | None:
    """Logs a change to the page that shows an item. For an article that is its story, which is returned."""
    if (subject := subject_of(item)) != "article":
        changes.add(archive, subject, [item])
        return None
    story: int | None = archive.value("SELECT story FROM articles WHERE id = ?", article_id(item))
    changes.add(archive, "story", [story] if story else [])
    return story


def _differ(new: Mapping[str, _LabelRow], old: Mapping[str, _LabelRow]) -> bool:
    """Compares labels, ignoring the small shifts in confidence that would republish every page."""
    return new.keys() != old.keys() or any(
        (label, evidence, accepted) != (old[task][0], *old[task][2:])
        or abs(confidence - old[task][1]) >= MIN_CONFIDENCE_CHANGE
        for task, (label, confidence, evidence, accepted) in new.items()
    )


def _derive(
    archive: Archive, tasks: Mapping[str, Task], item: str, accepted: Mapping[str, Mapping[str, str]]
) -> dict[str, _LabelRow]:
    query = "SELECT task, label, confidence, evidence, 0 FROM predictions WHERE item = ?"
    predicted = {task: tuple(row) for task, *row in archive.db.execute(query, (item,))}
    derived: dict[str, _LabelRow] = {}

    def applies(parent: str, category: str, is_accepted: bool) -> bool:
        if tasks[parent].subject == "story":  # an accepted label holds whatever the story's section
            return is_accepted or _is_in_story_labelled(archive, item, parent, category)
        return parent in derived and derived[parent][0] == category

    for task in tasks.values():
        label = accepted[task.id].get(item)
        row = (label, 1.0, "[]", True) if label else predicted.get(task.id)
        if row and row[0] in task.labels and (task.parent is None or applies(*task.parent, bool(label))):
            derived[task.id] = row
    return derived


def _is_in_story_labelled(archive: Archive, photo: str, task: str, label: str) -> bool:
    return bool(
        archive.value(
            """SELECT 1 FROM images JOIN articles ON articles.id = article
            CROSS JOIN effective_labels ON item = CAST(story AS TEXT)
            WHERE photo = ? AND task = ? AND label = ?""",
            photo,
            task,
            label,
        )
    )


class EffectiveLabel(NamedTuple):
    label: str
    confidence: float
    evidence: list[str]
    accepted: bool


def get_by_task(archive: Archive, item: int | str) -> dict[str, EffectiveLabel]:
    """Returns an item's effective label for each task."""
    query = "SELECT task, label, confidence, evidence, accepted FROM effective_labels WHERE item = ?"
    return {
        task: EffectiveLabel(label, confidence, json.loads(evidence), bool(accepted))
        for task, label, confidence, evidence, accepted in archive.db.execute(query, (str(item),))
    }


class ItemLabel(NamedTuple):
    confidence: float
    item: str
    label: str
    accepted: bool


class LabelCount(NamedTuple):
    label: str
    confidence: float
    items: int


ITEM_IS_SHOWN = {
    "story": "SELECT 1 FROM summarized_stories WHERE id = CAST(item AS INTEGER)",
    "article": "SELECT 1 FROM articles WHERE id = CAST(substr(item, 2) AS INTEGER) AND story NOTNULL",
    "photo": "SELECT 1 FROM photo_revisions WHERE photo = item",
}


def get(archive: Archive, item: str, task: str) -> ItemLabel | None:
    query = "SELECT confidence, item, label, accepted FROM effective_labels WHERE item = ? AND task = ?"
    row = archive.db.execute(query, (item, task)).fetchone()
    return ItemLabel(*row) if row else None


def get_least_confident(
    archive: Archive, task: Task, start: tuple[float, str], count: int
) -> list[ItemLabel]:
    """Returns the least confident predictions, from the (confidence, item) position `start` onward.

    Each label is queried separately, because the index is ordered by label and then by confidence.
    """
    query = f"""SELECT confidence, item, label, accepted FROM effective_labels
        WHERE task = ? AND label = ? AND (confidence, item) >= (?, ?) AND NOT accepted
            AND EXISTS ({ITEM_IS_SHOWN[task.subject]})
        ORDER BY confidence, item LIMIT ?"""
    rows = (
        row for label in task.labels for row in archive.db.execute(query, (task.id, label, *start, count))
    )
    return sorted(ItemLabel(*row) for row in rows)[:count]


def get_latest_predicted(archive: Archive, task: Task, count: int) -> dict[str, str]:
    """Returns the labels of the newest items that are shown and that the editor has not labelled."""
    query = f"""SELECT item, label FROM ({NEWEST_FIRST[task.subject]} LIMIT ?) AS newest
        CROSS JOIN effective_labels ON item = CAST(newest.id AS TEXT)
        WHERE task = ? AND NOT accepted AND EXISTS ({ITEM_IS_SHOWN[task.subject]}) LIMIT ?"""
    return dict(archive.db.execute(query, (MAX_REQUEUED, task.id, count)))


def count_by_confidence(archive: Archive, task: Task) -> list[LabelCount]:
    query = (
        "SELECT label, confidence, count(*) FROM effective_labels WHERE task = ? GROUP BY label, confidence"
    )
    return [LabelCount(*row) for row in archive.db.execute(query, (task.id,))]


def count_accepted(archive: Archive, task: Task) -> int:
    query = """SELECT count(*) FROM effective_labels
        WHERE task = ? AND label IN (SELECT value FROM json_each(?)) AND confidence = 1 AND accepted"""
    return int(archive.value(query, task.id, to_json_array(task.labels)))
