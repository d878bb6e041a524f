"""Stories: their articles, their merges, and which story follows which."""

from collections.abc import Iterable, Mapping
from datetime import datetime
from typing import NamedTuple

from newsblaster.store import changes, labels, regrouping
from newsblaster.store.archive import IS_CLASSIFIED, Archive, to_json_array, to_timestamp


def get_next_id(archive: Archive) -> int:
    return int(archive.value("SELECT coalesce(max(id), 0) + 1 FROM stories"))


def assign_articles(archive: Archive, stories_by_article: Mapping[int, int]) -> None:
    stories = set(stories_by_article.values())
    archive.db.executemany(
        "INSERT INTO stories (id) VALUES (?) ON CONFLICT DO UPDATE SET needs_summary = 1",
        ((story,) for story in stories),
    )
    archive.db.executemany(
        """UPDATE articles SET story = ?2, former_story = NULL, edition = NULL, needs_clustering = 0
        WHERE id = ?1""",
        stories_by_article.items(),
    )


def keep_articles(archive: Archive, articles: Iterable[int]) -> None:
    """Leaves articles that were clustered again in their stories."""
    query = "UPDATE articles SET needs_clustering = 0 WHERE id IN (SELECT value FROM json_each(?))"
    archive.db.execute(query, (to_json_array(articles),))


def mark_for_rebuild(archive: Archive, stories: Iterable[int | None]) -> None:
    query = "UPDATE stories SET needs_rebuild = 1 WHERE id IN (SELECT value FROM json_each(?))"
    archive.db.execute(query, (to_json_array(stories),))


def mark_current_for_summary(archive: Archive, stories: Iterable[int], edition: str, since: datetime) -> None:
    """Asks for new summaries of those stories that an edition can list. Earlier versions stay as they are."""
    query = """UPDATE stories SET needs_summary = 1
        WHERE id IN (SELECT value FROM json_each(?)) AND (edition >= ? OR updated >= ?)"""
    archive.db.execute(query, (to_json_array(stories), edition, to_timestamp(since)))


def get_ids_needing_rebuild(archive: Archive) -> list[int]:
    return archive.column("SELECT DISTINCT coalesce(merged_into, id) FROM stories WHERE needs_rebuild")


def count_articles(archive: Archive, story: int) -> int:
    return int(archive.value("SELECT count(*) FROM articles WHERE story = ?", story))


def merge(archive: Archive, retired: int, survivor: int) -> None:
    """Merges two stories for good, with their labels, unless the editor keeps them apart."""
    if regrouping.are_kept_apart(archive, retired, survivor):
        return
    for scope in "story = ?1", "withdrawn NOTNULL":
        query = f"UPDATE articles SET former_story = ?2 WHERE {scope} AND former_story = ?1"
        archive.db.execute(query, (retired, survivor))
    retire(archive, retired, survivor)
    labels.move_to_item(archive, str(retired), str(survivor))
    for task in regrouping.TASKS:
        labels.rename_category(archive, task, str(retired), str(survivor))


def retire(archive: Archive, retired: int, survivor: int) -> None:
    """Passes a story's articles and its URL on to another."""
    for statement in (
        "UPDATE articles SET story = :survivor WHERE story = :retired",
        "UPDATE stories SET merged_into = :survivor WHERE merged_into = :retired",
        "UPDATE stories SET merged_into = :survivor, needs_summary = 0 WHERE id = :retired",
        # A timeline runs one way, so only a later story may come to follow the survivor.
        """UPDATE stories SET follows = (
            SELECT id FROM stories AS survivor WHERE id = :survivor AND survivor.started < stories.started
        ) WHERE follows = :retired""",
        "UPDATE stories SET needs_summary = 1 WHERE id = :survivor",
        "DELETE FROM predictions WHERE item = :retired",
        "DELETE FROM effective_labels WHERE item = :retired",
    ):
        archive.db.execute(statement, {"retired": retired, "survivor": survivor})
    changes.add(archive, "story", get_absorbed_ids(archive, survivor))


def set_predecessor(archive: Archive, story: int, earlier: int) -> None:
    archive.db.execute("UPDATE stories SET follows = ? WHERE id = ?", (earlier, story))
    changes.add(archive, "story", [earlier])


def get_ids_needing_summary(archive: Archive) -> list[int]:
    """Returns the stories to summarize, without those whose versions only need to be rebuilt."""
    return archive.column(
        """SELECT id FROM stories WHERE needs_summary
        AND (NOT needs_rebuild
            OR EXISTS (SELECT 1 FROM articles WHERE story = stories.id AND edition ISNULL))"""
    )


class StoredStory(NamedTuple):
    id: int
    title: str
    started: str
    updated: str
    follows: int | None


def get_publishable(archive: Archive, story: int) -> StoredStory | None:
    """Returns a story if it can be published. A merged story resolves to the one that absorbed it."""
    row = archive.db.execute(
        f"""SELECT id, title, started, updated, follows FROM summarized_stories
        WHERE id = (SELECT coalesce(merged_into, id) FROM stories WHERE id = ?)
            AND {IS_CLASSIFIED.format("id")}
            AND EXISTS (SELECT 1 FROM articles WHERE story = summarized_stories.id AND edition NOTNULL)""",
        (story,),
    ).fetchone()
    return StoredStory(*row) if row else None


def get_absorbed_ids(archive: Archive, story: int) -> list[int]:
    return archive.column("SELECT id FROM stories WHERE merged_into = ? ORDER BY id", story)


def get_follow_up_ids(archive: Archive, story: int) -> list[int]:
    return archive.column("SELECT id FROM stories WHERE follows = ? AND merged_into IS NULL", story)


def get_related_ids(archive: Archive, stories: Iterable[int]) -> list[int]:
    """Returns the stories that these follow, are followed by, were merged into or have absorbed."""
    return archive.column(
        """WITH given AS (SELECT value FROM json_each(?))
        SELECT follows FROM stories WHERE id IN given AND follows IS NOT NULL
        UNION SELECT merged_into FROM stories WHERE id IN given AND merged_into IS NOT NULL
        UNION SELECT id FROM stories WHERE follows IN given
        UNION SELECT id FROM stories WHERE merged_into IN given""",
        to_json_array(stories),
    )


def get_newest_time(archive: Archive) -> datetime | None:
    """Returns the time of the newest article that a story version covers."""
    newest = archive.value("SELECT max(updated) FROM stories")
    return datetime.fromisoformat(newest) if newest else None
