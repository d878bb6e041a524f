"""The articles whose pages are to be read again, and when."""

import sqlite3
from collections.abc import Iterable
from dataclasses import replace
from datetime import datetime, timedelta

from pydantic import TypeAdapter

from crawler.records import ArticleGone, ArticleLink, CacheValidators, HostBlocked
from crawler.urls import host_of, page_key
from newsblaster.store.archive import Archive, to_json_array, to_timestamp
from newsblaster.store.entries import LINK, dump_link

VALIDATORS = TypeAdapter(CacheValidators)
PROMPT_RETRIES = 2  # which come in the very next crawl
MAX_RETRY_DELAY = timedelta(days=7)
MAX_FAILURES = 14  # about six weeks

SELECT = """SELECT id, url, source, title, summary, validators, is_stub, withdrawn, failures,
        revisits.link AS changed, (
            SELECT link FROM entries WHERE entries.article = id AND +entries.source = articles.source
            ORDER BY rowid DESC
        ) AS entry
    FROM articles LEFT JOIN revisits ON revisits.article = id"""


def _retry_time(failures: int, now: datetime) -> str:
    if failures <= PROMPT_RETRIES:
        return to_timestamp(now)
    doublings = min(failures, MAX_FAILURES) - PROMPT_RETRIES
    return to_timestamp(now + min(timedelta(hours=2**doublings), MAX_RETRY_DELAY))


def add_changed(archive: Archive, links: Iterable[ArticleLink], now: datetime) -> None:
    archive.db.executemany(
        """INSERT INTO revisits (article, link, due) SELECT id, ?, ? FROM articles WHERE id = ?
        ON CONFLICT DO UPDATE SET link = excluded.link, due = excluded.due, failures = 0""",
        ((dump_link(link), to_timestamp(now), link.article) for link in links),
    )


def postpone(archive: Archive, article: int, now: datetime) -> None:
    """Counts a failure to read a page, and sets the time of the next try."""
    failures = 1 + (archive.value("SELECT failures FROM revisits WHERE article = ?", article) or 0)
    archive.db.execute(
        """INSERT INTO revisits (article, due, failures) SELECT id, ?, ? FROM articles WHERE id = ?
        ON CONFLICT DO UPDATE SET due = excluded.due, failures = excluded.failures""",
        (_retry_time(failures, now) if failures < MAX_FAILURES else None, failures, article),
    )


def record_gone(archive: Archive, article: int, event: ArticleGone, now: datetime) -> None:
    postpone(archive, article, now)
    archive.db.execute(
        """UPDATE revisits SET gone_since = coalesce(gone_since, ?1), gone_until = ?1,
            gone_checks = gone_checks + 1, gone_reason = ?2, is_explicit = ?3 WHERE article = ?4""",
        (to_timestamp(now), event.reason, event.is_explicit, article),
    )


def give_up(archive: Archive, article: int, now: datetime) -> None:
    """Ends the retries of a page that cannot be read, unless it is gone and may yet return."""
    archive.db.execute("DELETE FROM revisits WHERE article = ? AND gone_since ISNULL", (article,))
    if archive.value("SELECT 1 FROM revisits WHERE article = ?", article):
        postpone(archive, article, now)


def finish(archive: Archive, article: int, now: datetime) -> None:
    archive.db.execute("DELETE FROM revisits WHERE article = ?", (article,))
    archive.db.execute("UPDATE articles SET checked = ? WHERE id = ?", (to_timestamp(now), article))


def block_host(archive: Archive, event: HostBlocked, now: datetime) -> None:
    blocks = 1 + (archive.value("SELECT blocks FROM blocked_hosts WHERE host = ?", event.host) or 0)
    query = "REPLACE INTO blocked_hosts VALUES (?, ?, ?)"
    archive.db.execute(query, (event.host, blocks, _retry_time(blocks, now)))


def unblock_host(archive: Archive, url: str) -> None:
    archive.db.execute("DELETE FROM blocked_hosts WHERE host = ?", (host_of(url),))


def without_blocked(archive: Archive, links: Iterable[ArticleLink], now: datetime) -> list[ArticleLink]:
    blocked = set(archive.column("SELECT host FROM blocked_hosts WHERE until > ?", to_timestamp(now)))
    return [link for link in links if host_of(link.url) not in blocked]


def get_due(archive: Archive, sources: Iterable[str], now: datetime) -> list[ArticleLink]:
    """Returns the revisits that are due, those that have failed least first."""
    condition = "id IN (SELECT article FROM revisits WHERE due <= :now)"
    return _select(archive, condition, "failures, id DESC", sources, now)


def get_quoted(
    archive: Archive, stories: Iterable[int], sources: Iterable[str], now: datetime, min_age: timedelta
) -> list[ArticleLink]:
    """Returns the articles whose headline or sentences the stories show, in the order of the stories.

    It leaves out those read in this run, and those read within `min_age` that allow no conditional request.
    """
    query = """SELECT articles.id FROM json_each(?) AS listed
        CROSS JOIN summarized_stories AS shown ON shown.id = listed.value
        CROSS JOIN articles ON story = shown.id
        WHERE articles.title = shown.title OR articles.id IN (
            SELECT json_extract(value, '$.article') FROM json_each(shown.summary)
            UNION SELECT json_extract(value, '$.article') FROM json_each(shown.whats_new)
        ) ORDER BY listed.key"""
    quoted = archive.column(query, to_json_array(stories))
    condition = """id IN (SELECT value FROM json_each(:ids)) AND revisits.article ISNULL
        AND coalesce(checked, fetched) < iif(validators ISNULL, :before, :now)"""
    before, ids = to_timestamp(now - min_age), to_json_array(quoted)
    links = {e.article: e for e in _select(archive, condition, "id", sources, now, ids=ids, before=before)}
    return [links[article] for article in quoted if article in links]


def _select(
    archive: Archive, condition: str, order: str, sources: Iterable[str], now: datetime, **parameters: str
) -> list[ArticleLink]:
    rows = archive.db.execute(
        f"{SELECT} WHERE {condition} AND +source IN (SELECT value FROM json_each(:sources)) ORDER BY {order}",
        parameters | {"now": to_timestamp(now), "sources": to_json_array(sources)},
    )
    return without_blocked(archive, map(_to_link, rows), now)


def _to_link(row: sqlite3.Row) -> ArticleLink:
    # A stub with no retry pending has used its retries up.
    failures = MAX_FAILURES * row["is_stub"] if row["failures"] is None else row["failures"]
    if row["changed"]:
        return replace(LINK.validate_json(row["changed"]), failures=failures)
    link = (
        LINK.validate_json(row["entry"])
        if row["entry"]
        else ArticleLink(
            page_key(row["url"]), row["url"], row["source"], row["title"], summary=row["summary"]
        )
    )
    is_conditional = row["validators"] and not row["withdrawn"]
    validators = VALIDATORS.validate_json(row["validators"]) if is_conditional else None
    return replace(link, article=row["id"], validators=validators, failures=failures)
