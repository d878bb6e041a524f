"""The sources, and how each has fared."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime

from pydantic import TypeAdapter

from crawler.records import Source, Validators
from newsblaster.config.settings import SourceSettings
from newsblaster.store.archive import Archive, as_text

VALIDATORS = TypeAdapter(tuple[Validators, ...])


@dataclass(frozen=True)
class Health:
    name: str
    url: str
    articles: int
    last_success: str | None
    last_error: str | None
    last_error_at: str | None

    @property
    def failing(self) -> bool:
        return (self.last_error_at or "") > (self.last_success or "")


def register(archive: Archive, url: str, name: str, section: str) -> Source:
    """Brings a source in line with the config, and gives it as the crawler needs it."""
    [validators] = archive.column(
        """INSERT INTO sources (url, name, section) VALUES (?, ?, ?)
        ON CONFLICT DO UPDATE SET name = excluded.name, section = excluded.section RETURNING validators""",
        url,
        name,
        section,
    )
    return Source(url, VALIDATORS.validate_json(validators))


def note_success(archive: Archive, url: str, validators: tuple[Validators, ...], now: datetime) -> None:
    archive.db.execute(
        "UPDATE sources SET last_success = ?, validators = ? WHERE url = ?",
        (as_text(now), VALIDATORS.dump_json(validators).decode(), url),
    )


def note_error(archive: Archive, url: str, reason: str, now: datetime) -> None:
    archive.db.execute(
        "UPDATE sources SET last_error = ?, last_error_at = ? WHERE url = ?", (reason, as_text(now), url)
    )


def health(archive: Archive, configured: Iterable[SourceSettings]) -> list[Health]:
    """Also of a source that has never been tried."""
    counts = dict(archive.db.execute("SELECT source, count(*) FROM articles GROUP BY source"))
    query = "SELECT url, last_success, last_error, last_error_at FROM sources"
    known = {url: outcome for url, *outcome in archive.db.execute(query)}
    return [
        Health(s.name, s.shown_url, counts.get(s.url, 0), *known.get(s.url, [None] * 3)) for s in configured
    ]
