"""The archive's disk usage, and the articles that may be pruned to reduce it."""

import os
import shutil
from dataclasses import dataclass
from datetime import datetime, timedelta
from math import ceil

from newsblaster.config import Config
from newsblaster.store.archive import Archive, to_timestamp

GIGABYTE = 10**9
GROWTH_PERIOD = timedelta(days=7)


@dataclass(frozen=True)
class DiskUsage:
    """Sizes in bytes."""

    database: int
    photos: int
    growth_per_day: int
    free: int

    @property
    def total(self) -> int:
        return self.database + self.photos


def get_free_bytes(archive: Archive) -> int:
    return shutil.disk_usage(archive.folder).free


def is_low_on_space(config: Config, archive: Archive) -> bool:
    return get_free_bytes(archive) < config.archive.min_free_gigabytes * GIGABYTE


def get_usage(archive: Archive, now: datetime) -> DiskUsage:
    """Measures disk usage, and estimates growth from the mean article's size and the recent daily count."""
    pages = archive.value("PRAGMA page_count") - archive.value("PRAGMA freelist_count")
    database = pages * archive.value("PRAGMA page_size")
    photos = sum(
        file.stat().st_size for folder in archive.folder.glob("photos/*/") for file in os.scandir(folder)
    )
    articles = archive.value("SELECT count(*) FROM articles")
    recent = archive.value(
        "SELECT count(*) FROM articles WHERE dated >= ?", to_timestamp(now - GROWTH_PERIOD)
    )
    first = datetime.fromisoformat(archive.value("SELECT started FROM runs ORDER BY id") or to_timestamp(now))
    days = min(GROWTH_PERIOD.days, max(0, (now - first).days) + 1)
    return DiskUsage(
        database, photos, (database + photos) * recent // max(articles * days, 1), get_free_bytes(archive)
    )


def get_prunable_articles(archive: Archive, before: datetime, share: float = 1) -> list[int]:
    """Returns the articles of the oldest stories that ended before a time.

    A story stays if it or one of its articles or photos has a label. At most `share` of stories are taken.
    """
    return archive.column(
        """WITH labelled AS (SELECT item FROM labels WHERE status != 'rejected'),
        labelled_articles AS (SELECT CAST(substr(item, 2) AS INTEGER) FROM labelled WHERE item GLOB 'a*')
        SELECT id FROM articles WHERE story IN (
            SELECT id FROM stories WHERE updated < ?1 AND merged_into IS NULL AND NOT needs_summary
                AND edition < (SELECT max(date) FROM editions)
                AND CAST(id AS TEXT) NOT IN labelled AND id NOT IN (
                    SELECT story FROM images JOIN articles ON articles.id = article
                    WHERE photo IN labelled AND story IS NOT NULL
                    UNION SELECT story FROM articles WHERE id IN labelled_articles AND story IS NOT NULL
                )
            ORDER BY updated LIMIT ?2
        ) UNION SELECT id FROM articles
        WHERE withdrawn < ?1 AND coalesce(CAST(former_story AS TEXT), '') NOT IN labelled
            AND id NOT IN labelled_articles""",
        to_timestamp(before),
        ceil(share * archive.value("SELECT count(updated) FROM stories")),
    )
