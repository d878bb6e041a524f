"""Finds each photo's most similar photos, once, among those that are no newer than its batch."""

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

MAX_SIMILAR_PHOTOS = 8
BATCH_SIZE = 2000
MAX_CANDIDATES = 6000  # the latest photos, which bounds a run's cost however large the archive
MAX_CANDIDATES_WITH_DAYS = 2000  # under `site.days`, where a page is rendered again when one of them leaves
MIN_SIMILARITY = {"photo": 0.6, "sentence": 0.4}


def update_similar_photos(context: RenderContext, changed: Collection[str]) -> None:
    """Compares photos by their stored image embeddings, or by caption if there is no image model."""
    manifest = context.manifest
    tiles = sorted(tile for photo in changed if (tile := photo_tiles.get(manifest, photo)))
    if not tiles:
        return
    kind = "photo" if context.config.image_model else "sentence"
    display_photos = [DisplayPhoto(*tile.display_photo) for tile in tiles]
    keys = {display_photo.id: _vector_key(context, kind, display_photo) for display_photo in display_photos}
    for photo, key in keys.items():
        similar_photos.save(manifest, photo, key)
    limit = MAX_CANDIDATES_WITH_DAYS if context.config.site.days else MAX_CANDIDATES
    for start in range(0, len(tiles), BATCH_SIZE):
        batch = {
            display_photo.id: keys[display_photo.id]
            for display_photo in display_photos[start : start + BATCH_SIZE]
        }
        pool = similar_photos.get_latest_vector_keys(manifest, tiles[start + len(batch) - 1].sort_key, limit)
        for photo, similar in _nearest(context, kind, batch, pool).items():
            similar_photos.save(manifest, photo, keys[photo], similar)


def _nearest(
    context: RenderContext, kind: str, batch: dict[str, str], pool: dict[str, str]
) -> dict[str, list[str]]:
    (query_ids, queries), (candidate_ids, candidates) = (
        _vectors(context, kind, batch),
        _vectors(context, kind, pool),
    )
    if not query_ids or not candidate_ids:
        return {}
    nearest = {}
    for photo, cosines in zip(query_ids, queries @ candidates.T, strict=True):
        [near] = (cosines >= MIN_SIMILARITY[kind]).nonzero()
        best = near[(-cosines[near]).argsort()[: MAX_SIMILAR_PHOTOS + 1]]
        nearest[photo] = [candidate_ids[index] for index in best if candidate_ids[index] != photo][
            :MAX_SIMILAR_PHOTOS
        ]
    return nearest


def _vectors(context: RenderContext, kind: str, keys: dict[str, str]) -> tuple[list[str], "Matrix"]:
    """Returns the ids of the photos that have a stored vector, and a matrix with a row for each."""
    import numpy as np

    from pipeline.encoders.repository import ModelRepository
    from pipeline.encoders.vectors import STORAGE_DTYPE

    model = ModelRepository(context.config.image_model or context.config.text_model)
    stored = StoredVectorCache(context.archive).get(encoder_key(model.stamp, kind), list(keys.values()))
    rows = {photo: np.frombuffer(stored[key], STORAGE_DTYPE) for photo, key in keys.items() if key in stored}
    return list(rows), np.array(list(rows.values()), np.float32)


def _vector_key(context: RenderContext, kind: str, display_photo: DisplayPhoto) -> str:
    if kind == "photo":
        return display_photo.file
    [photo] = photo_revisions.get_current(context.archive, [display_photo.id])
    return text_key(photo.caption)
