"""The appearances of photos in the articles of publishable stories."""

from collections.abc import Iterable
from typing import NamedTuple

from newsblaster.store.archive import IS_CLASSIFIED, Archive, to_json_array
from newsblaster.store.articles import LANGUAGE

APPEARANCES = f"""SELECT photo, position, caption_or_alt, credit, story, articles.url,
        outlet, title, dated, edition, max_snippet, large_preview, known_time, edits, {LANGUAGE}
    FROM articles JOIN appearances ON article = articles.id
    WHERE edition IS NOT NULL AND {IS_CLASSIFIED.format("story")} AND {{}} = ?
    ORDER BY latest_time, +dated, +article, +position"""


class Appearance(NamedTuple):
    """A photo in one article."""

    photo: str
    position: int
    caption: str
    credit: str
    story: int
    url: str
    outlet: str
    title: str
    dated: str
    edition: str
    max_snippet: int | None
    large_preview: bool
    known_time: str  # `dated`, with no more exactness than is known
    edits: int
    language: str


def get_by_photo(archive: Archive, photo: str) -> list[Appearance]:
    """Returns a photo's appearances, oldest first."""
    return [Appearance(*row) for row in archive.db.execute(APPEARANCES.format("photo"), (photo,))]


def get_by_story(archive: Archive, story: int) -> list[Appearance]:
    """Returns the appearances of a story's photos, oldest first."""
    return [Appearance(*row) for row in archive.db.execute(APPEARANCES.format("story"), (story,))]


def get_story_ids(archive: Archive, photos: Iterable[str]) -> list[int]:
    return archive.column(
        """SELECT DISTINCT story FROM images CROSS JOIN articles ON articles.id = article
        WHERE photo IN (SELECT value FROM json_each(?)) AND story IS NOT NULL""",
        to_json_array(photos),
    )


def get_photo_ids(archive: Archive, stories: Iterable[object]) -> list[str]:
    return archive.column(
        """SELECT DISTINCT photo FROM articles CROSS JOIN appearances ON article = articles.id
        WHERE story IN (SELECT CAST(value AS INTEGER) FROM json_each(?))""",
        to_json_array(stories),
    )
