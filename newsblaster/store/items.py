"""Stories and photos as the categorizers see them."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

from newsblaster.store.archive import Archive, as_array
from pipeline.categorize.records import Example, Item, Task

ARTICLE_FIELDS = """title, iif(text = '', summary, text) AS text, articles.url, publisher_section,
    (SELECT section FROM sources WHERE sources.url = source) AS source_section"""
LARGEST_PHOTO = """(SELECT file FROM appearances JOIN photos ON photos.id = photo WHERE article = articles.id
    ORDER BY width * height DESC, position LIMIT 1)"""


def describe(archive: Archive, subject: str, ids: Sequence[str]) -> dict[str, list[Item]]:
    """A story is an item for each of its articles. A photo is one, with its fullest caption."""
    if subject == "story":
        query = f"""SELECT story AS id, {ARTICLE_FIELDS}, {LARGEST_PHOTO} AS file FROM articles
            WHERE story IN (SELECT CAST(value AS INTEGER) FROM json_each(?))
            ORDER BY story, dated, articles.url"""
    else:
        query = f"""SELECT photos.id, {ARTICLE_FIELDS}, file, iif(caption = '', alt, caption) AS caption
            FROM photos JOIN images ON images.rowid = (
                SELECT rowid FROM images WHERE photo = photos.id
                ORDER BY length(caption) DESC, length(alt) DESC, url
            ) JOIN articles ON articles.id = article
            WHERE photos.id IN (SELECT value FROM json_each(?)) AND NOT placeholder ORDER BY photos.id"""
    found = defaultdict(list)
    for row in archive.db.execute(query, (as_array(ids),)):
        fields = dict(row)
        key, file = fields.pop("id"), fields.pop("file")
        thumbnail = archive.thumbnail(file, "small") if file else None
        found[str(key)].append(Item(**fields, image=thumbnail if thumbnail and thumbnail.exists() else None))
    return dict(found)


def examples(archive: Archive, task: Task, labels: Mapping[str, str]) -> dict[str, list[Example]]:
    """By item, each with its story as its group."""
    query = """SELECT photo, min(story) FROM images JOIN articles ON articles.id = article
        WHERE photo IN (SELECT value FROM json_each(?)) GROUP BY photo"""
    stories = dict(archive.db.execute(query, (as_array(labels),)))
    return {
        key: [Example(item, labels[key], str(stories.get(key) or key)) for item in group]
        for key, group in describe(archive, task.subject, list(labels)).items()
    }


def untouched(archive: Archive, task: Task, count: int) -> list[Item]:
    """Some of the items that a task has filed and nobody has labelled."""
    ids = archive.column(
        "SELECT item FROM filings WHERE task = ? AND NOT accepted ORDER BY item LIMIT ?", task.id, count
    )
    return [group[0] for group in describe(archive, task.subject, ids).values()]


def recent(archive: Archive, subject: str, count: int) -> list[Item]:
    """The latest articles, or the latest captions, without their pictures."""
    if subject == "photo":
        query = "SELECT caption FROM images WHERE caption != '' ORDER BY rowid DESC LIMIT ?"
        return [Item(caption=caption) for caption in sorted(set(archive.column(query, count)))]
    query = f"SELECT {ARTICLE_FIELDS} FROM articles WHERE +story IS NOT NULL ORDER BY dated DESC LIMIT ?"
    return [Item(**dict(row)) for row in archive.db.execute(query, (count,))]


def resolve(archive: Archive, task: Task, item: str) -> str | None:
    """An item's present id, if it is one that the task sorts. A merged story stands for its successor."""
    if task.subject == "story":
        query = """SELECT story FROM articles
            WHERE story = (SELECT coalesce(merged_into, id) FROM stories WHERE id = ?)"""
        found = archive.value(query, item)
    else:
        found = archive.value("SELECT id FROM photos WHERE id = ?", item.lower())
    return None if found is None else str(found)


def glance(archive: Archive, item: str, task: str) -> dict[str, str | None]:
    """An item's headline or caption, and the label that it has now."""
    row = archive.db.execute(
        """SELECT coalesce(
            (SELECT title FROM told_stories WHERE id = :item),
            (SELECT caption FROM images WHERE photo = :item ORDER BY length(caption) DESC)
        ) AS about, (SELECT label FROM filings WHERE item = :item AND task = :task) AS present""",
        {"item": item, "task": task},
    ).fetchone()
    return dict(row)
