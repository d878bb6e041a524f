"""Deletes articles and photos, with all that was derived from them. Their addresses stay known."""

import json
from collections.abc import Collection, Iterable

from newsblaster.store import changes, photos, unsorted, vectors
from newsblaster.store.archive import Archive, as_array
from pipeline.files import content_key
from pipeline.text import opening

GIVEN = "(SELECT value FROM json_each(:given))"
REMOVED, PRUNED = "removed", "pruned"


def articles_named(archive: Archive, name: str, key: str) -> list[int]:
    """By id, by URL, or by the key of any address that led to it."""
    query = """SELECT id FROM articles
        WHERE id = ?1 OR url = ?1 OR id = (SELECT article FROM addresses WHERE key = ?2)"""
    return archive.column(query, name, key)


def was_deleted(archive: Archive, name: str, key: str) -> bool:
    """Of an article that `articles_named` does not find. No id is given out twice."""
    query = """SELECT 1 FROM addresses WHERE key = ?2 AND skipped IN (?3, ?4)
        UNION ALL SELECT 1 FROM sqlite_sequence
        WHERE name = 'articles' AND ?1 NOT GLOB '*[^0-9]*' AND CAST(?1 AS INTEGER) BETWEEN 1 AND seq"""
    return bool(archive.value(query, name, key, REMOVED, PRUNED))


def outlets(archive: Archive) -> list[str]:
    return archive.column("SELECT outlet FROM articles UNION SELECT name FROM sources")


def sources_of_outlet(archive: Archive, names: Collection[str]) -> list[str]:
    """Also those that have left the config."""
    return archive.column(
        "SELECT url FROM sources WHERE name IN (SELECT value FROM json_each(?))", as_array(names)
    )


def articles_of_outlet(archive: Archive, names: Collection[str], sources: Collection[str]) -> list[int]:
    """Also those that its sources brought while it had another name."""
    query = """SELECT id FROM articles
        WHERE outlet IN (SELECT value FROM json_each(?)) OR source IN (SELECT value FROM json_each(?))"""
    return archive.column(query, as_array(names), as_array(sources))


def delete_sources(archive: Archive, urls: Collection[str]) -> None:
    """With what they have listed. Their articles must have gone."""
    for table, column in ("leads", "source"), ("sources", "url"):
        archive.db.execute(f"DELETE FROM {table} WHERE {column} IN {GIVEN}", {"given": as_array(urls)})


def by_story(archive: Archive, articles: Collection[int]) -> dict[int | None, list[int]]:
    query = f"SELECT story, json_group_array(id) FROM articles WHERE id IN {GIVEN} GROUP BY story"
    return {story: json.loads(ids) for story, ids in archive.db.execute(query, {"given": as_array(articles)})}


def delete_articles(archive: Archive, articles: Collection[int], reason: str) -> None:
    """A story that loses some of its articles but not all must be told anew."""
    given, db = {"given": as_array(articles)}, archive.db
    stories = set(filter(None, by_story(archive, articles)))
    affected = {
        row[0]
        for row in db.execute(f"SELECT photo FROM images WHERE article IN {GIVEN} AND photo NOTNULL", given)
    }
    texts = db.execute(
        f"SELECT title, iif(text = '', summary, text) FROM articles WHERE id IN {GIVEN}", given
    )
    vectors.forget(archive, [content_key(opening(title, text).encode()) for title, text in texts])
    _forget_captions(archive, "article", articles)
    db.execute(
        f"UPDATE addresses SET article = NULL, skipped = :reason WHERE article IN {GIVEN}",
        given | {"reason": reason},
    )
    db.execute(f"DELETE FROM images WHERE article IN {GIVEN}", given)
    db.execute(f"DELETE FROM articles WHERE id IN {GIVEN}", given)

    elsewhere = {photo for photo in affected if archive.value("SELECT 1 FROM images WHERE photo = ?", photo)}
    for photo in elsewhere:
        photos.touch(archive, photo)
    _delete_photos(archive, affected - elsewhere)
    _forget_looks(archive, affected - elsewhere)

    left = {story for story in stories if archive.value("SELECT 1 FROM articles WHERE story = ?", story)}
    _empty_stories(archive, stories - left)


def ban_photos(archive: Archive, banned: Collection[str]) -> None:
    """Only their fingerprints stay, by which later copies are turned away."""
    given = {"given": as_array(banned), "reason": REMOVED}
    for photo in banned:
        photos.touch(archive, photo)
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


def drop_empty_editions(archive: Archive) -> None:
    query = """DELETE FROM editions WHERE composed
        AND NOT EXISTS (SELECT 1 FROM edition_stories WHERE edition = date)
        AND NOT EXISTS (SELECT 1 FROM installments WHERE edition = date)
        AND date < (SELECT max(date) FROM editions) RETURNING date"""
    changes.note(archive, "edition", archive.column(query))


def _delete_photos(archive: Archive, doomed: Collection[str]) -> None:
    given = {"given": as_array(doomed)}
    files = [
        row[0] for row in archive.db.execute(f"DELETE FROM photos WHERE id IN {GIVEN} RETURNING file", given)
    ]
    photos.discard_files(archive, files)
    _forget_items(archive, doomed)
    changes.note(archive, "photo", doomed)


def _forget_looks(archive: Archive, doomed: Collection[str]) -> None:
    if doomed:  # it takes a pass over all keys
        archive.db.execute(
            f"DELETE FROM photo_keys WHERE photo IN {GIVEN}",
            {"given": as_array(map(photos.number_of, doomed))},
        )


def _empty_stories(archive: Archive, stories: Collection[int]) -> None:
    """Their rows stay, so that no later story takes over an id and its URL."""
    given = {"given": as_array(stories)}
    query = f"SELECT id FROM stories WHERE merged_into IN {GIVEN}"
    stories = {*stories, *(row[0] for row in archive.db.execute(query, given))}
    given = {"given": as_array(stories)}
    editions = archive.db.execute(
        f"DELETE FROM edition_stories WHERE story IN {GIVEN} RETURNING edition", given
    )
    changes.note(archive, "edition", {row[0] for row in editions})
    archive.db.execute(f"DELETE FROM installments WHERE story IN {GIVEN}", given)
    archive.db.execute(
        f"UPDATE stories SET edition = NULL, updated = NULL, untold = 0 WHERE id IN {GIVEN}", given
    )
    _forget_items(archive, map(str, stories))
    changes.note(archive, "story", stories)


def _forget_items(archive: Archive, items: Iterable[str]) -> None:
    items = list(items)
    unsorted.remove(archive, items)
    for table in "labels", "predictions", "filings":
        archive.db.execute(f"DELETE FROM {table} WHERE item IN {GIVEN}", {"given": as_array(items)})


def _forget_captions(archive: Archive, column: str, owners: Iterable[object]) -> None:
    query = f"SELECT iif(caption = '', alt, caption) FROM images WHERE {column} IN {GIVEN}"
    captions = archive.db.execute(query, {"given": as_array(owners)})
    vectors.forget(archive, [content_key(caption.encode()) for (caption,) in captions])
