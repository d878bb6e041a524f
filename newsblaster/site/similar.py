"""Finds, once for each photo, the most alike among those before it and beside it."""

from collections.abc import Collection
from typing import TYPE_CHECKING

from newsblaster.site.pictures import Picture
from newsblaster.site.press import Press
from newsblaster.store.reading import catalogue, photos
from newsblaster.store.vectors import StoredVectors
from pipeline.files import content_key

if TYPE_CHECKING:
    from pipeline.encoders import Matrix

SHOWN = 8
AT_ONCE = 2000
COMPARED_WITH = 6000  # the latest photos, which bounds a night's cost however large the archive
LEAST_COSINE = {"photo": 0.6, "sentence": 0.4}


def find_similar(press: Press, changed: Collection[str]) -> None:
    """By the stored vectors of their pixels, or of their captions where there is no image model."""
    ledger = press.ledger
    tiles = sorted(tile for photo in changed if (tile := catalogue.tile(ledger, photo)))
    if not tiles:
        return
    kind = "photo" if press.config.image_model else "sentence"
    pictures = [Picture(*tile.picture) for tile in tiles]
    keys = {picture.id: _vector_key(press, kind, picture) for picture in pictures}
    for photo, key in keys.items():
        catalogue.set_likeness(ledger, photo, key)
    for start in range(0, len(tiles), AT_ONCE):
        batch = {picture.id: keys[picture.id] for picture in pictures[start : start + AT_ONCE]}
        pool = catalogue.latest_vectors(ledger, tiles[start + len(batch) - 1].place, COMPARED_WITH)
        for photo, alike in _nearest(press, kind, batch, pool).items():
            catalogue.set_likeness(ledger, photo, keys[photo], alike)


def _nearest(press: Press, kind: str, batch: dict[str, str], pool: dict[str, str]) -> dict[str, list[str]]:
    (asked, queries), (offered, candidates) = _vectors(press, kind, batch), _vectors(press, kind, pool)
    if not asked or not offered:
        return {}
    nearest = {}
    for photo, cosines in zip(asked, queries @ candidates.T, strict=True):
        [near] = (cosines >= LEAST_COSINE[kind]).nonzero()
        best = near[(-cosines[near]).argsort()[: SHOWN + 1]]
        nearest[photo] = [offered[index] for index in best if offered[index] != photo][:SHOWN]
    return nearest


def _vectors(press: Press, kind: str, keys: dict[str, str]) -> tuple[list[str], "Matrix"]:
    """The photos that have a vector, and a row for each."""
    import numpy as np

    from pipeline.encoders.encoders import STORED_AS
    from pipeline.encoders.repository import Repository

    model = Repository(press.config.image_model or press.config.text_model)
    stored = StoredVectors(press.archive).get(f"{model.stamp}/{kind}", list(keys.values()))
    rows = {photo: np.frombuffer(stored[key], STORED_AS) for photo, key in keys.items() if key in stored}
    return list(rows), np.array(list(rows.values()), np.float32)


def _vector_key(press: Press, kind: str, picture: Picture) -> str:
    if kind == "photo":
        return picture.file
    captions = (appearance.caption for appearance in photos.appearances_of(press.archive, picture.id))
    return content_key(max(captions, key=len).encode())
