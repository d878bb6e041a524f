"""Groups the open edition's photos in themes, and finds file photos for its stories that have none."""

from datetime import datetime

from newsblaster.searching.indexing import index_of, query_encoders, vectors_of
from newsblaster.stages.batches import in_batches
from newsblaster.stages.stories import STILL_NEWS
from newsblaster.stages.work import Work
from newsblaster.store import editions, keywords, revisions, selections, stories
from newsblaster.store.selections import Theme
from pipeline.annotate.records import Keyword
from pipeline.retrieval import describe
from pipeline.retrieval.themes import themes

FILE_PHOTOS = 4
CHOSEN_FROM = 6000  # the latest photos, which bounds a night's cost however large the archive


def select_photos(work: Work) -> None:
    for date, closed in editions.uncomposed(work.archive):
        _find_themes(work, date, closed)
        _find_file_photos(work, date)


def _find_themes(work: Work, date: str, closed: datetime) -> None:
    archive = work.archive
    listed = (found.story for found in editions.candidates(archive, date, closed - STILL_NEWS))
    photos, pixels, captions = vectors_of(archive, work.encoders, sorted(stories.photos_of(archive, listed)))
    words = [[Keyword(word, confidence) for word, confidence, _ in keywords.of(archive, p)] for p in photos]
    found = themes(pixels, captions, words) if photos else []
    with archive.transaction():
        selections.set_themes(
            archive, date, [Theme(t.name, [photos[row] for row in t.photos]) for t in found]
        )


def _find_file_photos(work: Work, date: str) -> None:
    archive = work.archive
    if not (passages := selections.stories_without_photos(archive, date)):
        return
    if (index := index_of(archive, work.encoders, revisions.latest(archive, CHOSEN_FROM))) is None:
        return
    encoders = query_encoders(work.config, work.progress)
    for batch in in_batches(list(passages), 100, "Finding file photos", work.progress):
        hits = {story: index.rank(describe(passages[story], encoders), FILE_PHOTOS) for story in batch}
        with archive.transaction():
            for story, best in hits.items():
                selections.set_file_photos(archive, story, [hit.id for hit in best if hit.match])
