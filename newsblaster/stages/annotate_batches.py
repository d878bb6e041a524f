"""The part of the annotate stage that runs the models."""

from collections.abc import Mapping, Sequence

from newsblaster.batching import in_batches
from newsblaster.stages.archive_annotator import ArchiveAnnotator
from newsblaster.stages.context import RunContext
from newsblaster.store import annotations, photo_revisions
from newsblaster.store.photo_revisions import PhotoRevision
from newsblaster.store.photos import DAMAGED_FOLDER, exists

BATCH_SIZE = 64
MAX_REVISED_PHOTOS = 3000  # the latest photos, whose keywords are predicted again after a correction


def annotate_pending(
    context: RunContext, revisions: Mapping[str, int], corrections: Mapping[tuple[str, str], bool]
) -> None:
    """Annotates the photos in `revisions`, and commits each batch with its last revision number."""
    annotator = context.reuse(ArchiveAnnotator, lambda: ArchiveAnnotator(context, corrections))
    for batch in in_batches(list(revisions), BATCH_SIZE, "Finding keywords", context.progress):
        photos = photo_revisions.get_current(context.archive, batch)
        _annotate_batch(context, annotator, photos, revisions[batch[-1]])


def revise_keywords(
    context: RunContext, words: set[str], corrections: Mapping[tuple[str, str], bool]
) -> dict[str, dict[str, float]]:
    """Returns the new keywords of each photo that gains or loses one of the corrected words.

    Other words stay as they are, and so keep their regions and their pages.
    """
    archive, revised = context.archive, {}
    annotator = ArchiveAnnotator(context, corrections)  # a new one: corrected photos may have new vectors
    once_corrected = (photo for photo, _, _ in annotations.get_state(archive).corrections)
    photos = [*photo_revisions.get_latest_photos(archive, MAX_REVISED_PHOTOS), *once_corrected]
    for photo, predicted in annotator.keywords_from_vectors(photos).items():
        old = annotations.get_keywords(archive, photo)
        new = {word: confidence for word, confidence in old.items() if word not in words}
        new |= {word: confidence for word, confidence in predicted.items() if word in words}
        if new.keys() != old.keys():
            revised[photo] = new
    return revised


def _annotate_batch(
    context: RunContext, annotator: ArchiveAnnotator, batch: Sequence[PhotoRevision], last_revision: int
) -> None:
    """Annotates the photos whose files are new, and updates every photo's caption terms."""
    archive = context.archive
    annotated = annotations.get_annotated_files(archive, [photo.photo for photo in batch])
    new = [photo for photo in batch if photo.photo not in annotated]
    readable = [photo for photo in new if annotator.can_read(photo)]
    results = annotator.annotate(readable) if readable else []
    terms = {photo.photo: annotator.parse_caption(photo.caption) for photo in batch if photo.caption}
    with archive.transaction():
        for photo, annotation in zip(readable, results, strict=True):
            if exists(archive, photo.photo):  # the crawl deletes a photo that its article has dropped
                annotations.save(archive, photo, annotation)
        for photo in batch:
            annotations.save_caption_terms(archive, photo.photo, terms.get(photo.photo))
        for photo in set(new) - set(readable):
            _quarantine_thumbnail(context, photo)
        annotations.set_last_revision(archive, last_revision)


def _quarantine_thumbnail(context: RunContext, photo: PhotoRevision) -> None:
    """Moves a damaged thumbnail away, since later stages and the site cope with a missing one."""
    if (thumbnail := context.archive.thumbnail(photo.file, "small")).exists():
        (context.archive.folder / DAMAGED_FOLDER).mkdir(exist_ok=True)
        thumbnail.replace(context.archive.folder / DAMAGED_FOLDER / thumbnail.name)
    annotations.delete(context.archive, photo.photo)
    context.stats.skipped["photos: a thumbnail that is missing or damaged"] += 1
