"""Narrows a search of the photos."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from newsblaster.store.archive import Archive, as_array, as_text, with_json

RUNS = "articles CROSS JOIN images ON article = articles.id"
WITH_LABEL = "SELECT item FROM filings WHERE task = ? AND label = ?"
IN_SECTION = f"SELECT photo FROM {RUNS} WHERE story IN (SELECT CAST(item AS INTEGER) FROM ({WITH_LABEL}))"


@dataclass(frozen=True)
class Filters:
    """A photo must meet them all, and one of its articles must have both the outlet and the date."""

    labels: tuple[tuple[str, str], ...] = ()  # tasks and their labels
    story_labels: tuple[tuple[str, str], ...] = ()
    outlets: tuple[str, ...] = ()
    since: datetime | None = None
    before: datetime | None = None


def allowed(archive: Archive, filters: Filters) -> list[str] | None:
    """None, if every photo is."""
    if not (parts := list(_queries(filters))):
        return None
    query = " INTERSECT ".join(query for query, _ in parts)
    return [photo for photo in archive.column(query, *(v for _, values in parts for v in values)) if photo]


def first_run(archive: Archive, photo: str) -> dict[str, Any]:
    """Where and when a photo was first published, and how it is filed."""
    query = """SELECT dated AS date, outlet, articles.url, credit, story,
            (SELECT json_group_object(task, label) FROM filings WHERE item = photo) AS labels
        FROM images CROSS JOIN articles ON articles.id = article WHERE photo = ? ORDER BY +dated LIMIT 1"""
    return with_json(archive.db.execute(query, (photo,)).fetchone(), "labels")


def _queries(filters: Filters) -> Iterator[tuple[str, tuple[str, ...]]]:
    yield from ((WITH_LABEL, label) for label in filters.labels)
    yield from ((IN_SECTION, label) for label in filters.story_labels)
    conditions = {
        "outlet IN (SELECT value FROM json_each(?))": filters.outlets and as_array(filters.outlets),
        "dated >= ?": filters.since and as_text(filters.since),
        "dated < ?": filters.before and as_text(filters.before),
    }
    if given := {condition: value for condition, value in conditions.items() if value}:
        yield f"SELECT photo FROM {RUNS} WHERE {' AND '.join(given)}", tuple(given.values())
