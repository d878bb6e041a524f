"""Carries out the editor's corrections to stories, and takes them back.

After a merge by the editor, an article's `former_story` is the story that it would otherwise be in.
"""

from newsblaster.store import labels, regrouping, stories
from newsblaster.store.archive import Archive, to_json_array
from newsblaster.store.items import article_id
from newsblaster.store.regrouping import SAME, get_story


def apply(archive: Archive, item: str, task: str, label: str) -> None:
    one, other = get_story(archive, item), get_story(archive, label)
    if one is None or other is None or regrouping.holds(archive, item, task, label):
        return
    if task == SAME:
        _merge(archive, max(one, other), min(one, other))
    elif stories.count_articles(archive, one) > 1:
        archive.db.execute("INSERT INTO stories (id) VALUES (?)", (new := stories.get_next_id(archive),))
        _move(archive, item, new)


def revert(archive: Archive, item: str, task: str, label: str) -> None:
    """Takes back a correction that is no longer accepted, unless other corrections ask for the same."""
    present, other = get_story(archive, item), get_story(archive, label)
    if present is None or other is None or (item, task, label) in regrouping.get_corrections(archive):
        return
    if task == SAME and present == other:
        _separate(archive, present, {int(item), int(label)})
    elif task != SAME and present != other:
        _move(archive, item, other, former_story=int(label))
        if not stories.count_articles(archive, present):
            stories.merge(archive, present, other)  # so that its URL leads on


def get_original_story(archive: Archive, item: str) -> int | None:
    """Returns the story that an article would be in without the editor's merges."""
    query = "SELECT coalesce(former_story, story) FROM articles WHERE id = ?"
    story: int | None = archive.value(query, article_id(item))
    return story


def _merge(archive: Archive, retired: int, survivor: int) -> None:
    """Merges two stories. The retired one keeps its accepted labels, for the day that this is undone."""
    query = "UPDATE articles SET former_story = story WHERE story = ? AND former_story ISNULL"
    archive.db.execute(query, (retired,))
    stories.retire(archive, retired, survivor)
    labels.move_pending(archive, "section", str(retired), str(survivor))
    archive.db.execute("UPDATE articles SET needs_clustering = 0 WHERE story = ?", (survivor,))
    stories.mark_for_rebuild(archive, [survivor])


def _move(archive: Archive, item: str, story: int, former_story: int | None = None) -> None:
    stories.mark_for_rebuild(archive, [get_story(archive, item), story])
    query = "UPDATE articles SET story = ?, former_story = ?, needs_clustering = 0 WHERE id = ?"
    archive.db.execute(query, (story, former_story, article_id(item)))


def _separate(archive: Archive, story: int, unlinked: set[int]) -> None:
    """Gives back their own stories to the parts that no accepted merge links to the story any longer."""
    parts = _get_linked_parts(archive, story)
    for group in {parts[part] for part in unlinked & parts.keys()} - {parts[story]}:
        parameters = {"story": story, "revived": min(group), "group": to_json_array(group)}
        for statement in (
            """UPDATE articles SET story = :revived
            WHERE story = :story AND former_story IN (SELECT value FROM json_each(:group))""",
            """UPDATE stories SET merged_into = nullif(:revived, id)
            WHERE id IN (SELECT value FROM json_each(:group))""",
        ):
            archive.db.execute(statement, parameters)
        stories.mark_for_rebuild(archive, [story, min(group)])


def _get_linked_parts(archive: Archive, story: int) -> dict[int, frozenset[int]]:
    """Maps each of the stories that make up a story to those that accepted merges link it with."""
    query = "SELECT DISTINCT former_story FROM articles WHERE story = ? AND former_story NOTNULL"
    parts = {part: frozenset([part]) for part in (story, *archive.column(query, story))}
    for item, task, label in regrouping.get_corrections(archive):
        if task == SAME and get_story(archive, item) == get_story(archive, label) == story:
            one, other = (parts.get(int(end), parts[story]) for end in (item, label))
            parts |= dict.fromkeys(one | other, one | other)
    return parts
