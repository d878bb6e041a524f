"""Photos chosen for others to browse: a story's file photos, and an edition's themes."""

from collections.abc import Sequence
from itertools import groupby
from typing import NamedTuple

from newsblaster.store import changes
from newsblaster.store.archive import Archive


class Theme(NamedTuple):
    name: str
    photos: list[str]  # the most typical first


def stories_without_photos(archive: Archive, edition: str) -> dict[int, str]:
    """Those that an edition has told, each with its headline and the first sentence of its summary."""
    query = """SELECT id, title || '. ' || coalesce(json_extract(summary, '$[0].text'), '') FROM told_stories
        WHERE edition = ? AND NOT EXISTS (
            SELECT 1 FROM articles CROSS JOIN appearances ON article = articles.id
            WHERE story = told_stories.id
        )"""
    return dict(archive.db.execute(query, (edition,)))


def file_photos(archive: Archive, story: int) -> list[str]:
    return archive.column("SELECT photo FROM file_photos WHERE story = ? ORDER BY position", story)


def set_file_photos(archive: Archive, story: int, photos: list[str]) -> None:
    if photos != file_photos(archive, story):
        archive.db.execute("DELETE FROM file_photos WHERE story = ?", (story,))
        rows = ((story, position, photo) for position, photo in enumerate(photos))
        archive.db.executemany("INSERT INTO file_photos VALUES (?, ?, ?)", rows)
        changes.note(archive, "story", [story])


def themes(archive: Archive, edition: str) -> list[Theme]:
    query = "SELECT theme, name, photo FROM theme_photos WHERE edition = ? ORDER BY position"
    groups = groupby(archive.db.execute(query, (edition,)), lambda row: (row["theme"], row["name"]))
    return [Theme(name, [row["photo"] for row in rows]) for (_, name), rows in groups]


def set_themes(archive: Archive, edition: str, found: Sequence[Theme]) -> None:
    if found != themes(archive, edition):
        archive.db.execute("DELETE FROM theme_photos WHERE edition = ?", (edition,))
        members = (
            (number, theme.name, photo) for number, theme in enumerate(found) for photo in theme.photos
        )
        rows = ((edition, position, *member) for position, member in enumerate(members))
        archive.db.executemany("INSERT INTO theme_photos VALUES (?, ?, ?, ?, ?)", rows)
        changes.note(archive, "edition", [edition])
