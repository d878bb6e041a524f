"""The photos that may illustrate the news, unlike those seen only in promotions and filler."""

from collections.abc import Iterable

from newsblaster.store.archive import Archive, to_json_array
from newsblaster.store.genres import GENRE, UNLISTED


def filter_listed(archive: Archive, photos: Iterable[str]) -> list[str]:
    """Keeps, in order, the photos that appear in some article of a listed genre."""
    query = f"""SELECT given.value FROM json_each(?) AS given WHERE EXISTS (
            SELECT 1 FROM images CROSS JOIN articles ON articles.id = article
            WHERE photo = given.value AND {GENRE} NOT IN {UNLISTED}
        ) ORDER BY given.key"""
    return archive.column(query, to_json_array(photos))
