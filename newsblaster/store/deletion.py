"""Deletes articles and photos, with all that was derived from them. Their URLs stay marked as seen."""

import json
from collections.abc import Collection, Iterable

from newsblaster.store import changes, classification_queue, photos, text_index, vectors
from newsblaster.store.archive import Archive, to_json_array
from newsblaster.store.items import article_item
from pipeline.encoders.cache import text_key
from pipeline.text import opening

JSON_VALUES = "(SELECT value FROM json_each(:ids))"
REMOVED, PRUNED = "removed", "pruned"


def was_deleted(archive: Archive, name: str, key: str) -> bool:
    """Returns whether an id or URL that `articles.find_ids` misses belongs to a deleted article."""
    query = """SELECT 1 FROM addresses WHERE key = ?2 AND skipped IN (?3, ?4)
        UNION ALL SELECT 1 FROM sqlite_sequence
        WHERE name = 'articles' AND ?1 NOT GLOB '*[^0-9]*' AND CAST(?1 AS INTEGER) BETWEEN 1 AND seq"""
    return bool(archive.value(query, name, key, REMOVED, PRUNED))


def delete_sources(archive: Archive, urls: Collection[str]) -> None:
    """Deletes sources and their pending links. Their articles must be deleted first."""
    for table, column in ("article_links", "source"), ("sources", "url"):
        archive.db.execute(
            f"DELETE FROM {table} WHERE {column} IN {JSON_VALUES}", {"ids": to_json_array(urls)}
        )


def group_by_story(archive: Archive, articles: Collection[int]) -> dict[int | None, list[int]]:
    query = f"SELECT story, json_group_array(id) FROM articles WHERE id IN {JSON_VALUES} GROUP BY story"
    return {
        story: json.loads(ids) for story, ids in archive.db.execute(query, {"ids": to_json_array(articles)})
    }


def delete_articles(archive: Archive, articles: Collection[int], reason: str) -> None:
    """Deletes articles. The caller must rebuild the versions of any story that keeps other articles."""
    parameters, db = {"ids": to_json_array(articles)}, archive.db
    stories = set(filter(None, group_by_story(archive, articles)))
    affected = {
        row[0]
        for row in db.execute(
            f"SELECT photo FROM images WHERE article IN {JSON_VALUES} AND photo NOTNULL", parameters
        )
    }
    texts = db.execute(f"SELECT title, text_or_summary FROM articles WHERE id IN {JSON_VALUES}", parameters)
    vectors.delete(archive, [text_key(opening(title, text)) for title, text in texts])
    delete_caption_vectors(archive, "article", articles)
    db.execute(
        f"UPDATE addresses SET article = NULL, skipped = :reason WHERE article IN {JSON_VALUES}",
        parameters | {"reason": reason},
    )
    db.execute(f"DELETE FROM images WHERE article IN {JSON_VALUES}", parameters)
    db.execute(f"DELETE FROM articles WHERE id IN {JSON_VALUES}", parameters)
    text_index.update_articles(archive, articles)  # or their text would stay on disk, in its queue
    _delete_labels(archive, map(article_item, articles))

    still_used = {photo for photo in affected if archive.value("SELECT 1 FROM images WHERE photo = ?", photo)}
    for photo in still_used:
        photos.mark_changed(archive, photo)
    _delete_photos(archive, affected - still_used)
    _delete_duplicate_keys(archive, affected - still_used)

    surviving = {story for story in stories if archive.value("SELECT 1 FROM articles WHERE story = ?", story)}
    _empty_stories(archive, stories - surviving)


def delete_unused_photos(archive: Archive, candidates: Iterable[str]) -> None:
    """Deletes those of the photos that no article shows and nobody has labelled."""
    query = "SELECT 1 FROM images WHERE photo = ?1 UNION ALL SELECT 1 FROM labels WHERE item = ?1"
    if unused := [photo for photo in candidates if not archive.value(query, photo)]:
        _delete_photos(archive, unused)
        _delete_duplicate_keys(archive, unused)


def ban_photos(archive: Archive, banned: Collection[str]) -> None:
    """Deletes photos but keeps their fingerprints, so that later duplicates are refused."""
    parameters = {"ids": to_json_array(banned), "reason": REMOVED}
    for photo in banned:
        photos.mark_changed(archive, photo)
    delete_caption_vectors(archive, "photo", banned)
    archive.db.execute(
        f"INSERT OR IGNORE INTO banned_photos SELECT id, fingerprint FROM photos WHERE id IN {JSON_VALUES}",
        parameters,
    )
    archive.db.execute(
        f"""UPDATE images SET photo = NULL, skipped = :reason, caption = '', credit = '', alt = ''
        WHERE photo IN {JSON_VALUES}""",
        parameters,
    )
    _delete_photos(archive, banned)


def purge_caption_index(archive: Archive) -> None:
    """Erases the words of deleted captions and articles from the indexes."""
    text_index.purge(archive)


def delete_empty_editions(archive: Archive) -> None:
    query = """DELETE FROM editions WHERE composed
        AND NOT EXISTS (SELECT 1 FROM edition_stories WHERE edition = date)
        AND NOT EXISTS (SELECT 1 FROM story_versions WHERE edition = date)
        AND date != (SELECT max(date) FROM editions WHERE is_issued) RETURNING date"""
    changes.add(archive, "edition", archive.column(query))


def _delete_photos(archive: Archive, photo_ids: Collection[str]) -> None:
    parameters = {"ids": to_json_array(photo_ids)}
    files = [
        row[0]
        for row in archive.db.execute(
            f"DELETE FROM photos WHERE id IN {JSON_VALUES} RETURNING file", parameters
        )
    ]
    photos.discard_files(archive, files)
    _delete_labels(archive, photo_ids)
    changes.add(archive, "photo", photo_ids)


def _delete_duplicate_keys(archive: Archive, photo_ids: Collection[str]) -> None:
    if photo_ids:  # this query scans the whole table
        archive.db.execute(
            f"DELETE FROM photo_keys WHERE photo IN {JSON_VALUES}",
            {"ids": to_json_array(map(photos.id_to_number, photo_ids))},
        )


def _empty_stories(archive: Archive, stories: Collection[int]) -> None:
    """Clears stories but keeps their rows, so that no later story reuses an id and its URL."""
    parameters = {"ids": to_json_array(stories)}
    query = f"SELECT id FROM stories WHERE merged_into IN {JSON_VALUES}"
    stories = {*stories, *(row[0] for row in archive.db.execute(query, parameters))}
    parameters = {"ids": to_json_array(stories)}
    editions = archive.db.execute(
        f"DELETE FROM edition_stories WHERE story IN {JSON_VALUES} RETURNING edition", parameters
    )
    changes.add(archive, "edition", {row[0] for row in editions})
    archive.db.execute(f"DELETE FROM story_versions WHERE story IN {JSON_VALUES}", parameters)
    archive.db.execute(
        f"UPDATE stories SET edition = NULL, updated = NULL, needs_summary = 0 WHERE id IN {JSON_VALUES}",
        parameters,
    )
    _delete_labels(archive, map(str, stories))
    changes.add(archive, "story", stories)


def _delete_labels(archive: Archive, items: Iterable[str]) -> None:
    items = list(items)
    classification_queue.remove(archive, items)
    for table in "labels", "predictions", "effective_labels":
        archive.db.execute(f"DELETE FROM {table} WHERE item IN {JSON_VALUES}", {"ids": to_json_array(items)})


def delete_caption_vectors(archive: Archive, column: str, owners: Iterable[object]) -> None:
    query = f"SELECT caption_or_alt FROM images WHERE {column} IN {JSON_VALUES}"
    captions = archive.db.execute(query, {"ids": to_json_array(owners)})
    vectors.delete(archive, [text_key(caption) for (caption,) in captions])
