"""Stores what a crawl finds: a new article, or a known one as it now stands."""

import json
import re
import sqlite3
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from typing import Any, Literal

from crawler.records import ArticleFound
from newsblaster.store import (
    classification_queue,
    entries,
    frontier,
    images,
    photos,
    regrouping,
    revisits,
    stories,
    vectors,
    withdrawals,
)
from newsblaster.store.archive import Archive, to_json_array, to_timestamp
from newsblaster.store.deletion import PRUNED, REMOVED
from newsblaster.store.items import article_item
from newsblaster.store.photo_appearances import get_photo_ids
from newsblaster.store.wrong_times import TOLERANCE
from pipeline.encoders.cache import text_key
from pipeline.text import opening

Outcome = Literal["new", "changed", "known"]

MIN_SHARED_WORDS = 0.5  # of an article's opening; with fewer, it may be about another event


def save(archive: Archive, found: ArticleFound, now: datetime) -> Outcome:
    """Stores an article, unless it was deleted. One that is known under any address stays one article."""
    keys = {found.link.key, found.article.key, *found.aliases}
    old = _find(archive, found, keys)
    if old is None and (found.link.article or _was_deleted(archive, keys)):
        frontier.mark_seen(archive, keys, skipped=REMOVED)
        return "known"
    outcome: Outcome = "known" if old else "new"
    article = old["id"] if old else _insert(archive, found, now)
    is_current = old is None or _supersedes(found, old)
    if old and is_current and _update(archive, old, found, now):
        outcome = "changed"
    if outcome != "known":
        classification_queue.add(archive, article_item(article))
    if found.link.article is None:
        entries.save(archive, [replace(found.link, article=article)])
    if is_current or found.link.article:
        unread = revisits.postpone if found.try_again else revisits.give_up
        (unread if found.page_error else revisits.finish)(archive, article, now)
    frontier.mark_seen(archive, keys, article=article)
    return outcome


def _find(archive: Archive, found: ArticleFound, keys: set[str]) -> sqlite3.Row | None:
    query = """SELECT * FROM articles WHERE id = coalesce(
        ?,
        (SELECT article FROM addresses WHERE key IN (SELECT value FROM json_each(?)) AND article NOTNULL),
        (SELECT id FROM articles WHERE url = ?)
    )"""
    parameters = found.link.article, to_json_array(keys), found.article.url
    row: sqlite3.Row | None = archive.db.execute(query, parameters).fetchone()
    return row


def _was_deleted(archive: Archive, keys: set[str]) -> bool:
    query = "SELECT 1 FROM addresses WHERE key IN (SELECT value FROM json_each(?)) AND skipped IN (?, ?)"
    return bool(archive.value(query, to_json_array(keys), REMOVED, PRUNED))


def _supersedes(found: ArticleFound, old: sqlite3.Row) -> bool:
    is_same_source = found.link.source == old["source"]
    if found.page_error:  # a listing's words replace only the same listing's
        return bool(found.link.article and old["is_stub"] and is_same_source and not old["withdrawn"])
    has_new_headline = is_same_source and found.article.title != old["title"]
    return bool(found.link.article or old["is_stub"] or old["withdrawn"] or has_new_headline)


def _columns(found: ArticleFound, now: datetime) -> dict[str, Any]:
    article, validators = found.article, found.validators
    has_validators = validators and (validators.etag or validators.last_modified) and not found.page_error
    columns = {
        "url": article.url,
        "title": article.title,
        "authors": json.dumps(article.authors),
        "language": article.language,
        "publisher_section": article.section,
        "max_snippet": article.max_snippet,
        "large_preview": article.large_preview,
        "summary": article.summary,
        "text": article.text,
        "genre_hints": json.dumps(article.genre_hints),
        "is_stub": bool(found.page_error or not article.text),
        "validators": revisits.VALIDATORS.dump_json(validators).decode()
        if validators and has_validators
        else None,
        "unavailable_after": article.unavailable_after and to_timestamp(article.unavailable_after),
    }
    if article.outlet:
        columns |= {"outlet": article.outlet, "has_own_outlet": True}
    for claim in article, found.link:
        if claim.published and claim.published <= now:
            offset = (claim.published.utcoffset() or timedelta()) // timedelta(minutes=1)
            published = to_timestamp(claim.published)
            return columns | {"published": published, "precision": claim.precision, "utc_offset": offset}
    return columns


def _insert(archive: Archive, found: ArticleFound, now: datetime) -> int:
    # `now` is when the run began, by a clock that may be behind the publisher's.
    latest = max(now, datetime.now(UTC), min(found.server_time or now, now + TOLERANCE))
    columns = {
        "source": found.link.source,
        "outlet": archive.value("SELECT name FROM sources WHERE url = ?", found.link.source),
        "fetched": to_timestamp(now),
        "listing_position": found.link.position,
    } | _columns(found, latest)
    query = (
        f"INSERT INTO articles ({', '.join(columns)}) VALUES ({', '.join('?' * len(columns))}) RETURNING id"
    )
    [article] = archive.column(query, *columns.values())
    images.replace_all(archive, article, found.article.images)
    return int(article)


def _update(archive: Archive, old: sqlite3.Row, found: ArticleFound, now: datetime) -> bool:
    """Brings a stored article up to date, and returns whether readers would see a difference."""
    # An update's time is not the article's, so only a time from before the first reading counts.
    new = _columns(found, datetime.fromisoformat(max(old["fetched"], old["published"] or "")))
    if archive.value("SELECT 1 FROM articles WHERE url = ?", new["url"]):
        del new["url"]
    if old["text"] and not new["text"] and not old["is_stub"]:
        return False
    if old["withdrawn"]:
        if new["unavailable_after"] and new["unavailable_after"] <= to_timestamp(now):
            return False
        withdrawals.restore(archive, old["id"])

    old_words, new_words = ((row["title"], row["text"] or row["summary"]) for row in (old, new))
    is_filled_in = old["is_stub"] and not new["is_stub"]
    if is_reworded := old_words != new_words:
        vectors.delete(archive, [text_key(opening(*old_words))])
        if is_filled_in or _shared_words(opening(*old_words), opening(*new_words)) < MIN_SHARED_WORDS:
            new["needs_clustering"] = not regrouping.is_placed_by_editor(archive, old["id"])
        # Text that was never checked is from release 0.1.0, which extracted pages differently.
        is_comparable = old["checked"] or old["is_stub"] or old["title"] != new["title"]
        if not is_filled_in and (is_comparable or found.article.has_correction):
            new["revision"] = "corrected" if found.article.has_correction else "updated"
            new["revised"] = to_timestamp(now)
    has_new_images = images.replace_all(archive, old["id"], found.article.images)
    shown = "url", "outlet", "published", "precision", "max_snippet", "large_preview"
    is_changed = is_reworded or has_new_images or any(new.get(key, old[key]) != old[key] for key in shown)
    new["edits"] = old["edits"] + is_changed
    query = f"UPDATE articles SET {', '.join(f'{column} = ?' for column in new)} WHERE id = ? RETURNING story"
    [story] = archive.column(query, *new.values(), old["id"])
    if is_changed and story:
        stories.mark_for_rebuild(archive, [story])
        for photo in get_photo_ids(archive, [story]):
            photos.mark_changed(archive, photo)
    return is_changed or bool(old["withdrawn"])


def _shared_words(one: str, other: str) -> float:
    words, other_words = (set(re.findall(r"\w+", text.casefold())) for text in (one, other))
    return len(words & other_words) / max(len(words), len(other_words), 1)
