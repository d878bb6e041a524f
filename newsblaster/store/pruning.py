"""The articles that may be pruned, and how many of them must be to keep within `max_gigabytes`."""

from datetime import datetime
from math import ceil
from typing import NamedTuple

from newsblaster.config import Config
from newsblaster.store.archive import Archive, to_timestamp
from newsblaster.store.disk import GIGABYTE, DiskUsage

EMPTY_SIZE = 2 * 10**6  # bytes that no pruning frees: empty tables and grids, and Pagefind's scripts


class Excess(NamedTuple):
    share: float  # of the stories that must go; 0 within the limit
    is_reachable: bool


def get_excess(config: Config, archive: Archive, usage: DiskUsage, now: datetime, site: float) -> Excess:
    """Compares `max_gigabytes` with the usage, in which the site is taken to have `site` bytes."""
    used = usage.total - usage.reusable - usage.site + site
    if (excess := used - (config.archive.max_gigabytes or float("inf")) * GIGABYTE) <= 0:
        return Excess(0, True)
    # The pages of a site that has only the latest days stay when old stories go.
    fixed = usage.other - usage.logs + EMPTY_SIZE + (site if config.site.days else 0)
    share = excess / max(used - fixed, 1)
    articles = archive.value("SELECT count(*) FROM articles")
    return Excess(share, 0 < share * articles <= len(get_prunable_articles(archive, now)))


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
