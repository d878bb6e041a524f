"""The stories that may be shown: those that are told and filed."""

import json
from collections.abc import Iterable

from newsblaster.store.archive import Archive, as_array
from newsblaster.store.reading.records import Filing, Installment, Report, Story

FILED = "EXISTS (SELECT 1 FROM filings WHERE item = CAST({} AS TEXT))"


def every_id(archive: Archive) -> list[int]:
    return archive.column("SELECT id FROM stories")


def shown(archive: Archive, story: int) -> Story | None:
    """For a merged story, the one that took its place."""
    row = archive.db.execute(
        f"""SELECT id, title, started, updated, follows FROM told_stories
        WHERE id = (SELECT coalesce(merged_into, id) FROM stories WHERE id = ?) AND {FILED.format("id")}
            AND EXISTS (SELECT 1 FROM articles WHERE story = told_stories.id AND edition IS NOT NULL)""",
        (story,),
    ).fetchone()
    return Story(*row) if row else None


def stands_alone(archive: Archive, story: int) -> bool:
    """Whether it is shown, and not as part of another."""
    return (found := shown(archive, story)) is not None and found.id == story


def installments(archive: Archive, story: int) -> list[Installment]:
    query = "SELECT edition, title, summary, whats_new FROM installments WHERE story = ? ORDER BY edition"
    return [
        Installment(edition, title, json.loads(summary), json.loads(whats_new))
        for edition, title, summary, whats_new in archive.db.execute(query, (story,))
    ]


def reports(archive: Archive, story: int) -> list[Report]:
    """The articles that an installment covers, oldest first."""
    query = f"""SELECT {", ".join(Report._fields)} FROM articles
        WHERE story = ? AND edition IS NOT NULL ORDER BY +dated, id"""
    return [Report(*row) for row in archive.db.execute(query, (story,))]


def developments(archive: Archive, story: int) -> list[int]:
    return archive.column("SELECT id FROM stories WHERE follows = ? AND merged_into IS NULL", story)


def relatives(archive: Archive, stories: Iterable[int]) -> list[int]:
    """The stories that these follow, are followed by, were merged into or have absorbed."""
    return archive.column(
        """WITH given AS (SELECT value FROM json_each(?))
        SELECT follows FROM stories WHERE id IN given AND follows IS NOT NULL
        UNION SELECT merged_into FROM stories WHERE id IN given AND merged_into IS NOT NULL
        UNION SELECT id FROM stories WHERE follows IN given
        UNION SELECT id FROM stories WHERE merged_into IN given""",
        as_array(stories),
    )


def filings(archive: Archive, item: int | str) -> dict[str, Filing]:
    """A story's or a photo's, by task."""
    query = "SELECT task, label, confidence, evidence, accepted FROM filings WHERE item = ?"
    return {
        task: Filing(label, confidence, json.loads(evidence), bool(accepted))
        for task, label, confidence, evidence, accepted in archive.db.execute(query, (str(item),))
    }


def outlets(archive: Archive) -> list[str]:
    return sorted(archive.column("SELECT DISTINCT outlet FROM articles"), key=str.casefold)
