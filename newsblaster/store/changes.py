"""The log of changes that the site has yet to show."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

from newsblaster.store.archive import Archive


@dataclass(frozen=True)
class Changes:
    stories: set[int]
    photos: set[str]
    editions: set[str]
    through: int  # the id of the last change included


def add(archive: Archive, subject: Literal["story", "photo", "edition"], items: Iterable[object]) -> None:
    rows = ((subject, str(item)) for item in items)
    archive.db.executemany("INSERT INTO changes (subject, item) VALUES (?, ?)", rows)


def get_pending(archive: Archive) -> Changes:
    through = archive.value("SELECT coalesce(max(id), 0) FROM changes")

    def changed(subject: str) -> set[str]:
        return set(archive.column("SELECT item FROM changes WHERE subject = ? AND id <= ?", subject, through))

    return Changes({int(story) for story in changed("story")}, changed("photo"), changed("edition"), through)


def mark_published(archive: Archive, published: Changes) -> None:
    """Clears the published changes. Any that were logged during publishing stay pending."""
    archive.db.execute("DELETE FROM changes WHERE id <= ?", (published.through,))


def count_all(archive: Archive) -> int:
    """Returns the number of changes ever logged, which falls only if an older backup is restored."""
    return int(archive.value("SELECT seq FROM sqlite_sequence WHERE name = 'changes'") or 0)
