"""Groups the open edition's photos in themes, and finds file photos for its stories that have none."""

from datetime import datetime

from newsblaster.batching import in_batches
from newsblaster.encoders import query_encoders
from newsblaster.search.indexing import build_index, load_photo_vectors
from newsblaster.stages.context import RunContext
from newsblaster.store import (
    editions,
    file_photos,
    listed_photos,
    photo_appearances,
    photo_revisions,
    photo_themes,
    shown_keywords,
)
from newsblaster.store.photo_themes import StoredTheme
from newsblaster.store.window import MAX_STORY_AGE
from pipeline.annotate.records import Keyword
from pipeline.retrieval import encode_queries
from pipeline.retrieval.themes import find_themes

MAX_FILE_PHOTOS = 4
MAX_CANDIDATES = 6000  # the latest photos, which bounds a run's cost however large the archive


def select_photos(context: RunContext) -> None:
    for date, closed in editions.get_uncomposed(context.archive):
        _find_themes(context, date, closed)
        _find_file_photos(context, date)


def _find_themes(context: RunContext, date: str, closed: datetime) -> None:
    archive = context.archive
    listed = (found.story for found in editions.get_candidates(archive, date, closed - MAX_STORY_AGE))
    candidates = listed_photos.filter_listed(
        archive, sorted(photo_appearances.get_photo_ids(archive, listed))
    )
    photos, pixels, captions = load_photo_vectors(archive, context.encoders, candidates)
    words = [
        [Keyword(word, confidence) for word, confidence, _ in shown_keywords.get_by_photo(archive, p)]
        for p in photos
    ]
    found = find_themes(pixels, captions, words) if photos else []
    with archive.transaction():
        photo_themes.save(
            archive, date, [StoredTheme(t.name, [photos[row] for row in t.photos]) for t in found]
        )


def _find_file_photos(context: RunContext, date: str) -> None:
    archive = context.archive
    if not (passages := file_photos.get_stories_without_photos(archive, date)):
        return
    candidates = listed_photos.filter_listed(
        archive, photo_revisions.get_latest_photos(archive, MAX_CANDIDATES)
    )
    if (index := build_index(archive, context.encoders, candidates)) is None:
        return
    encoders = query_encoders(context.config, context.progress, context.encoder_factory)
    for batch in in_batches(list(passages), 100, "Finding file photos", context.progress):
        queries = encode_queries([passages[story] for story in batch], encoders)
        hits = [index.rank(query, MAX_FILE_PHOTOS) for query in queries]
        with archive.transaction():
            for story, best in zip(batch, hits, strict=True):
                file_photos.save(archive, story, [hit.id for hit in best if hit.match])
