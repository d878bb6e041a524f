"""Takes articles off the site when their publishers withdraw them, and keeps their records and labels."""

from collections.abc import Iterator
from datetime import datetime, timedelta

from newsblaster.store import images, stories
from newsblaster.store.archive import Archive, to_timestamp

MIN_CHECKS_OF_404 = 3
MAX_OUTAGE = timedelta(days=2)  # a page that is gone for longer is withdrawn, even along with its whole site
MIN_PAGES_OF_OUTAGE = 2


def withdraw_due(archive: Archive, now: datetime) -> int:
    """Withdraws the articles that have expired or are gone for good, and returns their number."""
    with archive.transaction():
        query = "SELECT id FROM articles WHERE unavailable_after <= ? AND +withdrawn ISNULL"
        due = {*archive.column(query, to_timestamp(now)), *_get_gone(archive)}
        for article in due:
            images.replace_all(archive, article, ())
            query = """UPDATE articles SET withdrawn = ?, former_story = coalesce(former_story, story),
                story = NULL, needs_clustering = 0 WHERE id = ? RETURNING former_story"""
            stories.mark_for_rebuild(archive, archive.column(query, to_timestamp(now), article))
    return len(due)


def has_outdated_story(archive: Archive) -> bool:
    """Returns whether a story that an article was withdrawn from has yet to be rebuilt."""
    query = """SELECT 1 FROM stories WHERE needs_rebuild
        AND id IN (SELECT former_story FROM articles WHERE withdrawn NOTNULL)"""
    return bool(archive.value(query))


def restore(archive: Archive, article: int) -> None:
    """Puts a withdrawn article back in its story."""
    query = """UPDATE articles SET withdrawn = NULL,
        story = (SELECT coalesce(merged_into, id) FROM stories WHERE id = former_story)
        WHERE id = ? RETURNING story"""
    stories.mark_for_rebuild(archive, archive.column(query, article))


def _get_gone(archive: Archive) -> Iterator[int]:
    """Yields the articles that are gone, but not those that may be missing only with the rest of a site."""
    rows = archive.db.execute(
        """SELECT id, source, gone_since, gone_until, gone_checks, is_explicit,
            count(*) OVER (PARTITION BY source, gone_reason) AS gone_alike,
            last_error NOTNULL AS is_source_failing
        FROM revisits CROSS JOIN articles ON id = article CROSS JOIN sources ON sources.url = source
        WHERE gone_since NOTNULL AND withdrawn ISNULL"""
    ).fetchall()
    for row in rows:
        since, until = map(datetime.fromisoformat, (row["gone_since"], row["gone_until"]))
        present = archive.value(
            """SELECT count(*) FROM articles WHERE source = ? AND dated >= ? AND checked >= ? AND NOT is_stub
            AND id NOT IN (SELECT article FROM revisits)""",
            row["source"],
            to_timestamp(since - MAX_OUTAGE),
            row["gone_since"],
        )
        is_outage = row["is_source_failing"] or row["gone_alike"] >= max(MIN_PAGES_OF_OUTAGE, 2 * present + 1)
        is_confirmed = row["is_explicit"] or (present and row["gone_checks"] >= MIN_CHECKS_OF_404)
        if until - since >= MAX_OUTAGE or (is_confirmed and not is_outage):
            yield row["id"]
