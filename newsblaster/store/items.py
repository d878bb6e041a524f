"""Items: the stories, articles and photos that can be labelled."""

import json
from dataclasses import dataclass
from typing import Literal

from newsblaster.store.archive import Archive

Subject = Literal["story", "article", "photo"]

ARTICLE_PREFIX = "a"

PREVIEW_QUERIES: dict[Subject, str] = {
    "story": """SELECT title, summary,
        (SELECT group_concat(outlet, ', ') FROM (
            SELECT DISTINCT outlet FROM articles WHERE story = summarized_stories.id
        )), updated,
        (SELECT photo FROM articles CROSS JOIN images ON article = articles.id
            CROSS JOIN photos ON photos.id = photo
            WHERE story = summarized_stories.id AND NOT placeholder ORDER BY position, width * height DESC)
        FROM summarized_stories WHERE id = (SELECT coalesce(merged_into, id) FROM stories WHERE id = ?)""",
    "article": """SELECT title, substr(text_or_summary, 1, 1000), outlet, known_time,
        (SELECT photo FROM appearances WHERE article = articles.id ORDER BY position), story
        FROM articles WHERE id = CAST(substr(?, 2) AS INTEGER)""",
    "photo": """SELECT caption, title, outlet, known_time, photo
        FROM best_captions JOIN articles ON articles.id = article WHERE photo = ?""",
}


@dataclass(frozen=True)
class ItemPreview:
    """What an editor needs to see of an item in order to label it."""

    item: str
    words: str = ""  # a headline, or a photo's best caption
    context: str = ""  # a story's summary, an article's opening, or the headline that a photo ran under
    outlet: str = ""
    dated: str = ""
    photo: str | None = None
    story: int | None = None  # of an article

    @property
    def subject(self) -> Subject:
        return subject_of(self.item)


def subject_of(item: str) -> Subject:
    """Tells an item's kind by its id: a story's is a number, and the others start with "a" or "p"."""
    if item.isdigit():
        return "story"
    return "article" if item.startswith(ARTICLE_PREFIX) else "photo"


def article_item(article: int) -> str:
    return f"{ARTICLE_PREFIX}{article}"


def article_id(item: str) -> int:
    return int(item.removeprefix(ARTICLE_PREFIX))


def get_preview(archive: Archive, item: str) -> ItemPreview:
    subject = subject_of(item)
    if (row := archive.db.execute(PREVIEW_QUERIES[subject], (item,)).fetchone()) is None:
        return ItemPreview(item)
    words, context, *rest = row
    if subject == "story":
        context = " ".join(citation["text"] for citation in json.loads(context))
    return ItemPreview(item, words, context, *rest)


def resolve_id(archive: Archive, subject: Subject, item: str) -> str | None:
    """Returns the item's current id, or None if there is no such item. Story merges are followed."""
    if subject == "story":
        query = """SELECT story FROM articles
            WHERE story = (SELECT coalesce(merged_into, id) FROM stories WHERE id = ?)"""
        found = archive.value(query, item)
    elif subject == "article":
        query = "SELECT id FROM articles WHERE id = ? OR url = ?"
        number = archive.value(query, item.lower().removeprefix(ARTICLE_PREFIX), item)
        found = number and article_item(number)
    else:
        found = archive.value("SELECT id FROM photos WHERE id = ?", item.lower())
    return None if found is None else str(found)
