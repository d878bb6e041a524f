"""Each source's entry for an article, by which a changed entry is told from a new one."""

import sqlite3
from collections.abc import Iterable
from dataclasses import replace
from datetime import timedelta

from pydantic import TypeAdapter

from crawler.records import ArticleLink, KnownEntry
from newsblaster.store.archive import Archive

LINK = TypeAdapter(ArticleLink)
MOVED = "moved"  # stands for the digest of an entry whose address has changed
MAX_RECENT = 300  # of one source
MAX_GUID_DRIFT = timedelta(hours=12)  # A guid that comes back later at a new address may have been reused.


def dump_link(link: ArticleLink) -> str:
    return LINK.dump_json(link, exclude_defaults=True).decode()


def save(archive: Archive, links: Iterable[ArticleLink]) -> None:
    """Stores entries, each of which names its article."""
    archive.db.executemany(
        "REPLACE INTO entries SELECT ?, ?, id, ?, ?, ? FROM articles WHERE id = ?",
        ((e.source, e.key, e.guid, e.digest, dump_link(replace(e, former=None)), e.article) for e in links),
    )


def find(db: sqlite3.Connection, link: ArticleLink) -> KnownEntry | None:
    """Finds an entry's article by its address, or else by a guid that names no other article."""
    by_address = """SELECT addresses.article, coalesce(digest, ''),
            coalesce(json_extract(link, '$.restamps'), 0)
        FROM addresses LEFT JOIN entries ON source = ? AND entries.key = addresses.key
        WHERE addresses.key = ? AND addresses.article NOTNULL"""
    if found := db.execute(by_address, (link.source, link.key)).fetchall():
        return KnownEntry(*found[0])
    # Beside max(), SQLite takes `link` from the winning row: the entry with this key, or else the latest.
    by_guid = """SELECT article, link, max(iif(key = ?, 1e18, rowid)) FROM entries
        WHERE source = ? AND guid = ? AND guid != '' GROUP BY +article LIMIT 2"""
    found = db.execute(by_guid, (link.key, link.source, link.guid)).fetchall()
    if len(found) != 1:
        return None
    article, stored = found[0][0], LINK.validate_json(found[0][1])
    if stored.key == link.key:
        return KnownEntry(article, stored.digest, stored.restamps)
    if link.published and stored.published and link.published - stored.published > MAX_GUID_DRIFT:
        return None
    return KnownEntry(article, MOVED)


def get_recent(db: sqlite3.Connection, source: str) -> list[ArticleLink]:
    query = """SELECT link FROM entries WHERE rowid IN (
        SELECT rowid FROM entries WHERE source = ? ORDER BY rowid DESC LIMIT ?
    ) ORDER BY rowid DESC"""
    return [LINK.validate_json(link) for (link,) in db.execute(query, (source, MAX_RECENT))]


def reset_restamps(archive: Archive, article: int) -> None:
    query = "UPDATE entries SET link = json_remove(link, '$.restamps') WHERE article = ?"
    archive.db.execute(query, (article,))
