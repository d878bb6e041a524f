"""Queries the stored articles."""

import sqlite3
from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import NamedTuple

from newsblaster.store.archive import Archive, parse_json_columns, to_json_array, to_timestamp
from newsblaster.store.genres import ACCEPTED_GENRE, GENRE

LANGUAGE = "coalesce(articles.detected_language, articles.language)"


def count_daily(archive: Archive, now: datetime, days: int) -> dict[str, list[int]]:
    """Returns each source's article count for every 24 hours up to now, oldest first."""
    rows = archive.db.execute(
        """SELECT source, CAST(julianday(?1) - julianday(dated) AS INTEGER) AS age, count(*) FROM articles
        WHERE dated > ?2 AND dated <= ?1 GROUP BY source, age""",
        (to_timestamp(now), to_timestamp(now - timedelta(days=days))),
    )
    counts: dict[str, list[int]] = defaultdict(lambda: [0] * days)
    for source, age, count in rows:
        counts[source][-1 - age] = count
    return counts


def find_ids(archive: Archive, name: str, key: str) -> list[int]:
    """Finds articles by id, by URL, or by the key of any URL that led to them."""
    query = """SELECT id FROM articles
        WHERE id = ?1 OR url = ?1 OR id = (SELECT article FROM addresses WHERE key = ?2)"""
    return archive.column(query, name, key)


def get_ids_by_outlet(archive: Archive, names: Collection[str], sources: Collection[str]) -> list[int]:
    """Returns the ids of an outlet's articles, including those stored under a former name."""
    query = """SELECT id FROM articles
        WHERE outlet IN (SELECT value FROM json_each(?)) OR source IN (SELECT value FROM json_each(?))"""
    return archive.column(query, to_json_array(names), to_json_array(sources))


@dataclass(frozen=True)
class StoredArticle:
    """The fields of an article that clustering and summarizing need."""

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
    genre: str
    accepted_genre: str | None  # the editor's
    edits: int


def _to_article(row: sqlite3.Row) -> StoredArticle:
    fields = parse_json_columns(row, "photos")
    fields.update(dated=datetime.fromisoformat(row["dated"]), photos=frozenset(fields["photos"]))
    return StoredArticle(**fields)


def _select(archive: Archive, condition: str, *parameters: object) -> list[StoredArticle]:
    rows = archive.db.execute(
        f"""SELECT id, story, edition, outlet, title, text_or_summary AS text, dated, language,
            max_snippet, {GENRE} AS genre, {ACCEPTED_GENRE} AS accepted_genre, edits,
            (SELECT json_group_array(photo) FROM appearances WHERE article = id) AS photos
        FROM articles WHERE {condition} ORDER BY dated, url""",
        parameters,
    )
    return [_to_article(row) for row in rows]


def get_unclustered(archive: Archive) -> list[StoredArticle]:
    """Returns the new articles, and those that have changed enough to be clustered again."""
    ids = """SELECT id FROM articles WHERE story ISNULL AND +withdrawn ISNULL
        UNION ALL SELECT id FROM articles WHERE needs_clustering"""
    return _select(archive, f"id IN ({ids})")


def get_by_story(archive: Archive, story: int) -> list[StoredArticle]:
    return _select(archive, "story = ?", story)


def has_unsummarized(archive: Archive, story: int) -> bool:
    return bool(archive.value("SELECT 1 FROM articles WHERE story = ? AND edition ISNULL", story))


def get_in_stories_between(archive: Archive, start: datetime, end: datetime) -> list[StoredArticle]:
    condition = "story IN (SELECT story FROM articles WHERE dated BETWEEN ? AND ?)"
    return _select(archive, condition, to_timestamp(start), to_timestamp(end))


def get_first_of_stories(archive: Archive, start: datetime, end: datetime, count: int) -> list[StoredArticle]:
    """Returns the first two articles of the most widely covered stories that ended in a period."""
    ids = """SELECT articles.id FROM (
            SELECT id FROM stories WHERE updated >= ? AND updated < ? AND merged_into ISNULL
            ORDER BY outlets DESC, updated DESC LIMIT ?
        ) AS chosen CROSS JOIN articles
        ON articles.id IN (SELECT id FROM articles WHERE story = chosen.id ORDER BY +dated, id LIMIT 2)"""
    return _select(archive, f"id IN ({ids})", to_timestamp(start), to_timestamp(end), count)


class ArticleMetadata(NamedTuple):
    """An article, without its text."""

    id: int
    url: str
    outlet: str
    title: str
    dated: str
    edition: str
    max_snippet: int | None
    known_time: str  # `dated`, with no more exactness than is known
    revision: str | None  # "corrected" or "updated"
    revised: str | None
    edits: int
    language: str
    genre: str
    accepted_genre: str | None  # the editor's


def get_summarized_metadata(archive: Archive, story: int) -> list[ArticleMetadata]:
    """Returns the articles that a story's versions cover, oldest first."""
    query = f"""SELECT {", ".join(ArticleMetadata._fields[:-3])}, {LANGUAGE}, {GENRE}, {ACCEPTED_GENRE}
        FROM articles WHERE story = ? AND edition IS NOT NULL ORDER BY latest_time, +dated, id"""
    return [ArticleMetadata(*row) for row in archive.db.execute(query, (story,))]


def get_text(archive: Archive, article: int) -> str:
    return archive.value("SELECT text_or_summary FROM articles WHERE id = ?", article) or ""


def get_outlets(archive: Archive) -> list[str]:
    return sorted(archive.column("SELECT DISTINCT outlet FROM articles"), key=str.casefold)


def get_lead_language(archive: Archive, edition: str) -> str:
    """Returns the language of an edition's lead headline, or "" if it is not known."""
    query = f"""SELECT {LANGUAGE} FROM articles WHERE id = (
        SELECT headline_article FROM edition_stories CROSS JOIN story_versions USING (story)
        WHERE edition_stories.edition = ?1 AND story_versions.edition <= ?1
        ORDER BY position, story_versions.edition DESC LIMIT 1)"""
    return archive.value(query, edition) or ""


def get_unsummarized_before(archive: Archive, time: datetime) -> list[tuple[int, datetime]]:
    """Returns the id and time of each clustered article from before a time that no story version covers."""
    query = """SELECT id, dated FROM articles
        WHERE story IN (SELECT id FROM stories WHERE needs_summary) AND edition ISNULL AND latest_time < ?"""
    rows = archive.db.execute(query, (to_timestamp(time),))
    return [(article, datetime.fromisoformat(dated)) for article, dated in rows]
