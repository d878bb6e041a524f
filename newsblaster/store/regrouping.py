"""The editor's corrections to how articles are grouped into stories.

A correction is a label of one of the two tasks below, and its value is a story's id. `same-story` labels a
story, and merges the two. `wrong-story` labels an article, and takes it out of that story.
"""

from collections import defaultdict

from filelock import FileLock

from newsblaster.store.archive import Archive
from newsblaster.store.items import article_id, article_item

SAME, WRONG = "same-story", "wrong-story"
TASKS = {SAME: "Same story", WRONG: "Wrong story"}


def lock(archive: Archive) -> FileLock:
    """Returns the lock that keeps a correction from landing while stories are clustered or summarized."""
    return FileLock(archive.folder / "regrouping.lock", is_singleton=True)  # so that it is reentrant


def get_corrections(archive: Archive) -> list[tuple[str, str, str]]:
    """Returns the accepted corrections as (item, task, label), the earliest first."""
    query = (
        "SELECT item, task, label FROM labels WHERE task IN (?, ?) AND status = 'accepted' ORDER BY decided"
    )
    return [tuple(row) for row in archive.db.execute(query, (SAME, WRONG))]


def get_story(archive: Archive, item: str) -> int | None:
    """Returns the story that an article is in, or that a story now is or is part of."""
    if item.isdigit():
        query, number = "SELECT coalesce(merged_into, id) FROM stories WHERE id = ?", int(item)
    else:
        query, number = "SELECT story FROM articles WHERE id = ?", article_id(item)
    story: int | None = archive.value(query, number)
    return story


def holds(archive: Archive, item: str, task: str, label: str) -> bool:
    """Returns whether the articles are already grouped as a correction asks."""
    return (get_story(archive, item) == get_story(archive, label)) == (task == SAME)


def get_apart_from(archive: Archive) -> dict[int, frozenset[int]]:
    """Returns, by article, the stories that the editor has taken it out of."""
    query = """SELECT articles.id, coalesce(merged_into, stories.id) AS former FROM labels
        CROSS JOIN articles ON articles.id = CAST(substr(item, 2) AS INTEGER)
        CROSS JOIN stories ON stories.id = CAST(label AS INTEGER)
        WHERE task = ? AND status = 'accepted' AND former IS NOT story"""
    found = defaultdict(set)
    for article, story in archive.db.execute(query, (WRONG,)):
        found[article].add(story)
    return {article: frozenset(stories) for article, stories in found.items()}


def are_kept_apart(archive: Archive, one: int, other: int) -> bool:
    """Returns whether either story has an article that the editor took out of the other."""
    return any(
        get_story(archive, article_item(article)) in (one, other)
        for article, stories in get_apart_from(archive).items()
        if stories & {one, other}
    )


def is_placed_by_editor(archive: Archive, article: int) -> bool:
    """Returns whether the editor has moved an article or merged its story, so that it must stay there."""
    query = """SELECT 1 FROM labels WHERE item = 'a' || ?1 AND task = ?2 AND status = 'accepted'
        UNION ALL SELECT 1 FROM labels CROSS JOIN stories ON stories.id = CAST(label AS INTEGER)
        WHERE task = ?3 AND status = 'accepted'
            AND coalesce(merged_into, stories.id) = (SELECT story FROM articles WHERE id = ?1)"""
    return bool(archive.value(query, article, WRONG, SAME))
