"""Each source's entry for an article, by which a changed entry is told from a new one."""

import sqlite3
from collections.abc import Iterable

from pydantic import TypeAdapter

from crawler.records import ArticleLink, KnownEntry
from newsblaster.store.archive import Archive

LINK = TypeAdapter(ArticleLink)
MOVED = "moved"  # stands for the digest of an entry whose address has changed


def dump_link(link: ArticleLink) -> str:
    return LINK.dump_json(link, exclude_defaults=True).decode()


def save(archive: Archive, links: Iterable[ArticleLink]) -> None:
    """Stores entries, each of which names its article."""
    archive.db.executemany(
        "REPLACE INTO entries SELECT ?, ?, id, ?, ?, ? FROM articles WHERE id = ?",
        ((e.source, e.key, e.guid, e.digest, dump_link(e), e.article) for e in links),
    )


def find(db: sqlite3.Connection, link: ArticleLink) -> KnownEntry | None:
    """Finds an entry's article by its address, or else by a guid that names no other article."""
    by_address = """SELECT addresses.article, coalesce(digest, '') FROM addresses
        LEFT JOIN entries ON source = ? AND entries.key = addresses.key
        WHERE addresses.key = ? AND addresses.article NOTNULL"""
    if found := db.execute(by_address, (link.source, link.key)).fetchall():
        return KnownEntry(*found[0])
    by_guid = """SELECT article, coalesce(max(iif(key = ?, digest, NULL)), ?) FROM entries
        WHERE source = ? AND guid = ? AND guid != '' GROUP BY +article LIMIT 2"""
    found = db.execute(by_guid, (link.key, MOVED, link.source, link.guid)).fetchall()
    return KnownEntry(*found[0]) if len(found) == 1 else None
