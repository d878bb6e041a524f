"""Finds, once for each photo, the most alike among those before it and beside it."""

from collections.abc import Collection
from typing import TYPE_CHECKING

from newsblaster.site.context import RenderContext
from newsblaster.site.display_photos import DisplayPhoto
from newsblaster.store import photo_revisions
from newsblaster.store.manifest import photo_tiles, similar_photos
from newsblaster.store.vectors import StoredVectorCache
from pipeline.encoders.cache import encoder_key, text_key

if TYPE_CHECKING:
    from pipeline.encoders import Matrix

SHOWN = 8
AT_ONCE = 2000
COMPARED_WITH = 6000  # the latest photos, which bounds a night's cost however large the archive
LEAST_COSINE = {"photo": 0.6, "sentence": 0.4}


def update_similar_photos(context: RenderContext, changed: Collection[str]) -> None:
    """By the stored vectors of their pixels, or of their captions where there is no image model."""
    manifest = context.manifest
    tiles = sorted(tile for photo in changed if (tile := photo_tiles.get(manifest, photo)))
    if not tiles:
        return
    kind = "photo" if context.config.image_model else "sentence"
    pictures = [DisplayPhoto(*tile.picture) for tile in tiles]
    keys = {picture.id: _vector_key(context, kind, picture) for picture in pictures}
    for photo, key in keys.items():
        similar_photos.save(manifest, photo, key)
    for start in range(0, len(tiles), AT_ONCE):
        batch = {picture.id: keys[picture.id] for picture in pictures[start : start + AT_ONCE]}
        pool = similar_photos.get_latest_vector_keys(
            manifest, tiles[start + len(batch) - 1].place, COMPARED_WITH
        )
        for photo, alike in _nearest(context, kind, batch, pool).items():
            similar_photos.save(manifest, photo, keys[photo], alike)


def _nearest(
    context: RenderContext, kind: str, batch: dict[str, str], pool: dict[str, str]
) -> dict[str, list[str]]:
    (asked, queries), (offered, candidates) = _vectors(context, kind, batch), _vectors(context, kind, pool)
    if not asked or not offered:
        return {}
    nearest = {}
    for photo, cosines in zip(asked, queries @ candidates.T, strict=True):
        [near] = (cosines >= LEAST_COSINE[kind]).nonzero()
        best = near[(-cosines[near]).argsort()[: SHOWN + 1]]
        nearest[photo] = [offered[index] for index in best if offered[index] != photo][:SHOWN]
    return nearest


def _vectors(context: RenderContext, kind: str, keys: dict[str, str]) -> tuple[list[str], "Matrix"]:
    """The photos that have a vector, and a row for each."""
    import numpy as np

    from pipeline.encoders.repository import ModelRepository
    from pipeline.encoders.vectors import STORAGE_DTYPE

    model = ModelRepository(context.config.image_model or context.config.text_model)
    stored = StoredVectorCache(context.archive).get(encoder_key(model.stamp, kind), list(keys.values()))
    rows = {photo: np.frombuffer(stored[key], STORAGE_DTYPE) for photo, key in keys.items() if key in stored}
    return list(rows), np.array(list(rows.values()), np.float32)


def _vector_key(context: RenderContext, kind: str, picture: DisplayPhoto) -> str:
    if kind == "photo":
        return picture.file
    [photo] = photo_revisions.get_current(context.archive, [picture.id])
    return text_key(photo.caption)
