"""The images of an article."""

import json
from collections.abc import Sequence

from crawler.extract.records import ArticleImage
from newsblaster.store import deletion, photos
from newsblaster.store.archive import Archive


def replace_all(archive: Archive, article: int, images: Sequence[ArticleImage]) -> bool:
    """Gives an article these images, and returns whether they differ from those that it had."""
    query = """SELECT url, caption, credit, alt, photo, skipped FROM images
        WHERE article = ? ORDER BY position"""
    old = [tuple(row) for row in archive.db.execute(query, (article,))]
    new = [_to_row(archive, image) for image in images]
    if new == old:
        return False
    if old:
        deletion.delete_caption_vectors(archive, "article", [article])
    dropped = archive.column("DELETE FROM images WHERE article = ? RETURNING photo", article)
    archive.db.executemany(
        """INSERT INTO images (article, position, fallbacks, url, caption, credit, alt, photo, skipped)
        VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)""",
        ((article, n, json.dumps(images[n].fallbacks), *row) for n, row in enumerate(new)),
    )
    affected = {photo for photo in (*dropped, *(photo for *_, photo, _ in new)) if photo}
    for photo in affected:
        photos.mark_changed(archive, photo)
    deletion.delete_unused_photos(archive, affected)
    return True


def _to_row(archive: Archive, image: ArticleImage) -> tuple[str, str, str, str, str | None, str | None]:
    query = "SELECT photo, skipped FROM images WHERE url = ? LIMIT 1"
    photo, skipped = archive.db.execute(query, (image.url,)).fetchone() or (None, None)
    if skipped == deletion.REMOVED:
        return image.url, "", "", "", photo, skipped
    return image.url, image.caption, image.credit, image.alt, photo, skipped
