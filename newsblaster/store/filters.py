"""Narrows a search of the photos."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from newsblaster.store.archive import Archive, parse_json_columns, to_json_array, to_timestamp

ARTICLE_IMAGES = "articles CROSS JOIN images ON article = articles.id"
WITH_LABEL = "SELECT item FROM effective_labels WHERE task = ? AND label = ?"
IN_SECTION = (
    f"SELECT photo FROM {ARTICLE_IMAGES} WHERE story IN (SELECT CAST(item AS INTEGER) FROM ({WITH_LABEL}))"
)


@dataclass(frozen=True)
class PhotoFilters:
    """Filters that a photo must all meet. The outlet and the dates must match in the same article."""

    labels: tuple[tuple[str, str], ...] = ()  # tasks and their labels
    story_labels: tuple[tuple[str, str], ...] = ()
    outlets: tuple[str, ...] = ()
    since: datetime | None = None
    before: datetime | None = None


def get_matching_photos(archive: Archive, filters: PhotoFilters) -> list[str] | None:
    """Returns the ids of the photos that meet the filters, or None if no filter is set."""
    if not (parts := list(_queries(filters))):
        return None
    query = " INTERSECT ".join(query for query, _ in parts)
    return [photo for photo in archive.column(query, *(v for _, values in parts for v in values)) if photo]


def get_first_appearance(archive: Archive, photo: str) -> dict[str, Any]:
    """Returns where and when a photo was first published, with its labels."""
    query = """SELECT dated AS date, outlet, articles.url, credit, story,
            (SELECT json_group_object(task, label) FROM effective_labels WHERE item = photo) AS labels
        FROM images CROSS JOIN articles ON articles.id = article WHERE photo = ?
        ORDER BY latest_time LIMIT 1"""
    return parse_json_columns(archive.db.execute(query, (photo,)).fetchone(), "labels")


def _queries(filters: PhotoFilters) -> Iterator[tuple[str, tuple[str, ...]]]:
    yield from ((WITH_LABEL, label) for label in filters.labels)
    yield from ((IN_SECTION, label) for label in filters.story_labels)
    conditions = {
        "outlet IN (SELECT value FROM json_each(?))": filters.outlets and to_json_array(filters.outlets),
        "dated >= ?": filters.since and to_timestamp(filters.since),
        "dated < ?": filters.before and to_timestamp(filters.before),
    }
    if active := {condition: value for condition, value in conditions.items() if value}:
        yield f"SELECT photo FROM {ARTICLE_IMAGES} WHERE {' AND '.join(active)}", tuple(active.values())
