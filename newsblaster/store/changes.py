"""The list of what the site has yet to show."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

from newsblaster.store.archive import Archive


@dataclass(frozen=True)
class Changes:
    stories: set[int]
    photos: set[str]
    editions: set[str]
    through: int


def add(archive: Archive, subject: Literal["story", "photo", "edition"], items: Iterable[object]) -> None:
    rows = ((subject, str(item)) for item in items)
    archive.db.executemany("INSERT INTO changes (subject, item) VALUES (?, ?)", rows)


def get_pending(archive: Archive) -> Changes:
    through = archive.value("SELECT coalesce(max(id), 0) FROM changes")

    def of(subject: str) -> set[str]:
        return set(archive.column("SELECT item FROM changes WHERE subject = ? AND id <= ?", subject, through))

    return Changes({int(story) for story in of("story")}, of("photo"), of("edition"), through)


def mark_published(archive: Archive, shown: Changes) -> None:
    """Whatever was noted while the site was being written stays on the list."""
    archive.db.execute("DELETE FROM changes WHERE id <= ?", (shown.through,))


def count_all(archive: Archive) -> int:
    """Only ever grows, unless the archive is replaced by an older copy."""
    return int(archive.value("SELECT seq FROM sqlite_sequence WHERE name = 'changes'") or 0)
