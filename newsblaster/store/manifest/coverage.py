"""How many articles each outlet gave to a topic, by story and day.

A topic is a person or a place, under the path of its page, or one section of one edition.
"""

from collections.abc import Iterable
from typing import NamedTuple

from newsblaster.store.manifest.database import BuildManifest


class Coverage(NamedTuple):
    topic: str
    day: str
    outlet: str
    name: str  # as these articles spell it
    articles: int


def get_story_ids(manifest: BuildManifest) -> list[int]:
    return manifest.column("SELECT DISTINCT story FROM coverage")


def get_by_story(manifest: BuildManifest, story: int) -> set[Coverage]:
    query = "SELECT topic, day, outlet, name, articles FROM coverage WHERE story = ?"
    return {Coverage(*row) for row in manifest.db.execute(query, (story,))}


def replace(manifest: BuildManifest, story: int, rows: Iterable[Coverage]) -> None:
    manifest.db.execute("DELETE FROM coverage WHERE story = ?", (story,))
    query = "INSERT INTO coverage (story, topic, day, outlet, name, articles) VALUES (?, ?, ?, ?, ?, ?)"
    manifest.db.executemany(query, ((story, *row) for row in rows))


def count_stories(manifest: BuildManifest, topic: str, limit: int = -1) -> int:
    query = "SELECT count(*) FROM (SELECT DISTINCT story FROM coverage WHERE topic = ? LIMIT ?)"
    return int(manifest.value(query, topic, limit))


def get_latest_story_ids(manifest: BuildManifest, topic: str, limit: int) -> list[int]:
    query = """SELECT story FROM coverage WHERE topic = ?
        GROUP BY story ORDER BY max(day) DESC, sum(articles) DESC, story DESC LIMIT ?"""
    return manifest.column(query, topic, limit)


def get_outlets(manifest: BuildManifest, topic: str) -> list[str]:
    return manifest.column("SELECT DISTINCT outlet FROM coverage WHERE topic = ? ORDER BY outlet", topic)


def get_daily_counts(manifest: BuildManifest, topic: str) -> list[tuple[str, str, int]]:
    """Returns (day, outlet, articles), oldest first."""
    query = "SELECT day, outlet, sum(articles) FROM coverage WHERE topic = ? GROUP BY 1, 2 ORDER BY 1, 2"
    return manifest.db.execute(query, (topic,)).fetchall()


def get_spelling(manifest: BuildManifest, topic: str) -> str:
    query = "SELECT name FROM coverage WHERE topic = ? GROUP BY name ORDER BY sum(articles) DESC, name"
    return str(manifest.value(query, topic))


def get_most_covered(manifest: BuildManifest, prefix: str, min_stories: int, limit: int) -> dict[str, int]:
    """Returns the number of stories of the topics that start with a prefix, highest first."""
    query = """SELECT topic, count(DISTINCT story) AS stories FROM coverage WHERE topic GLOB ?
        GROUP BY topic HAVING stories >= ? ORDER BY stories DESC, topic LIMIT ?"""
    return dict(manifest.db.execute(query, (f"{prefix}*", min_stories, limit)))
