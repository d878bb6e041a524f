"""The sources, and each one's last success and error."""

from collections.abc import Collection
from datetime import datetime, timedelta
from typing import Literal

from pydantic import TypeAdapter

from crawler.records import CacheValidators, CrawlSource, ListingStats, SourceListed
from newsblaster.store import changes, frontier
from newsblaster.store.archive import Archive, to_json_array, to_timestamp
from newsblaster.store.photo_appearances import get_photo_ids

VALIDATORS = TypeAdapter(tuple[CacheValidators, ...])
LISTING_STATS = TypeAdapter(ListingStats)
MIN_HISTORY_AGE = timedelta(days=2)
MAX_CRAWL_OUTCOMES = 24  # for each source


def register(archive: Archive, url: str, name: str, section: str) -> CrawlSource:
    """Stores a source as configured, and returns it with what the crawler needs of earlier crawls."""
    rename(archive, url, name)
    [(validators, moved_to, oldest)] = archive.db.execute(
        """INSERT INTO sources (url, name, section) VALUES (?, ?, ?)
        ON CONFLICT DO UPDATE SET section = excluded.section
        RETURNING validators, moved_to, oldest_wanted""",
        (url, name, section),
    ).fetchall()
    oldest_wanted = datetime.fromisoformat(oldest) if oldest else None
    return CrawlSource(url, VALIDATORS.validate_json(validators), moved_to, oldest_wanted)


def rename(archive: Archive, url: str, name: str) -> None:
    """Renames a source with its articles, except those that it credited to other outlets."""
    if not archive.column(
        "UPDATE sources SET name = ?1 WHERE url = ?2 AND name != ?1 RETURNING 1", name, url
    ):
        return
    query = "UPDATE articles SET outlet = ? WHERE source = ? AND NOT has_own_outlet RETURNING story"
    stories = set(filter(None, archive.column(query, name, url)))
    changes.add(archive, "story", stories)
    changes.add(archive, "photo", get_photo_ids(archive, stories))


def limit_history(archive: Archive, listed: SourceListed, now: datetime) -> None:
    """Gives up the history that did not fit into one crawl. Entries that are news stay wanted."""
    query = "SELECT last_success FROM sources WHERE url = ?"
    if not (last_success := archive.value(query, listed.source)):
        frontier.mark_seen(archive, listed.history, skipped="history")
    last_read = datetime.fromisoformat(last_success) if last_success else now
    oldest = min([last_read - MIN_HISTORY_AGE, *(link.published for link in listed.links if link.published)])
    query = "UPDATE sources SET oldest_wanted = ? WHERE url = ? AND oldest_wanted ISNULL"
    archive.db.execute(query, (to_timestamp(oldest), listed.source))


def record_success(archive: Archive, listed: SourceListed, now: datetime) -> None:
    validators = VALIDATORS.dump_json(listed.validators).decode()
    stats = listed.stats and LISTING_STATS.dump_json(listed.stats).decode()
    archive.db.execute(
        """UPDATE sources SET last_success = ?, last_error = NULL, validators = ?, moved_to = ?,
            listing_stats = coalesce(?, listing_stats) WHERE url = ?""",
        (to_timestamp(now), validators, listed.moved_to, stats, listed.source),
    )
    _record_outcome(archive, listed.source, "", now)


def record_error(archive: Archive, url: str, reason: str, now: datetime) -> None:
    archive.db.execute(
        "UPDATE sources SET last_error = ?, last_error_at = ? WHERE url = ?", (reason, to_timestamp(now), url)
    )
    _record_outcome(archive, url, reason, now)


def _record_outcome(archive: Archive, url: str, error: str, now: datetime) -> None:
    query = "INSERT INTO crawl_outcomes SELECT url, ?, ? FROM sources WHERE url = ?"
    archive.db.execute(query, (to_timestamp(now), error, url))
    keep_latest_outcomes(archive, "crawl_outcomes", url, MAX_CRAWL_OUTCOMES)


def keep_latest_outcomes(
    archive: Archive, table: Literal["crawl_outcomes", "page_outcomes"], url: str, count: int
) -> None:
    query = f"""DELETE FROM {table} WHERE rowid IN (
        SELECT rowid FROM {table} WHERE source = ? ORDER BY rowid DESC LIMIT -1 OFFSET ?
    )"""
    archive.db.execute(query, (url, count))


def get_crawl_outcomes(archive: Archive, url: str) -> list[tuple[str, str]]:
    """Returns the time and the error, or "", of the source's latest crawls, oldest first."""
    query = "SELECT crawled, error FROM crawl_outcomes WHERE source = ? ORDER BY rowid"
    return [(crawled, error) for crawled, error in archive.db.execute(query, (url,))]


def get_outlet_names(archive: Archive) -> list[str]:
    return archive.column("SELECT outlet FROM articles UNION SELECT name FROM sources")


def get_urls_by_outlet(archive: Archive, names: Collection[str]) -> list[str]:
    """Returns the URLs of an outlet's sources, including those that have left the config."""
    return archive.column(
        "SELECT url FROM sources WHERE name IN (SELECT value FROM json_each(?))", to_json_array(names)
    )
