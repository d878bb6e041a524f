"""Items: the stories and photos that can be labelled."""

import json
from dataclasses import dataclass
from typing import Literal

from newsblaster.store.archive import Archive
from pipeline.classify.records import Task

Subject = Literal["story", "photo"]

PREVIEW_QUERIES: dict[Subject, str] = {
    "story": """SELECT title, summary,
        (SELECT group_concat(outlet, ', ') FROM (
            SELECT DISTINCT outlet FROM articles WHERE story = summarized_stories.id
        )), updated,
        (SELECT photo FROM articles CROSS JOIN images ON article = articles.id
            CROSS JOIN photos ON photos.id = photo
            WHERE story = summarized_stories.id AND NOT placeholder ORDER BY position, width * height DESC)
        FROM summarized_stories WHERE id = ?""",
    "photo": """SELECT caption, title, outlet, known_time, photo
        FROM best_captions JOIN articles ON articles.id = article WHERE photo = ?""",
}


@dataclass(frozen=True)
class ItemPreview:
    """What an editor needs to see of a story or a photo in order to label it."""

    item: str
    words: str = ""  # a story's headline, or a photo's best caption
    context: str = ""  # a story's summary, or the headline that a photo ran under
    outlet: str = ""
    dated: str = ""
    photo: str | None = None

    @property
    def subject(self) -> Subject:
        return subject_of(self.item)


def subject_of(item: str) -> Subject:
    """Tells a story's id, which is a number, from a photo's, which starts with a letter."""
    return "story" if item.isdigit() else "photo"


def get_preview(archive: Archive, item: str) -> ItemPreview:
    subject = subject_of(item)
    if (row := archive.db.execute(PREVIEW_QUERIES[subject], (item,)).fetchone()) is None:
        return ItemPreview(item)
    words, context, *rest = row
    if subject == "story":
        context = " ".join(citation["text"] for citation in json.loads(context))
    return ItemPreview(item, words, context, *rest)


def resolve_id(archive: Archive, task: Task, item: str) -> str | None:
    """Returns the item's current id, or None if the task has no such item. Story merges are followed."""
    if task.subject == "story":
        query = """SELECT story FROM articles
            WHERE story = (SELECT coalesce(merged_into, id) FROM stories WHERE id = ?)"""
        found = archive.value(query, item)
    else:
        found = archive.value("SELECT id FROM photos WHERE id = ?", item.lower())
    return None if found is None else str(found)
