"""Stories, articles and photos as samples for the classifiers."""

import json
from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import Any

from newsblaster.store import effective_labels
from newsblaster.store.archive import Archive, to_json_array
from newsblaster.store.items import article_id, article_item
from pipeline.classify.records import LabelledSample, Sample, Task

ARTICLE_FIELDS = """title, text_or_summary AS text, articles.url, publisher_section, language, genre_hints,
    (SELECT section FROM sources WHERE sources.url = source) AS source_section"""
LARGEST_PHOTO = """(SELECT file FROM appearances JOIN photos ON photos.id = photo WHERE article = articles.id
    ORDER BY width * height DESC, position LIMIT 1)"""


def get_samples(archive: Archive, subject: str, ids: Sequence[str]) -> dict[str, list[Sample]]:
    """Returns the samples by item: one for each of a story's articles, and one for any other item."""
    keys = to_json_array(map(article_id, ids) if subject == "article" else ids)
    if subject == "article":
        query = f"""SELECT 'a' || id AS id, {ARTICLE_FIELDS}, NULL AS file FROM articles
            WHERE articles.id IN (SELECT value FROM json_each(?)) ORDER BY articles.id"""
    elif subject == "story":
        query = f"""SELECT story AS id, {ARTICLE_FIELDS}, {LARGEST_PHOTO} AS file FROM articles
            WHERE story IN (SELECT CAST(value AS INTEGER) FROM json_each(?))
            ORDER BY story, dated, articles.url"""
    else:
        query = f"""SELECT photos.id, {ARTICLE_FIELDS}, file, caption
            FROM photos JOIN best_captions ON photo = photos.id JOIN articles ON articles.id = article
            WHERE photos.id IN (SELECT value FROM json_each(?)) AND NOT placeholder ORDER BY photos.id"""
    found = defaultdict(list)
    for row in archive.db.execute(query, (keys,)):
        fields = dict(row)
        key, file = fields.pop("id"), fields.pop("file")
        thumbnail = archive.thumbnail(file, "small") if file else None
        found[str(key)].append(
            _to_sample(**fields, image=thumbnail if thumbnail and thumbnail.exists() else None)
        )
    return dict(found)


def get_labelled(archive: Archive, task: Task, labels: Mapping[str, str]) -> dict[str, list[LabelledSample]]:
    """Returns the labelled samples by item, each with its story as its cross-validation group."""
    stories = _get_stories(archive, task.subject, list(labels))
    return {
        key: [LabelledSample(sample, labels[key], str(stories.get(key) or key)) for sample in group]
        for key, group in get_samples(archive, task.subject, list(labels)).items()
    }


def get_untouched(archive: Archive, task: Task, count: int) -> dict[str, Sample]:
    """Returns a sample for each of the latest items that a task has classified and nobody has labelled."""
    ids = list(effective_labels.get_latest_predicted(archive, task, count))
    return {item: group[0] for item, group in get_samples(archive, task.subject, ids).items()}


def get_recent(archive: Archive, subject: str, count: int) -> list[Sample]:
    """Returns the latest articles or captions as samples without images."""
    if subject == "photo":
        query = "SELECT caption FROM images WHERE caption != '' ORDER BY rowid DESC LIMIT ?"
        return [Sample(caption=caption) for caption in sorted(set(archive.column(query, count)))]
    query = f"SELECT {ARTICLE_FIELDS} FROM articles WHERE +story IS NOT NULL ORDER BY dated DESC LIMIT ?"
    return [_to_sample(**dict(row)) for row in archive.db.execute(query, (count,))]


def _get_stories(archive: Archive, subject: str, ids: Sequence[str]) -> dict[str, int | None]:
    if subject == "article":
        query = "SELECT id, story FROM articles WHERE id IN (SELECT value FROM json_each(?))"
        rows = archive.db.execute(query, (to_json_array(map(article_id, ids)),))
        return {article_item(article): story for article, story in rows}
    query = """SELECT photo, min(story) FROM images JOIN articles ON articles.id = article
        WHERE photo IN (SELECT value FROM json_each(?)) GROUP BY photo"""
    return dict(archive.db.execute(query, (to_json_array(ids),)))


def _to_sample(genre_hints: str, **fields: Any) -> Sample:
    return Sample(**fields, genre_hints=tuple(json.loads(genre_hints)))
