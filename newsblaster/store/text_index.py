"""Keeps the full-text indexes in step with the articles and their captions."""

import logging
import sqlite3
from collections.abc import Iterable, Sequence

from newsblaster.formats.search_words import find_other_spellings, normalize
from newsblaster.store.archive import BUSY_TIMEOUT, Archive, to_json_array
from newsblaster.store.read_only import is_refused_write
from pipeline.progress import Progress, silent

ARTICLE_INDEX, CAPTION_INDEX = "article_words", "caption_words"
ARTICLE_POSITION = -1
POSITIONS = 65536  # an image's row in the index is article * POSITIONS + position
BATCH_SIZE = 1000
MAX_SEARCH_WAIT = 100  # milliseconds

logger = logging.getLogger(__name__)


def update(archive: Archive, progress: Progress = silent) -> None:
    """Indexes the queued documents."""
    total = archive.value("SELECT count(*) FROM search_queue")
    first_rows = "rowid IN (SELECT rowid FROM search_queue ORDER BY article, position LIMIT ?)"
    for done in range(0, total, BATCH_SIZE):
        with archive.transaction():
            _index_queued(archive, first_rows, BATCH_SIZE)
        progress("Indexing words", min(done + BATCH_SIZE, total), total)


def update_unless_busy(archive: Archive, progress: Progress = silent) -> None:
    """Indexes the queued documents before a search, which must not wait for a run that is writing."""
    if not archive.value("SELECT 1 FROM search_queue"):
        return
    archive.db.execute(f"PRAGMA busy_timeout = {MAX_SEARCH_WAIT}")
    try:
        update(archive, progress)
    except sqlite3.OperationalError as error:
        if not (error.sqlite_errorname.startswith("SQLITE_BUSY") or is_refused_write(error)):
            raise
        state = "read-only" if archive.is_read_only else "being written to"
        logger.warning("The archive is %s, so this search leaves out the latest changes.", state)
    finally:
        archive.db.execute(f"PRAGMA busy_timeout = {BUSY_TIMEOUT * 1000}")


def allow_updates(archive: Archive) -> None:
    """Lets the temporary copy of a read-only archive be indexed. Call it first: it aborts any open query."""
    archive.db.execute("PRAGMA query_only = 0")


def update_articles(archive: Archive, articles: Iterable[int]) -> None:
    """Indexes these articles' queued documents, in the caller's transaction."""
    _index_queued(archive, "article IN (SELECT value FROM json_each(?))", to_json_array(articles))


def purge(archive: Archive) -> None:
    """Erases deleted words, which FTS5 only marks as deleted until it merges its index."""
    update(archive)
    for index in ARTICLE_INDEX, CAPTION_INDEX:
        archive.db.execute(f"INSERT INTO {index} ({index}) VALUES ('optimize')")


def get_document(archive: Archive, article: int, position: int) -> tuple[str, str, str] | None:
    """Returns an article's headline, text and authors, or an image's caption, added names and credit."""
    query = "SELECT heading, body, byline FROM search_documents WHERE article = ? AND position = ?"
    row = archive.db.execute(query, (article, position)).fetchone()
    return (row[0], row[1], row[2]) if row else None


def _index_queued(archive: Archive, condition: str, value: object) -> None:
    queued = archive.db.execute(f"DELETE FROM search_queue WHERE {condition} RETURNING *", (value,))
    # FTS5 writes a new segment whenever row ids do not ascend.
    for article, position, *former in sorted(map(tuple, queued)):
        is_article = position == ARTICLE_POSITION
        index, row = (
            (ARTICLE_INDEX, article) if is_article else (CAPTION_INDEX, article * POSITIONS + position)
        )
        write = f"""INSERT INTO {index} ({index}, rowid, heading, body, byline, spellings)
            VALUES (?, ?, ?, ?, ?, ?)"""
        if former[0] is not None:
            archive.db.execute(write, ("delete", row, *_to_columns(former)))
        if current := get_document(archive, article, position):
            archive.db.execute(write, (None, row, *_to_columns(current)))


def _to_columns(fields: Sequence[str]) -> list[str]:
    return [*map(normalize, fields), find_other_spellings(" ".join(fields))]
