"""The editions that have been composed."""

from collections.abc import Iterable

from newsblaster.store.archive import Archive, as_array


def dates(archive: Archive) -> list[str]:
    """Oldest first. An edition that a run has reopened stands as it was last composed."""
    return archive.column(
        """SELECT date FROM editions
        WHERE composed OR EXISTS (SELECT 1 FROM edition_stories WHERE edition = date) ORDER BY date"""
    )


def closed(archive: Archive, date: str) -> str:
    return str(archive.value("SELECT closed FROM editions WHERE date = ?", date))


def stories_of(archive: Archive, date: str) -> list[int]:
    """The lead story is first."""
    return archive.column("SELECT story FROM edition_stories WHERE edition = ? ORDER BY position", date)


def listing(archive: Archive, stories: Iterable[int]) -> list[tuple[str, int]]:
    """Each edition that lists one of the stories, with that story."""
    query = "SELECT edition, story FROM edition_stories WHERE story IN (SELECT value FROM json_each(?))"
    return [(date, story) for date, story in archive.db.execute(query, (as_array(stories),))]


def size_and_lead(archive: Archive, date: str) -> tuple[int, str | None]:
    """How many stories an edition lists, and its first headline."""
    lead = archive.value(
        """SELECT title FROM edition_stories CROSS JOIN installments USING (story)
        WHERE edition_stories.edition = ?1 AND installments.edition <= ?1
        ORDER BY position, installments.edition DESC LIMIT 1""",
        date,
    )
    return archive.value("SELECT count(*) FROM edition_stories WHERE edition = ?", date), lead
