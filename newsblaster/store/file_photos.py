"""File photos: archive photos chosen for a story that has none of its own."""

from newsblaster.store import changes
from newsblaster.store.archive import Archive


def get_stories_without_photos(archive: Archive, edition: str) -> dict[int, str]:
    """Returns the headline and first summary sentence of each of an edition's stories without a photo."""
    query = """SELECT id, title || '. ' || coalesce(json_extract(summary, '$[0].text'), '')
        FROM summarized_stories
        WHERE edition = ? AND NOT EXISTS (
            SELECT 1 FROM articles CROSS JOIN appearances ON article = articles.id
            WHERE story = summarized_stories.id
        )"""
    return dict(archive.db.execute(query, (edition,)))


def get_by_story(archive: Archive, story: int) -> list[str]:
    return archive.column("SELECT photo FROM file_photos WHERE story = ? ORDER BY position", story)


def save(archive: Archive, story: int, photos: list[str]) -> None:
    if photos != get_by_story(archive, story):
        archive.db.execute("DELETE FROM file_photos WHERE story = ?", (story,))
        rows = ((story, position, photo) for position, photo in enumerate(photos))
        archive.db.executemany("INSERT INTO file_photos VALUES (?, ?, ?)", rows)
        changes.add(archive, "story", [story])
