"""A story's headline and summary in each edition in which it developed."""

import json
import sqlite3
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple, TypedDict

from newsblaster.store import changes, classification_queue
from newsblaster.store.archive import Archive, parse_json_columns
from newsblaster.store.photo_appearances import get_photo_ids


class Citation(TypedDict):
    text: str
    article: int


@dataclass(frozen=True)
class NewStoryVersion:
    story: int
    title: str
    summary: list[Citation]
    whats_new: list[Citation]
    outlets: int
    headline_article: int | None = None
    articles: Mapping[int, int | None] | None = None  # as in `StoryVersion`; by default, all of the story's
    languages: Mapping[int, str] = field(default_factory=dict)  # as detected, by article


class VersionKey(NamedTuple):
    edition: str
    story: int


class StoryVersion(NamedTuple):
    story: int
    edition: str
    title: str
    summary: list[Citation]
    whats_new: list[Citation]
    headline_article: int | None
    articles: dict[int, int | None]  # each one's `edits` when the version was written, or None if it is gone


FAMILY = "SELECT id FROM stories WHERE id = ?1 OR merged_into = ?1"


def get_earlier_sentences(archive: Archive, story: int, edition: str) -> list[str]:
    """Returns the sentences that earlier editions have shown of a story."""
    query = "SELECT summary, whats_new FROM story_versions WHERE story = ? AND edition < ?"
    rows = archive.db.execute(query, (story, edition))
    return list(dict.fromkeys(cited["text"] for row in rows for part in row for cited in json.loads(part)))


def _insert(archive: Archive, edition: str, version: NewStoryVersion) -> None:
    archive.db.execute(
        """INSERT OR REPLACE INTO story_versions VALUES (?1, ?2, ?3, ?4, ?5, ?6,
            coalesce(?7, (SELECT json_group_object(id, edits) FROM articles WHERE story = ?1)))""",
        (
            version.story,
            edition,
            version.title,
            json.dumps(version.summary),
            json.dumps(version.whats_new),
            version.headline_article,
            None if version.articles is None else json.dumps(version.articles),
        ),
    )
    query = "UPDATE articles SET detected_language = ?2 WHERE id = ?1 AND detected_language IS NOT ?2"
    archive.db.executemany(query, version.languages.items())


def save_summary(archive: Archive, edition: str, version: NewStoryVersion) -> None:
    """Stores a version as its story's latest."""
    story, db = version.story, archive.db
    _insert(archive, edition, version)
    db.execute("UPDATE articles SET edition = ? WHERE story = ? AND edition IS NULL", (edition, story))
    db.execute(
        """UPDATE stories SET needs_summary = 0, edition = ?2, outlets = ?3,
        (started, updated) = (SELECT min(dated), max(dated) FROM articles WHERE story = ?1) WHERE id = ?1""",
        (story, edition, version.outlets),
    )
    classification_queue.add(archive, story)
    changes.add(archive, "story", [story])
    changes.add(archive, "photo", get_photo_ids(archive, [story]))


def replace_all(archive: Archive, story: int, versions: Mapping[VersionKey, NewStoryVersion]) -> None:
    """Replaces the versions of a story and of those it absorbed. With none, the story leaves the site."""
    archive.db.execute(f"DELETE FROM story_versions WHERE story IN ({FAMILY})", (story,))
    query = f"""UPDATE stories SET needs_rebuild = 0, needs_summary = 0, edition = NULL, updated = NULL
        WHERE id IN ({FAMILY}) RETURNING id"""
    changes.add(archive, "story", archive.column(query, story))
    query = f"SELECT DISTINCT edition FROM edition_stories WHERE story IN ({FAMILY})"
    changes.add(archive, "edition", archive.column(query, story))
    if not versions:
        return
    query = f"DELETE FROM edition_stories WHERE story IN ({FAMILY}) AND edition < ?2"
    archive.db.execute(query, (story, min(versions).edition))
    latest = max(key for key in versions if key.story == story)
    for key in versions.keys() - {latest}:
        _insert(archive, key.edition, versions[key])
    save_summary(archive, latest.edition, versions[latest])


def get_all(archive: Archive, story: int) -> list[StoryVersion]:
    return _select(archive, "story = ?1", story)


def get_with_absorbed(archive: Archive, story: int) -> list[StoryVersion]:
    """Returns the versions of a story, and of the stories that were merged into it."""
    return _select(archive, f"story IN ({FAMILY})", story)


def _select(archive: Archive, condition: str, story: int) -> list[StoryVersion]:
    query = f"SELECT {', '.join(StoryVersion._fields)} FROM story_versions WHERE {condition} ORDER BY edition"
    return list(map(_to_version, archive.db.execute(query, (story,))))


def _to_version(row: sqlite3.Row) -> StoryVersion:
    fields = parse_json_columns(row, "summary", "whats_new", "articles")
    fields["articles"] = {int(article): edits for article, edits in fields["articles"].items()}
    return StoryVersion(**fields)
