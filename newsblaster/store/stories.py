"""Which articles make up each story, and how it has been told."""

import json
import sqlite3
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from datetime import datetime
from typing import TypedDict

from newsblaster.store import changes, labels, unsorted
from newsblaster.store.archive import Archive, as_array, as_text, with_json


class Citation(TypedDict):
    text: str
    article: int


@dataclass(frozen=True)
class Member:
    """An article, as far as its story is concerned."""

    id: int
    story: int | None
    edition: str | None
    outlet: str
    title: str
    text: str
    dated: datetime
    language: str
    max_snippet: int | None
    photos: frozenset[str]


@dataclass(frozen=True)
class Installment:
    story: int
    title: str
    summary: list[Citation]
    whats_new: list[Citation]
    outlets: int


def unplaced_articles(archive: Archive) -> list[Member]:
    return _members(archive, "story IS NULL")


def articles_of(archive: Archive, story: int) -> list[Member]:
    return _members(archive, "story = ?", story)


def articles_of_stories_between(archive: Archive, start: datetime, end: datetime) -> list[Member]:
    condition = "story IN (SELECT story FROM articles WHERE dated BETWEEN ? AND ?)"
    return _members(archive, condition, as_text(start), as_text(end))


def next_id(archive: Archive) -> int:
    return int(archive.value("SELECT coalesce(max(id), 0) + 1 FROM stories"))


def place(archive: Archive, stories_by_article: Mapping[int, int]) -> None:
    stories = set(stories_by_article.values())
    archive.db.executemany(
        "INSERT INTO stories (id) VALUES (?) ON CONFLICT DO UPDATE SET untold = 1",
        ((story,) for story in stories),
    )
    archive.db.executemany("UPDATE articles SET story = ?2 WHERE id = ?1", stories_by_article.items())


def merge(archive: Archive, retired: int, survivor: int) -> None:
    for statement in (
        "UPDATE articles SET story = :survivor WHERE story = :retired",
        "UPDATE stories SET merged_into = :survivor WHERE merged_into = :retired",
        "UPDATE stories SET merged_into = :survivor, untold = 0 WHERE id = :retired",
        # A timeline runs one way, so only a later story may come to follow the survivor.
        """UPDATE stories SET follows = (
            SELECT id FROM stories AS survivor WHERE id = :survivor AND survivor.started < stories.started
        ) WHERE follows = :retired""",
        "UPDATE stories SET untold = 1 WHERE id = :survivor",
        "DELETE FROM predictions WHERE item = :retired",
        "DELETE FROM filings WHERE item = :retired",
    ):
        archive.db.execute(statement, {"retired": retired, "survivor": survivor})
    labels.move(archive, str(retired), str(survivor))
    changes.note(archive, "story", archive.column("SELECT id FROM stories WHERE merged_into = ?", survivor))


def link(archive: Archive, story: int, earlier: int) -> None:
    archive.db.execute("UPDATE stories SET follows = ? WHERE id = ?", (earlier, story))
    changes.note(archive, "story", [earlier])


def untold(archive: Archive) -> list[int]:
    return archive.column("SELECT id FROM stories WHERE untold")


def told_before(archive: Archive, story: int, edition: str) -> list[str]:
    """The sentences that earlier editions have shown of a story."""
    query = "SELECT summary, whats_new FROM installments WHERE story = ? AND edition < ?"
    rows = archive.db.execute(query, (story, edition))
    return list(dict.fromkeys(cited["text"] for row in rows for part in row for cited in json.loads(part)))


def tell(archive: Archive, edition: str, installment: Installment) -> None:
    story, db = installment.story, archive.db
    db.execute(
        "INSERT OR REPLACE INTO installments VALUES (?, ?, ?, ?, ?)",
        (
            story,
            edition,
            installment.title,
            json.dumps(installment.summary),
            json.dumps(installment.whats_new),
        ),
    )
    db.execute("UPDATE articles SET edition = ? WHERE story = ? AND edition IS NULL", (edition, story))
    db.execute(
        """UPDATE stories SET untold = 0, edition = ?2, outlets = ?3,
        (started, updated) = (SELECT min(dated), max(dated) FROM articles WHERE story = ?1) WHERE id = ?1""",
        (story, edition, installment.outlets),
    )
    unsorted.add(archive, story)
    changes.note(archive, "story", [story])
    changes.note(archive, "photo", photos_of(archive, [story]))


def forget_installments(archive: Archive, story: int, first_edition: str) -> None:
    """Also those of the stories that it absorbed, and its places in editions before its first."""
    family = "story IN (SELECT id FROM stories WHERE id = ?1 OR merged_into = ?1)"
    archive.db.execute(f"DELETE FROM installments WHERE {family}", (story,))
    query = f"DELETE FROM edition_stories WHERE {family} AND edition < ?2 RETURNING edition"
    changes.note(archive, "edition", archive.column(query, story, first_edition))


def photos_of(archive: Archive, stories: Iterable[object]) -> list[str]:
    return archive.column(
        """SELECT DISTINCT photo FROM articles CROSS JOIN appearances ON article = articles.id
        WHERE story IN (SELECT CAST(value AS INTEGER) FROM json_each(?))""",
        as_array(stories),
    )


def _members(archive: Archive, condition: str, *parameters: object) -> list[Member]:
    rows = archive.db.execute(
        f"""SELECT id, story, edition, outlet, title, iif(text = '', summary, text) AS text, dated, language,
            max_snippet, (SELECT json_group_array(photo) FROM appearances WHERE article = id) AS photos
        FROM articles WHERE {condition} ORDER BY dated, url""",
        parameters,
    )
    return [_member(row) for row in rows]


def _member(row: sqlite3.Row) -> Member:
    fields = with_json(row, "photos")
    fields.update(dated=datetime.fromisoformat(row["dated"]), photos=frozenset(fields["photos"]))
    return Member(**fields)
