"""Deletes articles and photos, with all that was derived from them. Their addresses stay known."""

import json
from collections.abc import Collection, Iterable

from newsblaster.store import changes, classification_queue, photos, vectors
from newsblaster.store.archive import Archive, to_json_array
from pipeline.encoders.cache import text_key
from pipeline.text import opening

GIVEN = "(SELECT value FROM json_each(:given))"
REMOVED, PRUNED = "removed", "pruned"


def was_deleted(archive: Archive, name: str, key: str) -> bool:
    """Of an article that `articles_named` does not find. No id is given out twice."""
    query = """SELECT 1 FROM addresses WHERE key = ?2 AND skipped IN (?3, ?4)
        UNION ALL SELECT 1 FROM sqlite_sequence
        WHERE name = 'articles' AND ?1 NOT GLOB '*[^0-9]*' AND CAST(?1 AS INTEGER) BETWEEN 1 AND seq"""
    return bool(archive.value(query, name, key, REMOVED, PRUNED))


def delete_sources(archive: Archive, urls: Collection[str]) -> None:
    """With what they have listed. Their articles must have gone."""
    for table, column in ("article_links", "source"), ("sources", "url"):
        archive.db.execute(f"DELETE FROM {table} WHERE {column} IN {GIVEN}", {"given": to_json_array(urls)})


def group_by_story(archive: Archive, articles: Collection[int]) -> dict[int | None, list[int]]:
    query = f"SELECT story, json_group_array(id) FROM articles WHERE id IN {GIVEN} GROUP BY story"
    return {
        story: json.loads(ids) for story, ids in archive.db.execute(query, {"given": to_json_array(articles)})
    }


def delete_articles(archive: Archive, articles: Collection[int], reason: str) -> None:
    """A story that loses some of its articles but not all must be told anew."""
    given, db = {"given": to_json_array(articles)}, archive.db
    stories = set(filter(None, group_by_story(archive, articles)))
    affected = {
        row[0]
        for row in db.execute(f"SELECT photo FROM images WHERE article IN {GIVEN} AND photo NOTNULL", given)
    }
    texts = db.execute(f"SELECT title, text_or_summary FROM articles WHERE id IN {GIVEN}", given)
    vectors.delete(archive, [text_key(opening(title, text)) for title, text in texts])
    _forget_captions(archive, "article", articles)
    db.execute(
        f"UPDATE addresses SET article = NULL, skipped = :reason WHERE article IN {GIVEN}",
        given | {"reason": reason},
    )
    db.execute(f"DELETE FROM images WHERE article IN {GIVEN}", given)
    db.execute(f"DELETE FROM articles WHERE id IN {GIVEN}", given)

    elsewhere = {photo for photo in affected if archive.value("SELECT 1 FROM images WHERE photo = ?", photo)}
    for photo in elsewhere:
        photos.mark_changed(archive, photo)
    _delete_photos(archive, affected - elsewhere)
    _forget_looks(archive, affected - elsewhere)

    left = {story for story in stories if archive.value("SELECT 1 FROM articles WHERE story = ?", story)}
    _empty_stories(archive, stories - left)


def ban_photos(archive: Archive, banned: Collection[str]) -> None:
    """Only their fingerprints stay, by which later copies are turned away."""
    given = {"given": to_json_array(banned), "reason": REMOVED}
    for photo in banned:
        photos.mark_changed(archive, photo)
    _forget_captions(archive, "photo", banned)
    archive.db.execute(
        f"INSERT OR IGNORE INTO banned_photos SELECT id, fingerprint FROM photos WHERE id IN {GIVEN}", given
    )
    archive.db.execute(
        f"""UPDATE images SET photo = NULL, skipped = :reason, caption = '', credit = '', alt = ''
        WHERE photo IN {GIVEN}""",
        given,
    )
    _delete_photos(archive, banned)


def purge_caption_index(archive: Archive) -> None:
    """FTS5 only marks a deleted caption's words as gone, until it merges its index."""
    archive.db.execute("INSERT INTO caption_words (caption_words) VALUES ('optimize')")


def delete_empty_editions(archive: Archive) -> None:
    query = """DELETE FROM editions WHERE composed
        AND NOT EXISTS (SELECT 1 FROM edition_stories WHERE edition = date)
        AND NOT EXISTS (SELECT 1 FROM story_versions WHERE edition = date)
        AND date < (SELECT max(date) FROM editions) RETURNING date"""
    changes.add(archive, "edition", archive.column(query))


def _delete_photos(archive: Archive, doomed: Collection[str]) -> None:
    given = {"given": to_json_array(doomed)}
    files = [
        row[0] for row in archive.db.execute(f"DELETE FROM photos WHERE id IN {GIVEN} RETURNING file", given)
    ]
    photos.discard_files(archive, files)
    _forget_items(archive, doomed)
    changes.add(archive, "photo", doomed)


def _forget_looks(archive: Archive, doomed: Collection[str]) -> None:
    if doomed:  # it takes a pass over all keys
        archive.db.execute(
            f"DELETE FROM photo_keys WHERE photo IN {GIVEN}",
            {"given": to_json_array(map(photos.id_to_number, doomed))},
        )


def _empty_stories(archive: Archive, stories: Collection[int]) -> None:
    """Their rows stay, so that no later story takes over an id and its URL."""
    given = {"given": to_json_array(stories)}
    query = f"SELECT id FROM stories WHERE merged_into IN {GIVEN}"
    stories = {*stories, *(row[0] for row in archive.db.execute(query, given))}
    given = {"given": to_json_array(stories)}
    editions = archive.db.execute(
        f"DELETE FROM edition_stories WHERE story IN {GIVEN} RETURNING edition", given
    )
    changes.add(archive, "edition", {row[0] for row in editions})
    archive.db.execute(f"DELETE FROM story_versions WHERE story IN {GIVEN}", given)
    archive.db.execute(
        f"UPDATE stories SET edition = NULL, updated = NULL, needs_summary = 0 WHERE id IN {GIVEN}", given
    )
    _forget_items(archive, map(str, stories))
    changes.add(archive, "story", stories)


def _forget_items(archive: Archive, items: Iterable[str]) -> None:
    items = list(items)
    classification_queue.remove(archive, items)
    for table in "labels", "predictions", "effective_labels":
        archive.db.execute(f"DELETE FROM {table} WHERE item IN {GIVEN}", {"given": to_json_array(items)})


def _forget_captions(archive: Archive, column: str, owners: Iterable[object]) -> None:
    query = f"SELECT caption_or_alt FROM images WHERE {column} IN {GIVEN}"
    captions = archive.db.execute(query, {"given": to_json_array(owners)})
    vectors.delete(archive, [text_key(caption) for (caption,) in captions])
