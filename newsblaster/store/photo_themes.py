"""The themes into which an edition's photos are grouped."""

from collections.abc import Sequence
from itertools import groupby
from typing import NamedTuple

from newsblaster.store import changes
from newsblaster.store.archive import Archive


class StoredTheme(NamedTuple):
    name: str
    photos: list[str]  # the most typical first


def get_by_edition(archive: Archive, edition: str) -> list[StoredTheme]:
    query = "SELECT theme, name, photo FROM theme_photos WHERE edition = ? ORDER BY position"
    groups = groupby(archive.db.execute(query, (edition,)), lambda row: (row["theme"], row["name"]))
    return [StoredTheme(name, [row["photo"] for row in rows]) for (_, name), rows in groups]


def save(archive: Archive, edition: str, themes: Sequence[StoredTheme]) -> None:
    if themes != get_by_edition(archive, edition):
        archive.db.execute("DELETE FROM theme_photos WHERE edition = ?", (edition,))
        members = (
            (number, theme.name, photo) for number, theme in enumerate(themes) for photo in theme.photos
        )
        rows = ((edition, position, *member) for position, member in enumerate(members))
        archive.db.executemany("INSERT INTO theme_photos VALUES (?, ?, ?, ?, ?)", rows)
        changes.add(archive, "edition", [edition])
