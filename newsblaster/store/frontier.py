"""What the crawler has seen, and what it has still to fetch."""

import json
import sqlite3
from collections.abc import Iterable
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from functools import cached_property
from pathlib import Path

from crawler.records import (
    ArticleLink,
    DeadLink,
    HostClosed,
    KnownEntry,
    PageSkipped,
    PendingPhoto,
    PhotoSkipped,
)
from newsblaster.store import entries
from newsblaster.store.archive import Archive, connect, to_json_array, to_timestamp
from newsblaster.store.entries import LINK, dump_link

MAX_PAUSE = timedelta(days=2)  # the crawler pauses a host for a day at most


@dataclass
class StoredSeenUrls:
    """The URLs that the archive knows. It connects on first use, in the crawl's own process."""

    folder: Path
    paused_sources: tuple[str, ...] = ()  # whose pending links must not hide articles from other sources

    @cached_property
    def _db(self) -> sqlite3.Connection:
        return connect(self.folder)

    def has_page(self, key: str) -> bool:
        query = """SELECT 1 FROM addresses WHERE key = :key UNION ALL SELECT 1 FROM article_links
            WHERE key = :key AND source NOT IN (SELECT value FROM json_each(:paused))"""
        parameters = {"key": key, "paused": to_json_array(self.paused_sources)}
        return bool(self._db.execute(query, parameters).fetchall())

    def has_photo(self, url: str) -> bool:
        query = "SELECT 1 FROM images WHERE url = ? AND coalesce(photo, skipped) IS NOT NULL LIMIT 1"
        return bool(self._db.execute(query, (url,)).fetchall())

    def find_entry(self, link: ArticleLink) -> KnownEntry | None:
        return entries.find(self._db, link)

    def get_recent_entries(self, source: str) -> list[ArticleLink]:
        return entries.get_recent(self._db, source)


def add_links(archive: Archive, links: Iterable[ArticleLink]) -> None:
    """Queues links for fetching, except those whose article has already been seen."""
    archive.db.executemany(
        """INSERT OR IGNORE INTO article_links (key, url, source, link)
        SELECT ?1, ?2, ?3, ?4 WHERE NOT EXISTS (SELECT 1 FROM addresses WHERE key = ?1)""",
        ((link.key, link.url, link.source, dump_link(link)) for link in links),
    )


def get_pending_links(archive: Archive, sources: Iterable[str]) -> tuple[ArticleLink, ...]:
    query = """SELECT link, failures FROM article_links
        WHERE source IN (SELECT value FROM json_each(?)) ORDER BY rowid"""
    rows = archive.db.execute(query, (to_json_array(sources),))
    return tuple(replace(LINK.validate_json(link), failures=failures) for link, failures in rows)


def get_pending_images(archive: Archive, paused_sources: Iterable[str]) -> tuple[PendingPhoto, ...]:
    query = """SELECT images.url, max(failures), fallbacks, articles.url
        FROM images CROSS JOIN articles ON id = article
        WHERE photo IS NULL AND skipped IS NULL AND +source NOT IN (SELECT value FROM json_each(?))
        GROUP BY +images.url"""
    return tuple(
        PendingPhoto(url, failures, tuple(json.loads(fallbacks)), referer)
        for url, failures, fallbacks, referer in archive.db.execute(query, (to_json_array(paused_sources),))
    )


def pause_host(archive: Archive, closed: HostClosed) -> None:
    archive.db.execute("REPLACE INTO paused_hosts VALUES (?, ?)", (closed.host, to_timestamp(closed.until)))


def get_paused_hosts(archive: Archive, now: datetime) -> tuple[HostClosed, ...]:
    """Returns the pauses that still hold. One that ends later than any can was stored by a wrong clock."""
    query = "SELECT host, until FROM paused_hosts WHERE until > ? AND until <= ?"
    rows = archive.db.execute(query, (to_timestamp(now), to_timestamp(now + MAX_PAUSE)))
    return tuple(HostClosed(host, datetime.fromisoformat(until)) for host, until in rows)


def is_image_used(archive: Archive, photo_url: str) -> bool:
    """Returns whether a stored article uses an image. One from a discarded duplicate page is unused."""
    return bool(archive.value("SELECT 1 FROM images WHERE url = ?", photo_url))


def get_image_source(archive: Archive, photo_url: str) -> str:
    """Returns the source of the latest article that has an image, or "" if none has it."""
    query = """SELECT source FROM images CROSS JOIN articles ON id = article
        WHERE images.url = ? ORDER BY id DESC"""
    return archive.value(query, photo_url) or ""


def delete_orphaned_links(archive: Archive, sources: Iterable[str]) -> None:
    """Deletes the links of sources that left the config, which would hide articles from other sources."""
    query = "DELETE FROM article_links WHERE source NOT IN (SELECT value FROM json_each(?)) RETURNING source"
    orphaned = archive.column(query, to_json_array(sources))
    archive.db.execute(
        "UPDATE sources SET validators = '[]' WHERE url IN (SELECT value FROM json_each(?))",
        (to_json_array(orphaned),),
    )


def mark_seen(
    archive: Archive, keys: Iterable[str], *, article: int | None = None, skipped: str | None = None
) -> None:
    for key in keys:
        archive.db.execute("DELETE FROM article_links WHERE key = ?", (key,))
        archive.db.execute(
            """INSERT INTO addresses VALUES (?, ?, ?)
            ON CONFLICT DO UPDATE SET article = excluded.article, skipped = excluded.skipped
            WHERE article IS NULL AND skipped NOT IN ('removed', 'pruned')""",
            (key, article, skipped),
        )


def skip_page(archive: Archive, event: PageSkipped) -> None:
    if event.try_again:
        query = "UPDATE article_links SET failures = failures + 1 WHERE key = ? AND url = ?"
        archive.db.execute(query, (event.link.key, event.link.url))
    else:
        mark_seen(archive, [event.link.key], skipped=event.reason)
    add_links(archive, event.spares)


def mark_dead_link(archive: Archive, event: DeadLink) -> None:
    archive.db.execute(
        "DELETE FROM article_links WHERE key = ? AND url = ?", (event.link.key, event.link.url)
    )
    mark_seen(archive, [event.link.url], skipped=event.reason)


def skip_image(archive: Archive, event: PhotoSkipped) -> None:
    archive.db.execute(
        """UPDATE images SET failures = failures + 1, skipped = ?
        WHERE url = ? AND photo IS NULL AND skipped IS NOT 'removed'""",
        (None if event.try_again else event.reason, event.url),
    )
    if event.reason == "removed":
        query = "UPDATE images SET caption = '', credit = '', alt = '' WHERE url = ? AND photo IS NULL"
        archive.db.execute(query, (event.url,))


def was_image_skipped(archive: Archive, reason: str, url: str) -> bool:
    """Returns whether an article's image was skipped for the given reason."""
    return bool(archive.value("SELECT 1 FROM images WHERE url = ? AND skipped = ?", url, reason))
