"""Each day's choice and order of stories."""

import json
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime

from newsblaster.store import changes
from newsblaster.store.archive import Archive, as_text


@dataclass(frozen=True)
class Candidate:
    story: int
    outlets: int
    dates: list[datetime]


def latest(archive: Archive) -> str | None:
    date: str | None = archive.value("SELECT max(date) FROM editions")
    return date


def reopen(archive: Archive, date: str, now: datetime) -> None:
    archive.db.execute(
        """INSERT INTO editions (date, closed) VALUES (?, ?)
        ON CONFLICT DO UPDATE SET closed = excluded.closed, composed = 0""",
        (date, as_text(now)),
    )


def uncomposed(archive: Archive) -> list[tuple[str, datetime]]:
    rows = archive.db.execute("SELECT date, closed FROM editions WHERE NOT composed")
    return [(date, datetime.fromisoformat(closed)) for date, closed in rows]


def candidates(archive: Archive, date: str, recent: datetime) -> list[Candidate]:
    """The stories that are new in an edition, and the recent ones of earlier editions."""
    rows = archive.db.execute(
        """SELECT id, outlets, (SELECT json_group_array(dated) FROM articles WHERE story = stories.id)
        FROM stories WHERE merged_into IS NULL AND (edition = ?1 OR updated >= ?2 AND +edition < ?1)
        ORDER BY +id""",
        (date, as_text(recent)),
    )
    return [
        Candidate(story, outlets, [datetime.fromisoformat(moment) for moment in json.loads(dates)])
        for story, outlets, dates in rows
    ]


def compose(archive: Archive, date: str, stories: Iterable[int]) -> None:
    with archive.transaction():
        archive.db.execute("DELETE FROM edition_stories WHERE edition = ?", (date,))
        rows = ((date, position, story) for position, story in enumerate(stories))
        archive.db.executemany("INSERT INTO edition_stories VALUES (?, ?, ?)", rows)
        archive.db.execute("UPDATE editions SET composed = 1 WHERE date = ?", (date,))
        changes.note(archive, "edition", [date])
