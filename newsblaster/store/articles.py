"""Stores the articles that a crawl finds."""

import json
from datetime import datetime

from crawler.records import Article, ArticleFound
from newsblaster.store import frontier, photos
from newsblaster.store.archive import Archive, as_array, as_text
from newsblaster.store.deletion import PRUNED, REMOVED


def add(archive: Archive, found: ArticleFound, now: datetime) -> bool:
    """Whether the article is new, and not a known one under another address."""
    keys = {found.lead.key, found.article.key, *found.aliases}
    known = archive.value(
        """SELECT article FROM addresses WHERE key IN (SELECT value FROM json_each(?)) AND article IS NOT NULL
        UNION ALL SELECT id FROM articles WHERE url = ?""",
        as_array(keys),
        found.article.url,
    )
    if known is None and _was_deleted(archive, keys):
        frontier.settle(archive, keys, skipped=REMOVED)
        return False
    article = known or _insert(archive, found.article, found.lead.source, now)
    frontier.settle(archive, keys, article=article)
    return known is None


def _was_deleted(archive: Archive, keys: set[str]) -> bool:
    query = "SELECT 1 FROM addresses WHERE key IN (SELECT value FROM json_each(?)) AND skipped IN (?, ?)"
    return bool(archive.value(query, as_array(keys), REMOVED, PRUNED))


def _insert(archive: Archive, article: Article, source: str, now: datetime) -> int:
    [number] = archive.column(
        """INSERT INTO articles (
            url, source, outlet, title, published, fetched, authors, language, publisher_section, max_snippet,
            large_preview, summary, text
        ) VALUES (?1, ?2, (SELECT name FROM sources WHERE url = ?2), ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)
        RETURNING id""",
        article.url,
        source,
        article.title,
        article.published and as_text(article.published),
        as_text(now),
        json.dumps(article.authors),
        article.language,
        article.section,
        article.max_snippet,
        article.large_preview,
        article.summary,
        article.text,
    )
    for position, image in enumerate(article.images):
        query = "SELECT photo, skipped FROM images WHERE url = ? LIMIT 1"
        photo, skipped = archive.db.execute(query, (image.url,)).fetchone() or (None, None)
        words = ("", "", "") if skipped == REMOVED else (image.caption, image.credit, image.alt)
        archive.db.execute(
            """INSERT INTO images (article, position, url, caption, credit, alt, photo, skipped)
            VALUES (?, ?, ?, ?, ?, ?, ?, ?)""",
            (number, position, image.url, *words, photo, skipped),
        )
        if photo:
            photos.touch(archive, photo)
    return int(number)
