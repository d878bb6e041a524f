"""Corrects the times that were stored while the system clock was wrong."""

from datetime import UTC, datetime, timedelta

from newsblaster.store import changes
from newsblaster.store.archive import Archive, to_json_array, to_timestamp
from newsblaster.store.revisits import MAX_RETRY_DELAY
from newsblaster.store.runs import RUN_TIME

TOLERANCE = timedelta(days=1)  # more than any wrong time zone
EARLIEST = datetime(2025, 1, 1, tzinfo=UTC)  # no release is older, so an earlier clock is wrong

WRONG_RUNS = f"FROM runs WHERE {RUN_TIME} NOT BETWEEN :earliest AND :latest"
# An imported capture may truly be old, so an early time is wrong only if it is a run's.
IS_WRONG = f"({{0}} > :latest OR {{0}} IN (SELECT {RUN_TIME} {WRONG_RUNS}))"
PAST_TIMES = {
    "articles": ("checked", "revised", "withdrawn"),
    "crawl_outcomes": ("crawled",),
    "editions": ("closed",),
    "labels": ("suggested",),
    "models": ("created",),
    "page_outcomes": ("crawled",),
    "photos": ("first_seen",),
    "revisits": ("gone_since", "gone_until"),
    "sources": ("last_success", "last_error_at"),
}


def correct(archive: Archive, now: datetime, last_date: str) -> None:
    """Moves impossible times to `now`, and dissolves the editions after `last_date`."""
    times = {
        "now": to_timestamp(now),
        "earliest": to_timestamp(EARLIEST),
        "latest": to_timestamp(now + TOLERANCE),
        "latest_retry": to_timestamp(now + TOLERANCE + MAX_RETRY_DELAY),
    }
    _correct_decisions(archive, now)
    if not archive.db.execute(f"SELECT 1 {WRONG_RUNS}", times).fetchall():  # which spares the scans below
        return
    query = f"""SELECT date FROM editions
        WHERE date > :date OR closed < :earliest AND {IS_WRONG.format("closed")}"""
    _dissolve_editions(archive, [date for (date,) in archive.db.execute(query, times | {"date": last_date})])
    _correct_articles(archive, times)
    for statement in (
        # A revisit restores an article that expired too soon.
        """INSERT OR IGNORE INTO revisits (article, due)
            SELECT id, :now FROM articles WHERE withdrawn > :latest AND unavailable_after > :now""",
        "UPDATE revisits SET due = :now WHERE due > :latest_retry",
        "UPDATE blocked_hosts SET until = :now WHERE until > :latest_retry",
        "UPDATE sources SET oldest_wanted = NULL, validators = '[]' WHERE oldest_wanted > :now",
        *(
            f"UPDATE {table} SET {column} = :now WHERE {IS_WRONG.format(column)}"
            for table, columns in PAST_TIMES.items()
            for column in columns
        ),
        f"""UPDATE runs SET account = json_set(account, '$.assumed_time', :now)
            WHERE id IN (SELECT id {WRONG_RUNS})""",
    ):
        archive.db.execute(statement, times)


def _dissolve_editions(archive: Archive, dates: list[str]) -> None:
    """Deletes editions, and leaves their articles to be summarized as if they were new."""
    listed, dissolved = to_json_array(dates), "IN (SELECT value FROM json_each(?1))"
    archive.db.execute(f"UPDATE articles SET edition = NULL WHERE edition {dissolved}", (listed,))
    archive.db.execute(f"DELETE FROM edition_stories WHERE edition {dissolved}", (listed,))
    stories = archive.column(f"DELETE FROM story_versions WHERE edition {dissolved} RETURNING story", listed)
    archive.db.execute(f"DELETE FROM editions WHERE date {dissolved}", (listed,))
    query = """UPDATE stories SET edition = (SELECT max(edition) FROM story_versions WHERE story = stories.id)
        WHERE id IN (SELECT value FROM json_each(?))"""
    archive.db.execute(query, (to_json_array(stories),))
    _mark_for_summary(archive, stories)
    changes.add(archive, "edition", dates)


def _correct_articles(archive: Archive, times: dict[str, str]) -> None:
    query = f"""UPDATE articles SET fetched = :now, published = iif(published > :now, NULL, published)
        WHERE {IS_WRONG.format("fetched")} RETURNING story"""
    _mark_for_summary(archive, [story for (story,) in archive.db.execute(query, times) if story])


def _mark_for_summary(archive: Archive, stories: list[int]) -> None:
    query = """UPDATE stories SET needs_summary = 1 WHERE id IN (SELECT value FROM json_each(?))
        AND EXISTS (SELECT 1 FROM articles WHERE story = stories.id)"""
    archive.db.execute(query, (to_json_array(stories),))
    changes.add(archive, "story", stories)


def _correct_decisions(archive: Archive, now: datetime) -> None:
    """Moves decisions back from the future, and keeps their order, since the latest one wins."""
    if not archive.value("SELECT 1 FROM labels WHERE decided > ?", to_timestamp(now + TOLERANCE)):
        return
    query = """SELECT 'decided', id, decided AS time FROM labels WHERE decided > ?1
        UNION ALL SELECT 'formerly_accepted', id, formerly_accepted FROM labels WHERE formerly_accepted > ?1
        ORDER BY time, id"""
    start = now.isoformat(timespec="microseconds")
    for place, (column, label, _) in enumerate(archive.db.execute(query, (start,)).fetchall(), 1):
        moment = (now + timedelta(microseconds=place)).isoformat(timespec="microseconds")
        archive.db.execute(f"UPDATE labels SET {column} = ? WHERE id = ?", (moment, label))
