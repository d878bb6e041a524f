"""Stories and photos as the categorizers see them."""

from collections import defaultdict
from collections.abc import Sequence

from newsblaster.store.archive import Archive, as_array
from pipeline.categorize.records import Item, Task

ARTICLE_FIELDS = """title, iif(text = '', summary, text) AS text, articles.url, publisher_section,
    (SELECT section FROM sources WHERE sources.url = source) AS source_section"""
LARGEST_PHOTO = """(SELECT file FROM appearances JOIN photos ON photos.id = photo WHERE article = articles.id
    ORDER BY width * height DESC, position LIMIT 1)"""


def describe(archive: Archive, task: Task, ids: Sequence[str]) -> dict[str, list[Item]]:
    """A story is an item for each of its articles. A photo is one, with its fullest caption."""
    if task.subject == "story":
        query = f"""SELECT story AS id, {ARTICLE_FIELDS}, {LARGEST_PHOTO} AS file FROM articles
            WHERE story IN (SELECT CAST(value AS INTEGER) FROM json_each(?))
            ORDER BY story, dated, articles.url"""
    else:
        query = f"""SELECT photos.id, {ARTICLE_FIELDS}, file, iif(caption = '', alt, caption) AS caption
            FROM photos JOIN images ON images.rowid = (
                SELECT rowid FROM images WHERE photo = photos.id
                ORDER BY length(caption) DESC, length(alt) DESC, url
            ) JOIN articles ON articles.id = article
            WHERE photos.id IN (SELECT value FROM json_each(?)) ORDER BY photos.id"""
    found = defaultdict(list)
    for row in archive.db.execute(query, (as_array(ids),)):
        fields = dict(row)
        key, file = fields.pop("id"), fields.pop("file")
        found[str(key)].append(Item(**fields, image=file and archive.thumbnail(file, "small")))
    return dict(found)


def recent_articles(archive: Archive, count: int) -> list[Item]:
    query = f"SELECT {ARTICLE_FIELDS} FROM articles WHERE +story IS NOT NULL ORDER BY dated DESC, url LIMIT ?"
    return [Item(**dict(row)) for row in archive.db.execute(query, (count,))]


def resolve(archive: Archive, task: Task, item: str) -> str | None:
    """An item's present id, if it is one that the task sorts. A merged story stands for its successor."""
    if task.subject == "story":
        found = archive.value("SELECT coalesce(merged_into, id) FROM stories WHERE id = ?", item)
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
