"""A story's headline and summary in each edition in which it developed."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple, TypedDict

from newsblaster.store import changes, classification_queue
from newsblaster.store.archive import Archive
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


class StoryVersion(NamedTuple):
    edition: str
    title: str
    summary: list[Citation]
    whats_new: list[Citation]


def get_earlier_sentences(archive: Archive, story: int, edition: str) -> list[str]:
    """Returns the sentences that earlier editions have shown of a story."""
    query = "SELECT summary, whats_new FROM story_versions WHERE story = ? AND edition < ?"
    rows = archive.db.execute(query, (story, edition))
    return list(dict.fromkeys(cited["text"] for row in rows for part in row for cited in json.loads(part)))


def save_summary(archive: Archive, edition: str, version: NewStoryVersion) -> None:
    story, db = version.story, archive.db
    db.execute(
        "INSERT OR REPLACE INTO story_versions VALUES (?, ?, ?, ?, ?)",
        (
            story,
            edition,
            version.title,
            json.dumps(version.summary),
            json.dumps(version.whats_new),
        ),
    )
    db.execute("UPDATE articles SET edition = ? WHERE story = ? AND edition IS NULL", (edition, story))
    db.execute(
        """UPDATE stories SET needs_summary = 0, edition = ?2, outlets = ?3,
        (started, updated) = (SELECT min(dated), max(dated) FROM articles WHERE story = ?1) WHERE id = ?1""",
        (story, edition, version.outlets),
    )
    classification_queue.add(archive, story)
    changes.add(archive, "story", [story])
    changes.add(archive, "photo", get_photo_ids(archive, [story]))


def replace_all(archive: Archive, story: int, versions: Mapping[str, NewStoryVersion]) -> None:
    """Replaces the versions of a story and of those it absorbed. With none, the story leaves the site."""
    family = "SELECT id FROM stories WHERE id = ?1 OR merged_into = ?1"
    archive.db.execute(f"DELETE FROM story_versions WHERE story IN ({family})", (story,))
    query = f"""UPDATE stories SET needs_rebuild = 0, needs_summary = 0, edition = NULL, updated = NULL
        WHERE id IN ({family}) RETURNING id"""
    changes.add(archive, "story", archive.column(query, story))
    query = f"SELECT DISTINCT edition FROM edition_stories WHERE story IN ({family})"
    changes.add(archive, "edition", archive.column(query, story))
    if versions:
        query = f"DELETE FROM edition_stories WHERE story IN ({family}) AND edition < ?2"
        archive.db.execute(query, (story, min(versions)))
    for edition, version in versions.items():
        save_summary(archive, edition, version)


def get_all(archive: Archive, story: int) -> list[StoryVersion]:
    query = "SELECT edition, title, summary, whats_new FROM story_versions WHERE story = ? ORDER BY edition"
    return [
        StoryVersion(edition, title, json.loads(summary), json.loads(whats_new))
        for edition, title, summary, whats_new in archive.db.execute(query, (story,))
    ]
