"""The sources, and each one's last success and error."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass
from datetime import datetime

from pydantic import TypeAdapter

from crawler.records import CacheValidators, CrawlSource
from newsblaster.config.settings import SourceSettings
from newsblaster.store.archive import Archive, to_json_array, to_timestamp

VALIDATORS = TypeAdapter(tuple[CacheValidators, ...])


@dataclass(frozen=True)
class SourceHealth:
    name: str
    url: str
    articles: int
    last_success: str | None
    last_error: str | None
    last_error_at: str | None

    @property
    def failing(self) -> bool:
        return (self.last_error_at or "") > (self.last_success or "")


def register(archive: Archive, url: str, name: str, section: str) -> CrawlSource:
    """Stores a source as configured, and returns it with its cache validators for the crawler."""
    [validators] = archive.column(
        """INSERT INTO sources (url, name, section) VALUES (?, ?, ?)
        ON CONFLICT DO UPDATE SET name = excluded.name, section = excluded.section RETURNING validators""",
        url,
        name,
        section,
    )
    return CrawlSource(url, VALIDATORS.validate_json(validators))


def record_success(
    archive: Archive, url: str, validators: tuple[CacheValidators, ...], now: datetime
) -> None:
    archive.db.execute(
        "UPDATE sources SET last_success = ?, validators = ? WHERE url = ?",
        (to_timestamp(now), VALIDATORS.dump_json(validators).decode(), url),
    )


def record_error(archive: Archive, url: str, reason: str, now: datetime) -> None:
    archive.db.execute(
        "UPDATE sources SET last_error = ?, last_error_at = ? WHERE url = ?", (reason, to_timestamp(now), url)
    )


def get_health(archive: Archive, configured: Iterable[SourceSettings]) -> list[SourceHealth]:
    """Returns the health of every configured source, including those never crawled."""
    counts = dict(archive.db.execute("SELECT source, count(*) FROM articles GROUP BY source"))
    query = "SELECT url, last_success, last_error, last_error_at FROM sources"
    known = {url: outcome for url, *outcome in archive.db.execute(query)}
    return [
        SourceHealth(s.name, s.shown_url, counts.get(s.url, 0), *known.get(s.url, [None] * 3))
        for s in configured
    ]


def get_outlet_names(archive: Archive) -> list[str]:
    return archive.column("SELECT outlet FROM articles UNION SELECT name FROM sources")


def get_urls_by_outlet(archive: Archive, names: Collection[str]) -> list[str]:
    """Returns the URLs of an outlet's sources, including those that have left the config."""
    return archive.column(
        "SELECT url FROM sources WHERE name IN (SELECT value FROM json_each(?))", to_json_array(names)
    )
