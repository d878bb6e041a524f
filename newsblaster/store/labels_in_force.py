"""The editor's labels that count today: those that no later decision has overridden."""

from collections.abc import Collection, Mapping
from typing import NamedTuple

from newsblaster.store import keywords, labels, names, regrouping
from newsblaster.store.archive import Archive, to_json_array
from newsblaster.store.items import subject_of
from pipeline.classify.records import Task

LISTED = "IN (SELECT value FROM json_each(?))"
WORDS_QUERIES = {
    "story": """SELECT value, title FROM json_each(?)
        CROSS JOIN stories ON stories.id = CAST(value AS INTEGER)
        CROSS JOIN summarized_stories ON summarized_stories.id = coalesce(merged_into, stories.id)""",
    "article": """SELECT value, title FROM json_each(?)
        CROSS JOIN articles ON articles.id = CAST(substr(value, 2) AS INTEGER)""",
    "photo": f"SELECT photo, caption FROM best_captions WHERE photo {LISTED}",
}


class LabelInForce(NamedTuple):
    item: str
    task: str
    label: str
    decided: str
    votes: int  # of the readers who suggested it


def get_all(archive: Archive, tasks: Mapping[str, Task]) -> list[LabelInForce]:
    """Returns the categories, by task, and then the corrections to keywords, names and stories."""
    current = (
        *_get_categories(archive, tasks),
        *keywords.get_corrections_as_labels(archive),
        *names.get_corrections(archive),
        *(each for each in regrouping.get_corrections(archive) if regrouping.holds(archive, *each)),
    )
    decisions = _get_decisions(archive, tasks)
    return [LabelInForce(*each, *decisions[each]) for each in dict.fromkeys(current) if each in decisions]


def get_words(archive: Archive, items: Collection[str]) -> dict[str, str]:
    """Returns the items' headlines and captions, far more quickly than their previews."""
    found: dict[str, str] = {}
    for subject, query in WORDS_QUERIES.items():
        listed = to_json_array(item for item in items if subject_of(item) == subject)
        found.update(archive.db.execute(query, (listed,)))
    return found


def get_predictions(archive: Archive, items: Collection[str]) -> dict[tuple[str, str], str]:
    """Returns the models' own labels by item and task."""
    query = f"SELECT item, task, label FROM predictions WHERE item {LISTED}"
    return {(item, task): label for item, task, label in archive.db.execute(query, (to_json_array(items),))}


def _get_categories(archive: Archive, tasks: Mapping[str, Task]) -> list[tuple[str, str, str]]:
    """Leaves out the labels that a merged story keeps for the day that the merge is undone."""
    merged = set(archive.column("SELECT CAST(id AS TEXT) FROM stories WHERE merged_into NOTNULL"))
    return [
        (item, task, label)
        for task, assigned in labels.get_accepted(archive, tasks).items()
        for item, label in assigned.items()
        if item not in merged
    ]


def _get_decisions(
    archive: Archive, tasks: Mapping[str, Task]
) -> dict[tuple[str, str, str], tuple[str, int]]:
    """Returns the time and the votes of each label's latest acceptance, which may be a subcategory's."""
    implied = {
        (task.id, label): list(labels.implied_labels(tasks, task.id, label))
        for task in tasks.values()
        for label in task.labels
    }
    query = "SELECT item, task, label, decided, votes FROM labels WHERE status = 'accepted' ORDER BY decided"
    return {
        (item, *each): (decided, votes)
        for item, task, label, decided, votes in archive.db.execute(query)
        for each in implied.get((task, label)) or [(task, label)]
    }
