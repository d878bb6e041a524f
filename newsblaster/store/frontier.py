"""What the crawler has seen, and what it has still to fetch."""

import sqlite3
from collections.abc import Iterable
from dataclasses import dataclass, replace
from datetime import datetime
from functools import cached_property
from pathlib import Path

from pydantic import TypeAdapter

from crawler.records import DeadLink, HostClosed, Lead, PageSkipped, PhotoSkipped, WantedPhoto
from newsblaster.store.archive import Archive, as_array, as_text, connect

LEAD = TypeAdapter(Lead)


@dataclass
class StoredMemory:
    """Connects on first use, which is in the crawl's process."""

    folder: Path

    @cached_property
    def _db(self) -> sqlite3.Connection:
        return connect(self.folder)

    def knows_page(self, key: str) -> bool:
        query = "SELECT 1 FROM addresses WHERE key = :key UNION ALL SELECT 1 FROM leads WHERE key = :key"
        return bool(self._db.execute(query, {"key": key}).fetchall())

    def knows_photo(self, url: str) -> bool:
        query = "SELECT 1 FROM images WHERE url = ? AND coalesce(photo, skipped) IS NOT NULL LIMIT 1"
        return bool(self._db.execute(query, (url,)).fetchall())


def add_leads(archive: Archive, leads: Iterable[Lead]) -> None:
    """Leaves out a spare that comes after its article."""
    archive.db.executemany(
        """INSERT OR IGNORE INTO leads (key, url, source, lead)
        SELECT ?1, ?2, ?3, ?4 WHERE NOT EXISTS (SELECT 1 FROM addresses WHERE key = ?1)""",
        ((lead.key, lead.url, lead.source, LEAD.dump_json(lead).decode()) for lead in leads),
    )


def waiting_leads(archive: Archive, sources: Iterable[str]) -> tuple[Lead, ...]:
    query = "SELECT lead, failures FROM leads WHERE source IN (SELECT value FROM json_each(?)) ORDER BY rowid"
    rows = archive.db.execute(query, (as_array(sources),))
    return tuple(replace(LEAD.validate_json(lead), failures=failures) for lead, failures in rows)


def waiting_photos(archive: Archive) -> tuple[WantedPhoto, ...]:
    query = "SELECT url, max(failures) FROM images WHERE photo IS NULL AND skipped IS NULL GROUP BY +url"
    return tuple(WantedPhoto(*row) for row in archive.db.execute(query))


def close_host(archive: Archive, closed: HostClosed) -> None:
    archive.db.execute("REPLACE INTO closed_hosts VALUES (?, ?)", (closed.host, as_text(closed.until)))


def closed_hosts(archive: Archive, now: datetime) -> tuple[HostClosed, ...]:
    rows = archive.db.execute("SELECT host, until FROM closed_hosts WHERE until > ?", (as_text(now),))
    return tuple(HostClosed(host, datetime.fromisoformat(until)) for host, until in rows)


def is_shown(archive: Archive, photo_url: str) -> bool:
    """False for a photo that came only with a second copy of a known article."""
    return bool(archive.value("SELECT 1 FROM images WHERE url = ?", photo_url))


def forget_other_sources(archive: Archive, sources: Iterable[str]) -> None:
    """The leads of a source that left the config would otherwise hide its articles from its successor."""
    query = "DELETE FROM leads WHERE source NOT IN (SELECT value FROM json_each(?)) RETURNING source"
    orphaned = archive.column(query, as_array(sources))
    archive.db.execute(
        "UPDATE sources SET validators = '[]' WHERE url IN (SELECT value FROM json_each(?))",
        (as_array(orphaned),),
    )


def settle(
    archive: Archive, keys: Iterable[str], *, article: int | None = None, skipped: str | None = None
) -> None:
    for key in keys:
        archive.db.execute("DELETE FROM leads WHERE key = ?", (key,))
        archive.db.execute(
            """INSERT INTO addresses VALUES (?, ?, ?)
            ON CONFLICT DO UPDATE SET article = excluded.article, skipped = excluded.skipped
            WHERE article IS NULL AND skipped NOT IN ('removed', 'pruned')""",
            (key, article, skipped),
        )


def skip_page(archive: Archive, event: PageSkipped) -> None:
    if event.try_again:
        query = "UPDATE leads SET failures = failures + 1 WHERE key = ? AND url = ?"
        archive.db.execute(query, (event.lead.key, event.lead.url))
    else:
        settle(archive, [event.lead.key], skipped=event.reason)
    add_leads(archive, event.spares)


def drop_link(archive: Archive, event: DeadLink) -> None:
    archive.db.execute("DELETE FROM leads WHERE key = ? AND url = ?", (event.lead.key, event.lead.url))
    settle(archive, [event.lead.url], skipped=event.reason)


def skip_photo(archive: Archive, event: PhotoSkipped) -> None:
    archive.db.execute(
        """UPDATE images SET failures = failures + 1, skipped = ?
        WHERE url = ? AND photo IS NULL AND skipped IS NOT 'removed'""",
        (None if event.try_again else event.reason, event.url),
    )
    if event.reason == "removed":
        query = "UPDATE images SET caption = '', credit = '', alt = '' WHERE url = ? AND photo IS NULL"
        archive.db.execute(query, (event.url,))


def lacks_photo(archive: Archive, reason: str, url: str) -> bool:
    """Whether an article shows this image, which was skipped for that reason."""
    return bool(archive.value("SELECT 1 FROM images WHERE url = ? AND skipped = ?", url, reason))
