"""Each day's choice and order of stories."""

import json
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime

from newsblaster.store import changes
from newsblaster.store.archive import Archive, to_json_array, to_timestamp
from newsblaster.store.stories import mark_for_rebuild


@dataclass(frozen=True)
class EditionCandidate:
    story: int
    outlets: int
    dates: list[datetime]


def get_latest_date(archive: Archive) -> str | None:
    date: str | None = archive.value("SELECT max(date) FROM editions WHERE is_issued")
    return date


def reopen(archive: Archive, date: str, now: datetime) -> None:
    archive.db.execute(
        """INSERT INTO editions (date, closed) VALUES (?, ?)
        ON CONFLICT DO UPDATE SET closed = excluded.closed, composed = 0, is_issued = 1""",
        (date, to_timestamp(now)),
    )


def recompose_latest(archive: Archive) -> None:
    archive.db.execute("UPDATE editions SET composed = 0 WHERE date = ?", (get_latest_date(archive),))


def backdate(archive: Archive, article: int, date: str, time: datetime) -> None:
    """Puts an article under a past date, without issuing an edition for it."""
    query = "INSERT OR IGNORE INTO editions (date, closed, composed, is_issued) VALUES (?, ?, 1, 0)"
    archive.db.execute(query, (date, to_timestamp(time)))
    query = "UPDATE articles SET edition = ? WHERE id = ? RETURNING story"
    mark_for_rebuild(archive, archive.column(query, date, article))


def get_closing_span(archive: Archive, before: str) -> tuple[datetime | None, datetime | None]:
    """Returns when the first and the last of the editions before a date closed."""
    query = "SELECT min(closed), max(closed) FROM editions WHERE is_issued AND date < ?"
    first, last = (
        time and datetime.fromisoformat(time) for time in archive.db.execute(query, (before,)).fetchone()
    )
    return first, last


def get_uncomposed(archive: Archive) -> list[tuple[str, datetime]]:
    rows = archive.db.execute("SELECT date, closed FROM editions WHERE NOT composed")
    return [(date, datetime.fromisoformat(closed)) for date, closed in rows]


def get_candidates(archive: Archive, date: str, recent: datetime) -> list[EditionCandidate]:
    """Returns the stories that are new in an edition, and the recent ones of earlier editions."""
    rows = archive.db.execute(
        """SELECT id, outlets, (SELECT json_group_array(dated) FROM articles WHERE story = stories.id)
        FROM stories WHERE merged_into IS NULL AND (edition = ?1 OR updated >= ?2 AND +edition < ?1)
        ORDER BY +id""",
        (date, to_timestamp(recent)),
    )
    return [
        EditionCandidate(story, outlets, [datetime.fromisoformat(moment) for moment in json.loads(dates)])
        for story, outlets, dates in rows
    ]


def compose(archive: Archive, date: str, stories: Iterable[int]) -> None:
    with archive.transaction():
        archive.db.execute("DELETE FROM edition_stories WHERE edition = ?", (date,))
        rows = ((date, position, story) for position, story in enumerate(stories))
        archive.db.executemany("INSERT INTO edition_stories VALUES (?, ?, ?)", rows)
        archive.db.execute("UPDATE editions SET composed = 1 WHERE date = ?", (date,))
        changes.add(archive, "edition", [date])


def get_dates(archive: Archive) -> list[str]:
    """Returns the editions' dates, oldest first. A reopened edition counts as it was last composed."""
    return archive.column(
        """SELECT date FROM editions
        WHERE is_issued AND (composed OR EXISTS (SELECT 1 FROM edition_stories WHERE edition = date))
        ORDER BY date"""
    )


def get_closing_time(archive: Archive, date: str) -> str:
    return str(archive.value("SELECT closed FROM editions WHERE date = ?", date))


def get_story_ids(archive: Archive, date: str) -> list[int]:
    """Returns an edition's stories in order, the lead story first."""
    return archive.column("SELECT story FROM edition_stories WHERE edition = ? ORDER BY position", date)


def get_containing(archive: Archive, stories: Iterable[int]) -> list[tuple[str, int]]:
    """Returns an (edition, story) pair for each edition that lists one of the stories."""
    query = "SELECT edition, story FROM edition_stories WHERE story IN (SELECT value FROM json_each(?))"
    return [(date, story) for date, story in archive.db.execute(query, (to_json_array(stories),))]


def get_size_and_headline(archive: Archive, date: str) -> tuple[int, str | None]:
    """Returns the number of an edition's stories, and its lead headline."""
    lead = archive.value(
        """SELECT title FROM edition_stories CROSS JOIN story_versions USING (story)
        WHERE edition_stories.edition = ?1 AND story_versions.edition <= ?1
        ORDER BY position, story_versions.edition DESC LIMIT 1""",
        date,
    )
    size = """SELECT count(*) FROM edition_stories CROSS JOIN stories ON id = story
        WHERE edition_stories.edition = ? AND coalesce(updated, merged_into) NOTNULL"""
    return archive.value(size, date), lead
