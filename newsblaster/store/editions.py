"""Each day's choice and order of stories."""

from collections.abc import Iterable
from datetime import datetime
from itertools import groupby
from typing import NamedTuple

from newsblaster.store import changes
from newsblaster.store.archive import Archive, to_json_array, to_timestamp
from newsblaster.store.genres import ACCEPTED_GENRE, GENRE, UNLISTED
from newsblaster.store.stories import mark_for_rebuild


class CandidateArticle(NamedTuple):
    opening: str  # its headline and the first 200 characters of its text
    outlet: str
    source: str
    dated: str
    language: str
    listing_position: int | None
    genre: str
    was_listed: bool  # in an earlier edition


class EditionCandidate(NamedTuple):
    story: int
    outlets: int
    section: str
    articles: list[CandidateArticle]  # without promotions and filler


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


def has_unsummarized_news(archive: Archive, stories: Iterable[int]) -> bool:
    query = f"""SELECT 1 FROM articles WHERE story IN (SELECT value FROM json_each(?))
        AND edition ISNULL AND {GENRE} NOT IN {UNLISTED}"""
    return bool(archive.value(query, to_json_array(stories)))


def get_newest_news_time(archive: Archive) -> datetime | None:
    """Returns the time of the newest article that is neither a promotion nor filler."""
    query = f"SELECT dated FROM articles WHERE {GENRE} NOT IN {UNLISTED} ORDER BY dated DESC LIMIT 1"
    newest = archive.value(query)
    return datetime.fromisoformat(newest) if newest else None


def get_uncomposed(archive: Archive) -> list[tuple[str, datetime]]:
    rows = archive.db.execute("SELECT date, closed FROM editions WHERE NOT composed")
    return [(date, datetime.fromisoformat(closed)) for date, closed in rows]


def get_candidates(archive: Archive, date: str, recent: datetime) -> list[EditionCandidate]:
    """Returns the stories that gained articles in an edition, and the recent ones of earlier editions."""
    news = f"SELECT 1 FROM articles WHERE story = stories.id AND {GENRE} NOT IN {UNLISTED}"
    rows = archive.db.execute(
        f"""SELECT story, outlets, coalesce(label, ''), title || '. ' || substr(text_or_summary, 1, 200),
            outlet, source, dated, language, listing_position, {GENRE} AS genre,
            articles.edition < ?1 AND (SELECT is_issued FROM editions WHERE date = articles.edition)
        FROM stories CROSS JOIN articles ON story = stories.id
        LEFT JOIN effective_labels ON item = CAST(story AS TEXT) AND task = 'section'
        WHERE merged_into IS NULL AND genre NOT IN {UNLISTED} AND (
            stories.edition = ?1 AND EXISTS ({news} AND edition = ?1)
            OR updated >= ?2 AND +stories.edition <= ?1 AND EXISTS ({news} AND +dated >= ?2)
        ) ORDER BY +stories.id, +articles.id""",
        (date, to_timestamp(recent)),
    )
    return [
        EditionCandidate(story, outlets, section, [CandidateArticle(*row[3:]) for row in group])
        for (story, outlets, section), group in groupby(rows, lambda row: row[:3])
    ]


def compose(archive: Archive, date: str, stories: Iterable[int]) -> None:
    with archive.transaction():
        archive.db.execute("DELETE FROM edition_stories WHERE edition = ?", (date,))
        rows = ((date, position, story) for position, story in enumerate(stories))
        archive.db.executemany(
            "INSERT INTO edition_stories (edition, position, story) VALUES (?, ?, ?)", rows
        )
        record_sections(archive, date)
        archive.db.execute("UPDATE editions SET composed = 1 WHERE date = ?", (date,))
        changes.add(archive, "edition", [date])


def record_sections(archive: Archive, date: str) -> None:
    """Stores the present sections of an edition's stories, which it keeps once it is past."""
    archive.db.execute(
        """UPDATE edition_stories SET section = label, confidence = labels.confidence
        FROM effective_labels AS labels
        WHERE edition = ? AND item = CAST(story AS TEXT) AND task = 'section'
            AND (section, edition_stories.confidence) IS NOT (label, labels.confidence)""",
        (date,),
    )


def get_section(archive: Archive, date: str, story: int) -> tuple[str, float]:
    """Returns the section that an edition recorded for a story, or "", and its confidence."""
    query = "SELECT section, confidence FROM edition_stories WHERE story = ? AND edition = ?"
    section, confidence = archive.db.execute(query, (story, date)).fetchone() or (None, None)
    return section or "", confidence or 0


def rename_category(archive: Archive, task: str, old_id: str, new_id: str) -> None:
    if task == "section":
        archive.db.execute("UPDATE edition_stories SET section = ? WHERE section = ?", (new_id, old_id))


def lists_story(archive: Archive, date: str, story: int) -> bool:
    return bool(archive.value("SELECT 1 FROM edition_stories WHERE story = ? AND edition = ?", story, date))


def is_issued(archive: Archive, date: str) -> bool:
    return bool(archive.value("SELECT is_issued FROM editions WHERE date = ?", date))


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
    """Returns the number of the stories that an edition shows, and its lead headline."""
    headlines = archive.column(
        f"""SELECT title FROM edition_stories AS listed CROSS JOIN story_versions AS version USING (story)
        WHERE listed.edition = ?1 AND version.edition = (
            SELECT max(edition) FROM story_versions WHERE story = listed.story AND edition <= ?1
        ) AND EXISTS (
            SELECT 1 FROM json_each(version.articles) AS covered
            CROSS JOIN articles ON articles.id = CAST(covered.key AS INTEGER)
            WHERE covered.value NOTNULL AND coalesce({ACCEPTED_GENRE}, '') NOT IN {UNLISTED}
        ) ORDER BY position""",
        date,
    )
    return len(headlines), next(iter(headlines), None)
