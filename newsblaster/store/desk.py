"""What the editor's desk asks of the archive."""

import json
from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import NamedTuple

from newsblaster.store.archive import Archive, as_array, as_text
from newsblaster.store.labels import Label
from pipeline.categorize.records import Task

STILL_SHOWN = {
    "story": "SELECT 1 FROM told_stories WHERE id = CAST(item AS INTEGER)",
    "photo": "SELECT 1 FROM photos WHERE id = item AND NOT placeholder",
}


@dataclass(frozen=True)
class Sketch:
    """Enough of a story or a photo to label it by."""

    item: str
    words: str = ""  # a story's headline, or a photo's fullest caption
    context: str = ""  # a story's summary, or the headline that a photo ran under
    outlet: str = ""
    dated: str = ""
    photo: str | None = None


class Filed(NamedTuple):
    confidence: float
    item: str
    label: str
    accepted: bool


class Tally(NamedTuple):
    label: str
    confidence: float
    items: int


def sketch(archive: Archive, item: str) -> Sketch:
    if item.isdigit():
        query = """SELECT title, summary,
            (SELECT group_concat(outlet, ', ') FROM (
                SELECT DISTINCT outlet FROM articles WHERE story = told_stories.id
            )), updated,
            (SELECT photo FROM articles CROSS JOIN images ON article = articles.id
                CROSS JOIN photos ON photos.id = photo
                WHERE story = told_stories.id AND NOT placeholder ORDER BY position, width * height DESC)
            FROM told_stories WHERE id = ?"""
    else:
        query = """SELECT iif(caption = '', alt, caption), title, outlet, dated, photo
            FROM images JOIN articles ON articles.id = article
            WHERE photo = ? ORDER BY length(caption) DESC, length(alt) DESC"""
    if (row := archive.db.execute(f"{query} LIMIT 1", (item,)).fetchone()) is None:
        return Sketch(item)
    words, context, *rest = row
    if item.isdigit():
        context = " ".join(cited["text"] for cited in json.loads(context))
    return Sketch(item, words, context, *rest)


def photo_file(archive: Archive, photo: str) -> str | None:
    file: str | None = archive.value("SELECT file FROM photos WHERE id = ?", photo)
    return file


def filed(archive: Archive, item: str, task: str) -> Filed | None:
    query = "SELECT confidence, item, label, accepted FROM filings WHERE item = ? AND task = ?"
    row = archive.db.execute(query, (item, task)).fetchone()
    return Filed(*row) if row else None


def least_sure(archive: Archive, task: Task, start: tuple[float, str], count: int) -> list[Filed]:
    """From a confidence and an item on. Each label is asked for apart, as the index has it in order."""
    query = f"""SELECT confidence, item, label, accepted FROM filings
        WHERE task = ? AND label = ? AND (confidence, item) >= (?, ?) AND NOT accepted
            AND EXISTS ({STILL_SHOWN[task.subject]})
        ORDER BY confidence, item LIMIT ?"""
    rows = (
        row for label in task.labels for row in archive.db.execute(query, (task.id, label, *start, count))
    )
    return sorted(Filed(*row) for row in rows)[:count]


def tallies(archive: Archive, task: Task) -> list[Tally]:
    query = "SELECT label, confidence, count(*) FROM filings WHERE task = ? GROUP BY label, confidence"
    return [Tally(*row) for row in archive.db.execute(query, (task.id,))]


def count_labelled(archive: Archive, task: Task) -> int:
    query = """SELECT count(*) FROM filings
        WHERE task = ? AND label IN (SELECT value FROM json_each(?)) AND confidence = 1 AND accepted"""
    return int(archive.value(query, task.id, as_array(task.labels)))


def pending_ids(archive: Archive) -> list[int]:
    return archive.column("SELECT id FROM labels WHERE status = 'pending'")


def pending(archive: Archive, skipped: int, count: int) -> list[Label]:
    """The most voted first, with the suggestions for one item together."""
    query = """SELECT * FROM labels WHERE status = 'pending'
        WINDOW kin AS (PARTITION BY item)
        ORDER BY max(votes) OVER kin DESC, min(id) OVER kin, task, votes DESC, id LIMIT ? OFFSET ?"""
    return [Label(**dict(row)) for row in archive.db.execute(query, (count, skipped))]


def latest_decisions(archive: Archive, tasks: Collection[str], count: int) -> list[Label]:
    query = """SELECT * FROM labels WHERE decided NOTNULL AND task IN (SELECT value FROM json_each(?))
        ORDER BY decided DESC LIMIT ?"""
    return [Label(**dict(row)) for row in archive.db.execute(query, (as_array(tasks), count))]


def daily_articles(archive: Archive, now: datetime, days: int) -> dict[str, list[int]]:
    """By source, how many articles are dated in each 24 hours up to now, oldest first."""
    rows = archive.db.execute(
        """SELECT source, CAST(julianday(?1) - julianday(dated) AS INTEGER) AS age, count(*) FROM articles
        WHERE dated > ?2 AND dated <= ?1 GROUP BY source, age""",
        (as_text(now), as_text(now - timedelta(days=days))),
    )
    counts: dict[str, list[int]] = defaultdict(lambda: [0] * days)
    for source, age, number in rows:
        counts[source][-1 - age] = number
    return counts
