"""The photos that may be shown: those that are filed, as the articles of shown stories ran them."""

from collections.abc import Iterable

from newsblaster.store.archive import Archive, as_array
from newsblaster.store.reading.records import Appearance, Photo
from newsblaster.store.reading.stories import FILED

APPEARANCES = f"""SELECT photo, position, iif(caption = '', alt, caption), credit, story, articles.url,
        outlet, title, dated, edition, max_snippet, large_preview
    FROM articles JOIN appearances ON article = articles.id
    WHERE edition IS NOT NULL AND {FILED.format("story")} AND {{}} = ? ORDER BY +dated, +article, +position"""


def every_id(archive: Archive) -> list[str]:
    return archive.column("SELECT id FROM photos")


def shown(archive: Archive, photo: str) -> Photo | None:
    query = f"""SELECT id, file, width, height FROM photos
        WHERE id = ? AND NOT placeholder AND {FILED.format("id")}"""
    row = archive.db.execute(query, (photo,)).fetchone()
    return Photo(*row) if row else None


def appearances_of(archive: Archive, photo: str) -> list[Appearance]:
    """Oldest first."""
    return [Appearance(*row) for row in archive.db.execute(APPEARANCES.format("photo"), (photo,))]


def appearances_in(archive: Archive, story: int) -> list[Appearance]:
    """Oldest first."""
    return [Appearance(*row) for row in archive.db.execute(APPEARANCES.format("story"), (story,))]


def stories_of(archive: Archive, photos: Iterable[str]) -> list[int]:
    return archive.column(
        """SELECT DISTINCT story FROM images CROSS JOIN articles ON articles.id = article
        WHERE photo IN (SELECT value FROM json_each(?)) AND story IS NOT NULL""",
        as_array(photos),
    )
